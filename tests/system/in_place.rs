//! Code runs from the image's own pages, and a warm start touches little else.

use std::mem::MaybeUninit;

use preheat_quickjs::{Ending, Options, Runtime};
use preheat_tests::Paused;
use rustix::fs::inotify;

use crate::support::{Machine, small_program};

#[test]
fn two_processes_share_the_code_pages() {
    // About 2 MB of bytecode, all of which runs.
    let body = "sum += o.a * o.b - o.c;\n".repeat(80_000);
    let source = format!(
        "function work(o) {{ let sum = 0; {body} return sum; }}\nwork({{ a: 1, b: 2, c: 3 }});"
    );
    let machine = Machine::new(&[("main.mjs", &format!("{source}\n{}", Paused::SCRIPT))]);
    assert_eq!(machine.preheat(&["build", "main.mjs"]).status, Some(0));

    let start = || Paused::start(&mut machine.command(&["run", "main.mjs"])).unwrap();
    let is_code = |permissions: &str, path: &str| permissions == "r--s" && path.ends_with(".image");
    let first = start();
    let alone = first.memory(is_code).unwrap();
    assert!(alone.private > 1500 && alone.shared == 0, "{alone:?}");
    let second = start();
    for code in [&first, &second].map(|process| process.memory(is_code).unwrap()) {
        assert!(code.shared > 1500 && code.private < 256 && code.anonymous == 0, "{code:?}");
    }

    let mut from_source = machine.command(&["run", "main.mjs"]);
    let from_source = Paused::start(from_source.env("PREHEAT_DISABLE", "1")).unwrap();
    let heaps = [&second, &from_source].map(|p| p.memory(|_, _| true).unwrap().anonymous);
    assert!(heaps[0] + 1500 < heaps[1], "the code is on the heap too: {heaps:?}");
}

#[test]
fn a_function_is_decoded_when_its_first_closure_is_made() {
    let closures = "() => 1,".repeat(500);
    let machine = Machine::new(&[("main.mjs", &format!("globalThis.later = () => [{closures}];"))]);
    let functions_before_and_after = || {
        let mut options = Options::default();
        options.cache.store = Some(machine.store());
        let mut runtime = Runtime::load(machine.root.join("main.mjs"), options).unwrap();
        assert_eq!(runtime.run(), Ending::Exited(0));
        let functions = || runtime.context().runtime().memory_usage().js_func_count;
        let before = functions();
        let calls = "later().concat(later()).reduce((sum, f) => sum + f(), 0)";
        assert_eq!(runtime.context().with(|ctx| ctx.eval::<i32, _>(calls).unwrap()), 1000);
        (before, functions(), runtime.finish().in_place)
    };
    assert_eq!(functions_before_and_after(), (502, 502, 0));
    assert_eq!(functions_before_and_after(), (2, 502, 1));
}

/// The files in `folders` that a run opens.
pub fn opened(machine: &Machine, folders: &[&str], run: impl FnOnce()) -> Vec<String> {
    let watcher =
        inotify::init(inotify::CreateFlags::NONBLOCK | inotify::CreateFlags::CLOEXEC).unwrap();
    for folder in folders {
        inotify::add_watch(&watcher, machine.root.join(folder), inotify::WatchFlags::OPEN).unwrap();
    }
    run();
    let mut buffer = [MaybeUninit::uninit(); 4096];
    let mut events = inotify::Reader::new(&watcher, &mut buffer);
    let mut names = Vec::new();
    while let Ok(event) = events.next() {
        names.extend(event.file_name().map(|name| name.to_str().unwrap().to_owned()));
    }
    names.dedup();
    names
}

#[test]
fn a_warm_start_opens_only_the_files_whose_stamps_changed() {
    let machine = small_program();
    machine.write(
        "main.mjs",
        "import { sum } from './lib/index.mjs'; import 'dep'; console.log(sum);",
    );
    machine.write("node_modules/dep/package.json", r#"{ "main": "dep.js" }"#);
    machine.write("node_modules/dep/dep.js", "require('./data.json');");
    machine.write("node_modules/dep/data.json", "[]");
    let folders = ["", "lib", "node_modules/dep"];
    let warm_start =
        || opened(&machine, &folders, || _ = machine.run("main.mjs").prints("20").is_warm());

    assert!(opened(&machine, &folders, || _ = machine.run("main.mjs")).len() > 24);
    assert_eq!(warm_start(), [""; 0]);
    machine.write("lib/3.mjs", "export const v3 = 1;");
    // A stamp is only trusted once the clock has ticked past it.
    std::thread::sleep(std::time::Duration::from_millis(50));
    assert_eq!(warm_start(), ["3.mjs"]);
    assert_eq!(warm_start(), [""; 0]);
}

#[test]
fn a_warm_start_collects_no_more_often_than_one_from_source() {
    let unused = format!("export function unused(o) {{ {} }}", "o.a = o.b + o.c;\n".repeat(40_000));
    let cycles = "for (let i = 0; i < 300_000; i++) { const a = {}; a.self = a; }";
    let machine = Machine::new(&[
        ("big.mjs", &unused),
        ("main.mjs", &format!("import './big.mjs'; {cycles}")),
    ]);
    let from_source = machine.uncached("main.mjs").count("collections");
    let warm = machine.every_way("main.mjs").count("collections");
    assert!((5..=from_source).contains(&warm), "{warm} against {from_source}");
}
