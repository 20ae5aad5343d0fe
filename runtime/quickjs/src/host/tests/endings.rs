//! How a program ends.

use super::{Ending, Sink, install, options, printed, run, run_modules};
use crate::host;

#[track_caller]
fn uncaught(main: &str) -> (String, String) {
    match run(main) {
        (Ending::Uncaught(text), output) => (text, output),
        other => panic!("{main} ended with {other:?}"),
    }
}

const PLACES_TO_EXIT: &[&str] = &[
    "exit()",
    "(async () => exit())()",
    "await (async () => { await 0; try { exit() } finally { ran() } })()",
    "await Promise.resolve().then(exit).catch(ran).finally(ran)",
    "new Promise(exit)",
    "new Promise((resolve) => { resolve(); exit() })",
    "new Promise(() => { new Promise(exit); ran() })",
    "new Promise(exit); for (;;);",
    "Promise.try(exit)",
    "Promise.resolve({ get then() { exit() } })",
    "await { then: exit }",
    "Promise.all({ [Symbol.iterator]: exit })",
    "for (const _ of (function* () { try { exit() } finally { ran() } })());",
    "for (const _ of (function* () { try { yield } finally { ran() } })()) exit()",
    "Array.from({ [Symbol.iterator]: () => ({ next: () => ({}), return: ran }) }, exit)",
    "(async function* () { exit() })().next()",
    "for await (const _ of (async function* () { await 0; exit() })());",
    "{ using _ = { [Symbol.dispose]: ran }; exit() }",
    "{ const stack = new DisposableStack(); stack.defer(ran); stack.defer(exit); stack.dispose() }",
    "await new Promise((resolve) => { setTimeout(exit); setTimeout(resolve) })",
    "await new Promise((resolve) => { setImmediate(exit); setImmediate(resolve) })",
    "await new Promise((resolve) => { queueMicrotask(exit); queueMicrotask(resolve) })",
    "console.log({ get [Symbol.toStringTag]() { exit() } })",
    "Error.prepareStackTrace = exit; new Error()",
    "Error.prepareStackTrace = () => ''; new Promise(exit)",
    "(function deep() { try { deep() } catch { process.exit(7) } })()",
    "await import('exits')",
    "await import('exits-before-await')",
    "await import('exits-after-await')",
    "await import('exits-before-sibling')",
];

#[test]
fn nothing_runs_after_process_exit_wherever_it_is_called() {
    let modules = [
        ("exits", "exit(); ran()"),
        ("exits-before-await", "exit(); await 0; ran()"),
        ("exits-after-await", "await 0; exit(); ran()"),
        ("sibling", "ran()"),
        ("exits-before-sibling", "import 'exits-before-await'; import 'sibling'; ran()"),
    ];
    for place in PLACES_TO_EXIT {
        let main = format!(
            "globalThis.exit = () => {{
                 queueMicrotask(ran);
                 setImmediate(ran);
                 console.log('exiting');
                 process.exit(7);
             }};
             globalThis.ran = () => console.log('ran');
             setTimeout(ran, 60_000);
             try {{ {place}; ran() }} catch {{ ran() }} finally {{ ran() }}"
        );
        let output = if place.contains("process.exit") { "" } else { "exiting\n" };
        assert_eq!(run_modules(&modules, &main), (Ending::Exited(7), output.to_owned()), "{place}");
    }
}

#[test]
fn the_runtime_is_usable_again_after_a_script_exits() {
    let sink = Sink::default();
    let context = install(options(&sink, &sink));
    context.with(|ctx| {
        let main = ctx.eval::<(), _>("process.exit(3)").map(|()| None);
        assert_eq!(host::run(&ctx, main), Ending::Exited(3));
        assert!(!ctx.has_exception());
        assert_eq!(ctx.eval::<i32, _>("let i = 0; while (i < 50000) i++; i").unwrap(), 50_000);
    });
}

#[test]
fn the_status_is_the_last_exit_code_set() {
    for (main, status) in [
        ("", 0),
        ("process.exitCode = 4", 4),
        ("process.exitCode = '5'; process.exit()", 5),
        ("process.exitCode = 4; process.exit(0)", 0),
        ("process.exitCode = 4; process.exit(undefined)", 0),
        ("process.exitCode = 4; setTimeout(() => process.exitCode = null)", 0),
        ("process.exitCode = 4; await new Promise(() => {})", 4),
        ("try { process.exit('x') } catch { process.exitCode = 9 }", 9),
        ("throw { [Symbol.for('nodejs.util.inspect.custom')]: () => process.exit(6) }", 6),
    ] {
        assert_eq!(run(main).0, Ending::Exited(status), "{main}");
    }
}

#[test]
fn a_top_level_await_that_nothing_can_settle_is_reported() {
    let main = "await new Promise((resolve) => setTimeout(resolve, 60_000).unref())";
    assert_eq!(run(main).0, Ending::Unsettled);
}

#[test]
fn an_uncaught_error_shows_its_stack_its_properties_and_its_cause() {
    let (text, _) = uncaught(
        "function fail() {\n\
         throw Object.assign(new TypeError('bad', { cause: 'why' }), { code: 'E_BAD' }) }\n\
         fail()",
    );
    let lines: Vec<_> = text.lines().collect();
    assert_eq!(lines[0], "TypeError: bad");
    assert!(lines[1].starts_with("    at fail (main.mjs:2:"), "{text}");
    assert!(lines[2].contains("main.mjs:3:") && lines[2].ends_with(" {"), "{text}");
    assert_eq!(lines[3..], ["  code: 'E_BAD',", "  [cause]: 'why'", "}"]);
}

#[test]
fn a_throw_or_an_unhandled_rejection_ends_the_program_before_the_next_timer() {
    for main in [
        "throw 'first'",
        "await 0; throw 'first'",
        "queueMicrotask(() => { throw 'first' })",
        "setTimeout(() => { throw 'first' })",
        "setInterval(() => { throw 'first' })",
        "setTimeout(async () => { throw 'first' })",
        "Promise.reject('first'); Promise.reject('second')",
        "const late = Promise.reject('first'); setTimeout(() => late.catch(() => {}))",
    ] {
        let main = format!("try {{ {main} }} finally {{ setTimeout(console.log, 1, 'ran') }}");
        assert_eq!(uncaught(&main), ("first".to_owned(), String::new()), "{main}");
    }
}

#[test]
fn a_script_that_throws_runs_none_of_its_jobs() {
    let sink = Sink::default();
    let context = install(options(&sink, &sink));
    let ending = context.with(|ctx| {
        let main = ctx.eval::<(), _>("queueMicrotask(console.log); throw { code: 1 }");
        host::run(&ctx, main.map(|()| None))
    });
    assert_eq!((ending, sink.text()), (Ending::Uncaught("{ code: 1 }".to_owned()), String::new()));
}

#[test]
fn a_rejection_handled_before_the_job_queue_empties_is_not_reported() {
    let main = "const p = Promise.reject(1); await 0; await 0; p.catch(console.log)";
    assert_eq!(printed(main), "1\n");
}

#[test]
fn a_failed_import_that_is_caught_is_not_reported() {
    let modules = [("now", "throw 1"), ("later", "await 0; throw 2"), ("parent", "import 'later'")];
    let main = "for (const name of ['now', 'parent']) await import(name).catch(console.log)";
    assert_eq!(run_modules(&modules, main), (Ending::Exited(0), "1\n2\n".to_owned()));
}

#[test]
fn an_uncaught_value_that_cannot_be_printed_still_ends_the_program() {
    let (text, _) = uncaught("throw { [Symbol.for('nodejs.util.inspect.custom')]() { throw 1 } }");
    assert!(text.contains("while it was being printed"), "{text}");
}
