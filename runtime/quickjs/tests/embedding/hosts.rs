//! Realms, programs, native modules and limits.

use std::time::Duration;

use preheat_quickjs::{Ending, HostModule, LoaderOptions, Runtime, Stop};

use crate::support::{Project, Way, assert_warm, call, tenant};

const APP: [(&str, &str); 2] = [
    ("counter.mjs", "export let n = 0; export const next = () => ++n;"),
    (
        "main.mjs",
        "import * as counter from './counter.mjs';
        export const next = () => [counter.next(), globalThis.calls = (globalThis.calls ?? 0) + 1];",
    ),
];

#[test]
fn loaders_share_globals_only_within_a_realm() {
    let project = Project::new(&APP);
    let [source, mut warm] = project.runtimes();
    for runtime in [&source, &warm] {
        let (first, apart) = (tenant(runtime), tenant(runtime));
        let beside = first.realm().new_loader(runtime.program(), LoaderOptions::default()).unwrap();
        let replies = [&first, &first, &beside, &apart].map(|it| call(it, "next").unwrap());
        assert_eq!(replies, ["1,1", "2,2", "1,3", "1,1"]);
        assert_eq!((runtime.counters().loaders, runtime.counters().records), (4, 8));
        assert!(runtime.counters().executables_shared >= 4);

        drop((first, beside));
        runtime.collect_garbage();
        assert_eq!((runtime.counters().loaders, runtime.counters().records), (2, 4));
        assert_eq!(call(&apart, "next").unwrap(), "2,2");
    }
    assert_warm(&warm.finish());
}

#[test]
fn a_dropped_realm_gives_all_its_memory_back() {
    let project = Project::new(&[(
        "main.mjs",
        "import { Loader } from 'preheat:runtime';
        export const work = () => {
            globalThis.kept = [new Loader(), new URL('http://localhost/'), console, import.meta];
            setInterval(() => work, 1000);
            Promise.reject(work);
        };",
    )]);
    for runtime in project.runtimes() {
        let objects_left = || {
            call(&tenant(&runtime), "work").unwrap();
            runtime.collect_garbage();
            let usage = runtime.context().runtime().memory_usage();
            (usage.obj_count, usage.js_func_count, runtime.counters().loaders)
        };
        assert_eq!(objects_left(), objects_left());
    }
}

#[test]
fn a_loader_outlives_its_runtime() {
    let project = Project::new(&APP);
    for loader in project.runtimes().map(|runtime| tenant(&runtime)) {
        assert_eq!(call(&loader, "next").unwrap(), "1,1");
    }
}

#[test]
fn a_second_image_runs_beside_the_first() {
    let first = Project::new(&APP);
    first.write(
        "other.mjs",
        "import * as shapes from './shapes.mjs'; globalThis.Shape = shapes.Shape;",
    );
    first.write(
        "shapes.mjs",
        "export class Shape { #sides = 4; describe(prefix) { return `${prefix} ${this.#sides}` } }",
    );
    assert_eq!(first.run("other.mjs", Way::Cache).ending, Ending::Exited(0));

    let [_, runtime] = first.runtimes();
    let other = runtime.add_program(first.path("other.mjs")).unwrap();
    for _ in 0..2 {
        let main = tenant(&runtime);
        let loader = main.realm().new_loader(&other, LoaderOptions::default()).unwrap();
        let described = loader.realm().with(|ctx| {
            loader.import(&ctx, "./other.mjs")?.finish::<()>()?;
            ctx.eval::<String, _>("new Shape().describe('sides:')")
        });
        assert_eq!(described.unwrap(), "sides: 4");
        assert_eq!(call(&main, "next").unwrap(), "1,1");
    }
    assert_warm(&other.finish());
    assert_warm(&runtime.program().finish());
}

#[test]
fn an_image_runs_under_a_fresh_hash_key() {
    let project = Project::new(&[
        ("keys.mjs", "export const keys = new Map([['someKey', 1]]);"),
        (
            "main.mjs",
            "import * as it from './keys.mjs'; console.log(it.keys.get(['some', 'Key'].join('')));",
        ),
    ]);
    project.run("main.mjs", Way::Cache).prints("1");
    let mut options = project.options(Way::Cache);
    options.fresh_hash_key = true;
    project.run_with("main.mjs", options).prints("1").warm();
}

#[test]
fn a_program_of_another_runtime_is_refused() {
    let project = Project::new(&APP);
    let [one, other] = project.runtimes();
    assert!(one.realm().new_loader(other.program(), LoaderOptions::default()).is_err());
    let loader = tenant(&one);
    assert!(other.realm().with(|ctx| loader.import(&ctx, "./main.mjs").map(drop)).is_err());
}

#[test]
fn a_loaders_own_native_module_hides_the_runtimes_or_replaces_a_file() {
    let project = Project::new(&[
        ("db.mjs", "export const answer = 'file';"),
        (
            "main.mjs",
            "import * as host from 'host'; import * as db from './db.mjs';
            export const read = () => [host.answer, db.answer];",
        ),
    ]);
    for runtime in project.runtimes() {
        let mut options = LoaderOptions::default();
        options.modules.push(HostModule::new("host", &["answer"], |it| it.set("answer", "own")));
        options.overrides.push(("./db.mjs".into(), "host".into()));
        let own = runtime.realm().new_loader(runtime.program(), options).unwrap();
        assert_eq!(call(&own, "read").unwrap(), "own,own");
        assert_eq!(call(&tenant(&runtime), "read").unwrap(), "42,file");
    }
}

#[test]
fn the_time_limit_stops_scripts_that_resist_and_the_runtime_goes_on() {
    let project = Project::new(&[(
        "main.mjs",
        "import { waitFor } from 'preheat:runtime';
        export const spins = () => { for (;;) try { for (;;); } catch {} };
        export const swallows = () => { for (;;) new Promise(spins) };
        export const awaits = async () => { for (;;) try { await 0 } catch {} };
        export const sleeps = () => waitFor(() => new Promise((wake) => setTimeout(wake, 1e6)));
        export const matches = () => /(a+)+b/.test('a'.repeat(64));
        export const behaves = () => 'fine';",
    )]);
    let mut options = project.options(Way::Source);
    options.time_limit = Some(Duration::from_millis(500));
    let runtime = Runtime::load(project.path("main.mjs"), options).unwrap();
    let loader = tenant(&runtime);
    for name in ["spins", "swallows", "awaits", "sleeps", "matches"] {
        assert_eq!(call(&loader, name), Err(Stop::TimedOut), "{name}");
        assert_eq!(call(&loader, "behaves").unwrap(), "fine");
    }
}

#[test]
fn the_memory_limit_throws_and_garbage_does_not_count() {
    let project = Project::new(&[(
        "main.mjs",
        "const block = () => new ArrayBuffer(1 << 16);
        export const hoards = () => { for (const all = []; ; ) all.push(block()) };
        export const litters = () => {
            for (let n = 0; n < 500; n++) { const cycle = [block()]; cycle.push(cycle) }
            return 'fine';
        };",
    )]);
    let mut options = project.options(Way::Source);
    options.memory_limit = Some(4 << 20);
    let runtime = Runtime::load(project.path("main.mjs"), options).unwrap();
    let loader = tenant(&runtime);
    let stop = call(&loader, "hoards").unwrap_err().to_string();
    assert!(stop.contains("out of memory"), "{stop}");
    assert_eq!(call(&loader, "litters").unwrap(), "fine");
}

/// Wherever an allocation fails, the result is an error or the right answer.
#[test]
fn memory_may_run_out_at_any_point_of_loading() {
    let project = Project::new(&APP);
    let [_, runtime] = project.runtimes();
    let engine = runtime.context().runtime();
    let loader = || runtime.realm().new_loader(runtime.program(), LoaderOptions::default());
    call(&loader().unwrap(), "next").unwrap();
    let mut failures = 0;
    for room in (0..).step_by(64) {
        runtime.collect_garbage();
        engine.set_memory_limit(engine.memory_usage().malloc_size as usize + room);
        let reply = loader().and_then(|loader| call(&loader, "next"));
        engine.set_memory_limit(0);
        match reply {
            Ok(reply) => {
                assert!(reply.starts_with("1,"), "{reply}");
                break;
            }
            Err(_) => failures += 1,
        }
    }
    // The engine's pools may have room for it all, except under the memory checker.
    assert!(failures > 10 || std::env::var_os("PREHEAT_MEMCHECK").is_none());
}
