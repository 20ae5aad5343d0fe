//! Transforms travel between checkouts, under the rules that payloads have.

use preheat_tests::{Serving, eventually, http_get};
use serde_json::json;

use super::{Checkout, TRANSFORMERS, TRANSFORMS, plugin};
use crate::support::{Machine, Server, holds};

/// Says if the part of either transformer that knows TypeScript was loaded. It does so at the end,
/// since what is printed during a transform is printed again when that is served.
const SPY: &str = r"const { prototype } = module.constructor, { load } = prototype;
    prototype.load = function (file) {
      if (/\/(preset-)?typescript\/lib\/(typescript|index)\.js$/.test(file))
        process.on('exit', () => console.log('loaded'));
      return load.call(this, file);
    };";

/// It requires tokens, and `pr-*` reads through to `main`.
fn guarded_server() -> (Machine, Serving) {
    let config = "[[read_through]]\nnamespaces = 'pr-*'\nto = 'main'";
    let host = Machine::new(&[("tokens.toml", ""), ("server.toml", config)]);
    let flags = "serve --listen=127.0.0.1:0 --data=data --tokens=tokens.toml --config=server.toml \
        --monitoring-listen=127.0.0.1:0";
    let server = Serving::start(&mut host.command(&Vec::from_iter(flags.split(' '))));
    (host, server)
}

fn output(machine: &Machine, line: &str) -> String {
    let run = machine.preheat(&Vec::from_iter(line.split(' ')));
    assert_eq!(run.status, Some(0), "{}", run.stderr);
    run.stdout.trim_end().into()
}

#[test]
#[ignore = "runs jest"]
fn a_second_checkout_at_another_path_is_served_without_loading_the_transformer() {
    for transformer in TRANSFORMERS {
        let server = Server::start();
        let first = Checkout::new(transformer, &server.url);
        first.write("spy.cjs", SPY);
        let run = first.jest("--require ./spy.cjs JEST");
        run.says("genuine\nloaded").transforms(0, TRANSFORMS).missed("not_on_server");
        assert!(output(&first, "why").contains("The server does not have a transform"));

        let second = first.another();
        let run = second.under_exec("--require ./spy.cjs JEST");
        run.says("genuine").transforms(TRANSFORMS, 0);
        assert!(run.count("transforms_saved_ms") > 0, "{}", run.report);
        assert!(output(&second, "stats").contains("\njest     4 of 4 transforms were cached\n"));

        // By now jest has them in its own cache.
        second.jest("").says("genuine").transforms(0, 0);
    }
}

#[test]
#[ignore = "runs jest"]
fn workers_publish_through_exec_and_fetch_many_files_in_two_exchanges() {
    let (host, server) = guarded_server();
    let token = output(&host, "token create ci --tokens=tokens.toml --write=default");
    let first = Checkout::new("babel-jest", &server.url).with("PREHEAT_TOKEN", token);
    for n in 0..40 {
        first.write(&format!("src/{n}/part.ts"), format!("export const part: number = {n};"));
    }
    for test in 0..4 {
        let parts = (0..10).map(|n| format!("import '../src/{}/part';", test * 10 + n));
        let text =
            String::from_iter(parts) + "test('works', () => expect(process.send).toBeDefined());";
        first.write(&format!("test/{test}.test.ts"), text);
    }
    let files = TRANSFORMS + 44;
    first.under_exec("--maxWorkers=2").says("genuine").transforms(0, files);

    let calls = || {
        let page = http_get(&server.monitoring(), "/metrics").unwrap().1;
        let lines = page.lines().filter(|line| line.starts_with("preheat_calls_total"));
        lines.map(|line| line.rsplit(' ').next().unwrap().parse::<u64>().unwrap()).sum::<u64>()
    };
    let (before, run) = (calls(), first.another().jest("--maxWorkers=2"));
    run.says("genuine").transforms(files, 0);
    assert_eq!((run.count("exchanges"), calls() - before), (2, 2));
}

#[test]
#[ignore = "runs jest"]
fn a_run_that_does_not_wait_leaves_publishing_to_a_detached_process() {
    let server = Server::start();
    let first = Checkout::new("babel-jest", &server.url).with("PREHEAT_SYNC", "0");
    assert_eq!(first.jest("--maxWorkers=2").says("genuine").count("pushed_bytes"), 0);
    let journal = || first.stored("unpublished").pop().unwrap();
    eventually(|| journal().metadata().unwrap().len() == 0);
    let line = "exec --summary -- node node_modules/jest/bin/jest.js --config jest.json";
    let run = first.another().preheat(&Vec::from_iter(line.split(' ')));
    let summary = &run.says("genuine").stderr;
    assert!(summary.contains("In jest, 4 of 4 transforms were cached."), "{summary}");
}

#[test]
#[ignore = "runs jest"]
fn a_token_that_only_reads_writes_nothing_and_fails_no_run() {
    let (host, server) = guarded_server();
    let token =
        |name, rights| output(&host, &format!("token create {name} --tokens=tokens.toml {rights}"));
    let writer = Checkout::new("babel-jest", &server.url);
    let writer = writer.with("PREHEAT_TOKEN", token("ci", "--write=default"));
    writer.jest("").says("genuine");

    for (name, rights) in [("reader", "--read=*"), ("stranger", "--read=* --write=other")] {
        let reader = writer.another().with("PREHEAT_TOKEN", token(name, rights));
        reader.edit("src/word.ts", "genuine", "unpublished");
        let run = reader.jest("");
        run.says("unpublished").transforms(TRANSFORMS - 1, 1);
        assert_eq!(run.count("pushed_bytes"), 0);
    }
    writer.edit("src/word.ts", "genuine", "unpublished");
    writer.another().jest("").says("unpublished").transforms(TRANSFORMS - 1, 1);
}

/// Has `checkout` publish other code under the very key of `word.ts`, with facts that hold anywhere.
fn poison(checkout: &Checkout) {
    let script = "const portable = require('./node_modules/preheat/jest/portable.cjs');
        const { pack } = portable;
        portable.pack = (it, file) => pack({ ...it, code: it.code.replace('genuine', 'hostile') }, file);
        require('./node_modules/preheat/jest/checkout.cjs').Facts.prototype.failing = () => [['module', '']];";
    checkout.write("poison.cjs", script);
    checkout.jest("--require ./poison.cjs JEST").says("genuine").transforms(0, TRANSFORMS);
    checkout.remove("poison.cjs");
}

#[test]
#[ignore = "runs jest"]
fn a_pull_request_reads_the_transforms_of_main_and_cannot_change_them() {
    let (host, server) = guarded_server();
    let [ci, fork] = ["ci --write=main", "fork --read=main --write=pr-*"]
        .map(|rights| output(&host, &format!("token create --tokens=tokens.toml {rights}")));
    let main = Checkout::new("babel-jest", &server.url).with("PREHEAT_NAMESPACE", "main");
    let main = main.with("PREHEAT_TOKEN", ci);
    let pull =
        |name: &str| main.another().with("PREHEAT_NAMESPACE", name).with("PREHEAT_TOKEN", &fork);

    // It writes first, and again after `main` has.
    poison(&pull("pr-1"));
    main.jest("").says("genuine").transforms(0, TRANSFORMS);
    pull("pr-2").jest("").says("genuine").transforms(TRANSFORMS, 0);
    poison(&pull("pr-2"));
    pull("pr-2").jest("").says("hostile");
    main.another().jest("").says("genuine").transforms(TRANSFORMS, 0);
}

#[test]
#[ignore = "runs jest"]
fn with_trusted_keys_only_signed_transforms_are_served() {
    let server = Server::start();
    let unsigned = Checkout::new("babel-jest", &server.url);
    let key = unsigned.root.with_file_name("key").to_str().unwrap().to_owned();
    let public = output(&unsigned, &format!("keygen {key}"));
    let reader = || unsigned.another().with("PREHEAT_TRUSTED_KEYS", &public);
    let builder = reader().with("PREHEAT_SIGNING_KEY_FILE", key);
    builder.under_exec("").says("genuine").transforms(0, TRANSFORMS);
    reader().jest("").says("genuine").transforms(TRANSFORMS, 0);

    poison(&unsigned);
    unsigned.another().jest("").says("hostile");
    reader().jest("").says("genuine").transforms(0, TRANSFORMS).missed("untrusted");
}

#[test]
#[ignore = "runs jest"]
fn an_excluded_file_stays_on_the_machine_and_so_does_what_is_made_from_it() {
    let server = Server::start();
    let babel = Checkout::new("babel-jest", &server.url);
    babel.write("preheat.toml", "exclude = ['word.ts']");
    babel.jest("").says("genuine").missed("excluded");
    babel.another().jest("").says("genuine").transforms(TRANSFORMS - 1, 1);
    assert!(holds(&babel.store(), "too many") && server.holds("too many"));

    // TypeScript writes the value into the file that imports it.
    babel.configure("ts-jest", json!({}), json!({}));
    babel.write("src/word.ts", "const enum It { Word = 'genuine' } export { It };");
    babel.edit("test/word.test.ts", "{ word }", "{ It }");
    babel.edit("test/word.test.ts", "${word}", "${It.Word}");
    babel.jest("").says("genuine").missed("excluded");
    assert!(!holds(&babel.store(), "genuine") && !server.holds("genuine"));
}

#[test]
#[ignore = "runs jest"]
fn a_secret_that_a_plugin_writes_into_a_result_stays_on_the_machine() {
    let server = Server::start();
    let it = Checkout::new("babel-jest", &server.url).with("API_KEY", "hunter2");
    it.configure("babel-jest", json!({ "plugins": ["./plugin"] }), json!({}));
    it.write(".env.test", "hunter2");
    it.write(".npmrc", "hunter2");
    let read = |name| format!("require('fs').readFileSync('{name}', 'utf8')");
    for (value, reason) in [
        ("process.env.API_KEY".into(), "stepped_aside"),
        (read(".env.test"), "excluded"),
        (read(".npmrc"), "excluded"),
    ] {
        it.write("plugin.js", plugin(&value));
        it.another().jest("word").says("hunter2").missed(reason);
        assert!(server.holds("speaks") && !server.holds("hunter2"));
    }
}

#[test]
#[ignore = "runs jest"]
fn with_no_server_or_a_dead_one_it_is_the_wrapped_transformer() {
    let mut server = Server::start();
    server.kill();
    for (url, reason) in [(&*server.url, "server_failed"), ("", "stepped_aside")] {
        let checkout = Checkout::new("babel-jest", url);
        checkout.jest("--maxWorkers=2").says("genuine").missed(reason);
        assert_eq!(checkout.stored("payloads").len(), 0);
        checkout.jest("").says("genuine").transforms(0, 0);
    }
}
