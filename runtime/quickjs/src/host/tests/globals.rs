//! What cannot be compared with Node's output: installation, streams and deliberate differences.

use std::io::{self, ErrorKind, Write};

use rquickjs::context::intrinsic;
use rquickjs::{Context, Runtime};

use super::{Ending, HostOptions, Sink, install, options, printed, run_with};
use crate::host;

#[test]
fn installing_and_using_the_globals_needs_no_compiler() {
    let runtime = Runtime::new().unwrap();
    let context = Context::custom::<intrinsic::Promise>(&runtime).unwrap();
    host::install(&context, HostOptions::default(), None).unwrap();
    context.with(|ctx| {
        for name in ["console", "process", "URL", "URLSearchParams", "TextEncoder", "TextDecoder"] {
            ctx.globals().get::<_, rquickjs::Object>(name).unwrap();
        }
        assert!(ctx.eval::<i32, _>("1").is_err());
    });
}

#[test]
fn a_runtime_takes_only_one_host() {
    let context = install(HostOptions::default());
    assert!(host::install(&context, HostOptions::default(), None).is_err());
}

#[test]
fn globals_made_on_first_use_act_as_ordinary_properties() {
    let output = printed(
        "const describe = (name) => Object.getOwnPropertyDescriptor(globalThis, name);
         TextEncoder = 1;
         console.log(describe('TextEncoder'));
         console.log(delete globalThis.TextDecoder, typeof TextDecoder);
         const heir = Object.create(globalThis);
         heir.URL = 2;
         console.log(heir.URL, URL.name, describe('URL').value === URL);
         Object.freeze(globalThis);
         console.log(new URL('a:b').searchParams instanceof URLSearchParams, process === process);
         console.log(Object.keys(global).filter((key) => /URL|Text|console|process/.test(key)));",
    );
    let descriptor = "{ value: 1, writable: true, enumerable: false, configurable: true }";
    assert_eq!(output, format!("{descriptor}\ntrue undefined\n2 URL true\ntrue true\n[]\n"));
}

#[test]
fn process_shows_the_given_arguments_and_variables() {
    let sink = Sink::default();
    let given = HostOptions {
        argv: vec!["preheat".to_owned(), "app.mjs".to_owned()],
        env: Some(vec![("A".to_owned(), "é".to_owned()), ("B".to_owned(), String::new())]),
        ..options(&sink, &sink)
    };
    let main = "process.env.C = 1; delete process.env.B;
        console.log(process.argv, process.env, { ...process.env }, process.nextTick, process.versions)";
    assert_eq!(run_with(given, &[], main), Ending::Exited(0));
    let env = "{ A: 'é', C: '1' }";
    assert_eq!(sink.text(), format!("[ 'preheat', 'app.mjs' ] {env} {env} undefined undefined\n"));
}

#[test]
fn process_defaults_to_the_real_variables_and_directory() {
    let (path, directory) = (std::env::var("PATH").unwrap(), std::env::current_dir().unwrap());
    let output = printed("console.log(process.env.PATH, process.cwd())");
    assert_eq!(output, format!("{path} {}\n", directory.display()));
}

#[test]
fn each_call_is_one_write_to_its_own_stream() {
    let (stdout, stderr) = (Sink::default(), Sink::default());
    let main = "console.group(); console.info('a\\nb', 1); console.warn('c'); console.error('d');
        process.stdout.write('e'); process.stderr.write(new Uint8Array([0, 102]).subarray(1))";
    assert_eq!(run_with(options(&stdout, &stderr), &[], main), Ending::Exited(0));
    assert_eq!(*stdout.0.borrow(), ["  a\n  b 1\n", "e"]);
    assert_eq!(*stderr.0.borrow(), ["  c\n", "  d\n", "f"]);
}

#[test]
fn a_closed_pipe_does_not_stop_the_program() {
    let (reader, writer) = io::pipe().unwrap();
    drop(reader);
    let stderr = Sink::default();
    let given = HostOptions { stdout: Box::new(writer), ..options(&stderr, &stderr) };
    let main = "console.log('lost');
        console.error(process.stdout.write('lost', (error) => console.error(error instanceof Error)))";
    assert_eq!(run_with(given, &[], main), Ending::Exited(0));
    assert_eq!(stderr.text(), "false\ntrue\n");
}

#[test]
fn a_stream_that_would_block_loses_nothing() {
    struct Congested(Sink, bool);
    impl Write for Congested {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.1 = !self.1;
            if self.1 { Err(ErrorKind::WouldBlock.into()) } else { self.0.write(&bytes[..1]) }
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let sink = Sink::default();
    let given =
        HostOptions { stdout: Box::new(Congested(sink.clone(), false)), ..options(&sink, &sink) };
    run_with(given, &[], "console.log('abc')");
    assert_eq!(sink.text(), "abc\n");
}

#[test]
fn time_origin_is_a_unix_time() {
    let main = "const before = Date.now(), now = performance.timeOrigin + performance.now();
        console.log(before - 60_000 < now && now < Date.now() + 60_000)";
    assert_eq!(printed(main), "true\n");
}

#[test]
fn trace_and_time_report_where_and_how_long() {
    let output = printed(
        "function here() { console.trace('a%s', 'b') }\nhere();
         console.time('t'); console.timeLog('t', [1]); console.timeEnd('t'); console.timeEnd('t')",
    );
    let lines: Vec<_> = output.lines().collect();
    assert_eq!(lines[0], "Trace: ab");
    assert!(lines[1].starts_with("    at here (main.mjs:1:"), "{output}");
    assert!(lines[3].starts_with("t: ") && lines[3].ends_with("s [ 1 ]"), "{output}");
    assert!(lines[4].starts_with("t: ") && lines[4].ends_with('s'), "{output}");
    assert_eq!(lines[5..], ["Warning: No such label 't' for console.timeEnd()"]);
}

#[test]
fn printing_without_end_throws_rather_than_overflows() {
    let output = printed(
        "let deep = {}; for (let i = 0; i < 20_000; i++) deep = { deep };
         const custom = Symbol.for('nodejs.util.inspect.custom');
         const endless = () => ({ [custom]: endless });
         const liar = new Proxy({}, { getPrototypeOf() { throw new EvalError() } });
         for (const print of [
             () => console.dir(deep, { depth: null }),
             () => console.log(endless()),
             () => console.log(Object.create(liar)),
         ]) try { print() } catch (error) { console.log(error.name) }",
    );
    assert_eq!(output, "RangeError\nRangeError\nEvalError\n");
}

#[test]
fn cycles_through_the_hosts_objects_are_collected() {
    let sink = Sink::default();
    let context = install(options(&sink, &sink));
    context.with(|ctx| {
        let main = ctx.eval::<(), _>(
            "globalThis.refs = (() => {
                 const url = new URL('a:b'), params = url.searchParams, box = {};
                 Object.assign(params, { url, iterator: params.keys() });
                 box.timer = setTimeout(() => box, 1, box);
                 return [url, box].map((object) => new WeakRef(object));
             })()",
        );
        assert_eq!(host::run(&ctx, main.map(|()| None)), Ending::Exited(0));
        ctx.run_gc();
        assert!(ctx.eval::<bool, _>("refs.every((ref) => !ref.deref())").unwrap());
    });
}
