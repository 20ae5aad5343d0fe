//! `waitFor` and `DrainScope`.

use std::panic::{AssertUnwindSafe, catch_unwind};

use preheat_quickjs::{DrainScope, Ending};

use crate::support::{Project, Run, Way};

const PRELUDE: &str = "import { waitFor } from 'preheat:runtime'; import { fail, gc } from 'host';
    const { log } = console, later = (text) => queueMicrotask(() => log(text));
    const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));";

fn project(main: &str, others: &[(&str, &str)]) -> Project {
    Project::new(&[others, &[("main.mjs", &format!("{PRELUDE}\n{main}"))]].concat())
}

fn run(main: &str) -> Run {
    project(main, &[]).run("main.mjs", Way::Source)
}

#[test]
fn older_jobs_wait_and_then_come_first_in_order() {
    run("later('old 1'); later('old 2');
        log(waitFor(async () => { later('inner'); await 0; return 'value' }), waitFor(() => 1));
        later('new');")
    .prints("inner\nvalue 1\nold 1\nold 2\nnew");
}

#[test]
fn scopes_nest_and_unwind_on_a_throw() {
    run("later('outside');
        waitFor(async () => {
            later('outer');
            try { waitFor(() => { later('left behind'); throw 'thrown' }) } catch (e) { log(e) }
            try { waitFor(async () => { await 0; throw 'rejected' }) } catch (e) { log(e) }
        });
        log('end');")
    .prints("thrown\nrejected\nouter\nleft behind\nend\noutside");
}

#[test]
fn a_scope_unwinds_on_a_panic() {
    let project = project(
        "globalThis.go = () => waitFor(() => waitFor(fail)); globalThis.later = later;",
        &[],
    );
    let mut runtime = project.load(Way::Source);
    assert_eq!(runtime.run(), Ending::Exited(0));
    let result = runtime.realm().with(|ctx| {
        ctx.eval::<(), _>("later('set aside')")?;
        let panic = catch_unwind(AssertUnwindSafe(|| {
            let _scope = DrainScope::begin(&ctx)?;
            ctx.eval::<(), _>("go()")
        }));
        Ok(panic.unwrap_err().downcast::<&str>().unwrap())
    });
    assert_eq!(*result.unwrap(), "the host failed");
    assert_eq!(runtime.run(), Ending::Exited(0));
    assert_eq!(project.printed.take(), "set aside");
}

#[test]
fn guards_may_be_dropped_in_any_order() {
    let project = project("globalThis.later = later;", &[]);
    let mut runtime = project.load(Way::Source);
    assert_eq!(runtime.run(), Ending::Exited(0));
    let result = runtime.realm().with(|ctx| {
        ctx.eval::<(), _>("later(1)")?;
        let outer = DrainScope::begin(&ctx)?;
        ctx.eval::<(), _>("later(2)")?;
        let inner = DrainScope::begin(&ctx)?;
        ctx.eval::<(), _>("later(3)")?;
        drop(outer);
        let next = DrainScope::begin(&ctx)?;
        drop(inner);
        next.wait::<()>(ctx.eval::<(), _>("later(0)")?)
    });
    assert_eq!((result, runtime.run()), (Ok(()), Ending::Exited(0)));
    assert_eq!(project.printed.take(), "0\n1\n2\n3");
}

#[test]
fn its_own_timers_fire_and_older_ones_are_held_back() {
    run("setTimeout(log, 1, 'old timer'); setImmediate(() => {});
        waitFor(async () => { await sleep(3); await new Promise(setImmediate); log('own') });
        waitFor(() => void setTimeout(log, 5, 'left behind'));
        log('end');")
    .prints("own\nend\nold timer\nleft behind");
}

#[test]
fn a_wait_that_can_never_end_is_an_error() {
    run("const older = [Promise.resolve().then(() => {}), sleep(1), new Promise(() => {})];
        const unreferenced = () => new Promise((wake) => setTimeout(wake, 1).unref());
        for (const work of [...older.map((promise) => () => promise), unreferenced])
            try { waitFor(work) } catch (error) { log(error.code) }")
    .prints(&["ERR_WAIT_NEVER_ENDS"; 4].join("\n"));
}

#[test]
fn an_earlier_import_finishes_only_if_the_scope_runs_loader_jobs() {
    let main = "later('set aside');
        const begun = import('./lib.mjs');
        try { waitFor(() => begun) } catch (error) { log(error.code) }
        log(waitFor(() => begun, { admitLoaderJobs: true }).value);
        const halfway = import('./other.mjs');
        await 0;
        log(waitFor(() => halfway, { admitLoaderJobs: true }).value);";
    let others =
        [("lib.mjs", "export const value = await 1;"), ("other.mjs", "export const value = 2;")];
    project(main, &others).prints("ERR_WAIT_NEVER_ENDS\n1\nset aside\n2");
}

#[test]
fn resuming_a_top_level_await_is_not_the_loaders_job() {
    let main = "const begun = import('./awaits.mjs');
        await 0;
        try { waitFor(() => begun, { admitLoaderJobs: true }) } catch (error) { log(error.code) }";
    project(main, &[("awaits.mjs", "console.log('begun'); await 0; console.log('resumed');")])
        .prints("begun\nERR_WAIT_NEVER_ENDS\nresumed");
}

#[test]
fn an_import_of_a_module_that_is_running_waits_for_the_scope_to_end() {
    let main = "export const value = 1;
        try { waitFor(() => import('./back.mjs')) } catch (error) { log(error.code) }";
    project(main, &[("back.mjs", "import { value } from './main.mjs'; console.log(value);")])
        .prints("ERR_WAIT_NEVER_ENDS\n1");
}

#[test]
fn a_module_that_finishes_inside_a_scope_releases_its_importers_after_it() {
    let others = [
        ("slow.mjs", "await new Promise((wake) => globalThis.wake = wake); console.log('slow');"),
        (
            "waits.mjs",
            "import { waitFor } from 'preheat:runtime'; waitFor(globalThis.wake); console.log('waited');",
        ),
    ];
    project("import './slow.mjs'; import './waits.mjs'; log('main');", &others)
        .prints("slow\nwaited\nmain");
}

#[test]
fn a_rejection_is_reported_only_outside_all_scopes() {
    run("let rejected;
        waitFor(async () => { rejected = Promise.reject('handled later'); await sleep(1) });
        rejected.catch(log);")
    .prints("handled later");

    let unhandled =
        run("waitFor(async () => { Promise.reject('unhandled'); await sleep(1) }); log('end');");
    assert_eq!(
        (&*unhandled.printed, unhandled.ending),
        ("end", Ending::Uncaught("unhandled".into()))
    );
}

#[test]
fn finalization_callbacks_run_only_outside_all_scopes() {
    run("globalThis.registry = new FinalizationRegistry(log);
        waitFor(async () => {
            waitFor(() => { registry.register({}, 'finalized'); gc(); return sleep(1) });
            await sleep(1);
        });
        log('end');")
    .prints("end\nfinalized");
}

#[test]
fn jobs_set_aside_survive_a_collection() {
    run("(() => { const cycle = { text: 'alive' }; cycle.self = cycle;
            Promise.resolve(cycle).then(({ self }) => log(self.text)) })();
        waitFor(gc);")
    .prints("alive");
}

#[test]
fn jobs_set_aside_are_freed_with_their_context() {
    let project = project("", &[]);
    let mut runtime = project.load(Way::Source);
    let realm = runtime.new_realm().unwrap();
    realm.with(|ctx| ctx.eval::<(), _>("queueMicrotask(() => console.log('ran'))")).unwrap();
    let result = runtime.realm().with(|ctx| {
        let _scope = DrainScope::begin(&ctx)?;
        drop(realm);
        ctx.run_gc();
        Ok(())
    });
    assert_eq!((result, runtime.run()), (Ok(()), Ending::Exited(0)));
    assert_eq!(project.printed.take(), "");
}

#[test]
fn an_exit_inside_a_scope_ends_the_program() {
    let run = run("later('set aside');
        try { waitFor(async () => { await sleep(1); process.exit(3) }) } finally { log('finally') }");
    assert_eq!((&*run.printed, run.ending), ("", Ending::Exited(3)));
}
