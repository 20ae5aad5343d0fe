//! A first start fetches beside Node's boot, over one connection, and never waits for long.

use std::{os::unix::fs::PermissionsExt, thread, time::Duration};

use preheat_tests::{Distant, has_fetcher, node_folder};

use super::support::Project;
use crate::support::{Run, Server, eventually, write_library};

const MAIN: &str = "import { sum } from './lib/index.mjs'; console.log(sum);";

fn behind_proxy(server: &Server, files: &[(&str, &str)]) -> (Project, Distant) {
    let proxy = Distant::new(&server.url, Duration::ZERO);
    let project = Project::new(24, files).with("PREHEAT_SERVER", &proxy.url);
    write_library(&project, "lib", 20, 1);
    (project, proxy)
}

fn has_missed(run: &Run, reason: &str) -> bool {
    run.report["misses"].as_array().unwrap().iter().any(|miss| miss["reason"] == reason)
}

/// Puts a `node` on PATH that boots only once the file `go` exists, or a minute has passed.
fn with_gated_node(project: Project) -> Project {
    let node = node_folder(24).join("node");
    let wait = "for n in $(seq 3000); do [ -e go ] && break; sleep 0.02; done";
    project.write("bin/node", format!("#!/bin/sh\n{wait}\nexec {} \"$@\"\n", node.display()));
    fs_err::set_permissions(project.root.join("bin/node"), PermissionsExt::from_mode(0o755))
        .unwrap();
    let path = format!("{}/bin:/usr/bin:/bin", project.root.display());
    project.with("PATH", path)
}

/// A first start whose Node boots only after the fetcher has got a program. Also gives the log.
fn start_after_the_fetch(builder: &Project, line: &str) -> (Run, String) {
    let project = with_gated_node(builder.another());
    project.remove("go");
    let log = || fs_err::read_to_string(project.root.join("log")).unwrap_or_default();
    let run = thread::scope(|scope| {
        let run = scope.spawn(|| project.cached(&format!("PREHEAT_LOG=log {line}")));
        eventually(|| log().contains("fetched the program"));
        project.write("go", "");
        run.join().unwrap()
    });
    assert_eq!(project.stored(".image").len(), 1);
    (run, log())
}

#[test]
fn the_program_is_fetched_before_node_has_booted_and_a_warm_start_contacts_no_server() {
    let server = Server::start();
    let (builder, proxy) = behind_proxy(&server, &[("main.mjs", MAIN), ("go", "")]);
    let builder = with_gated_node(builder);
    builder.cached("main.mjs").prints("20").compiled(22);

    let before = proxy.connections();
    let (first, log) = start_after_the_fetch(&builder, "main.mjs");
    let counts = ["in_place", "exchanges"].map(|name| first.prints("20").hit().count(name));
    assert_eq!(counts, [22, 1]);
    assert_eq!(log.matches("fetched the program").count(), 1, "{log}");

    eventually(|| !has_fetcher(&builder.store()));
    builder.cached("main.mjs").prints("20").hit();
    assert!(!has_fetcher(&builder.store()));
    assert_eq!(proxy.connections() - before, 1);
}

#[test]
fn a_wrong_guess_costs_a_fetch_and_leaves_nothing_behind() {
    let package = r##"{ "name": "p", "imports": { "#w": { "a": "./a.cjs", "b": "./b.cjs" } } }"##;
    let files = [
        ("package.json", package),
        ("main.cjs", "console.log(require('#w'));"),
        ("a.cjs", "module.exports = 'a';"),
        ("b.cjs", "module.exports = 'b';"),
        ("go", ""),
    ];
    let server = Server::start();
    let (builder, proxy) = behind_proxy(&server, &files);
    let builder = with_gated_node(builder);
    // The hint covers the names of options, but not their values.
    builder.cached("--conditions=a main.cjs").prints("a");
    with_gated_node(builder.another()).cached("--conditions=b main.cjs").prints("b");

    let before = proxy.connections();
    let (first, log) = start_after_the_fetch(&builder, "--conditions=a main.cjs");
    assert_eq!(first.prints("a").hit().count("in_place"), 2);
    assert_eq!(log.matches("fetched the program").count(), 2, "{log}");
    assert_eq!(proxy.connections() - before, 1);
}

#[test]
fn the_program_has_the_launchers_pid_and_no_child_variable_or_descriptor_more() {
    let main = "const fs = require('fs');
        const link = (n) => { try { return fs.readlinkSync(`/proc/self/fd/${n}`); } catch { return ''; } };
        const children = fs.readFileSync(`/proc/self/task/${process.pid}/children`, 'utf8');
        const listeners = fs.readFileSync('/proc/net/unix', 'utf8').split('\\n').map((l) => l.split(' '))
          .filter((row) => row[3] === '00010000').map((row) => `socket:[${row[6]}]`);
        const held = fs.readdirSync('/proc/self/fd').map(link).filter((it) => listeners.includes(it));
        console.log(process.ppid, [children], held, Object.keys(process.env).sort().join());";
    let server = Server::start();
    let (project, _proxy) = behind_proxy(&server, &[("main.cjs", main)]);
    let variables =
        |run: Run| run.stdout.replace("XDG_DATA_HOME,", "").replace(",XDG_DATA_HOME", "");
    let plain = variables(project.plain("main.cjs"));
    assert!(plain.contains("[ '' ] []"), "{plain}");
    assert_eq!(variables(project.cached("main.cjs")), plain);
    assert_eq!(variables(project.another().cached("main.cjs")), plain);
}

#[test]
fn a_start_goes_on_without_a_slow_server_and_uses_what_comes_late() {
    let main = "const fs = require('fs'), began = Date.now();
        fs.writeFileSync('running', '');
        while (!fs.existsSync('go') && Date.now() - began < 60000)
          Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 10);
        import('./lib/index.mjs').then(({ sum }) => console.log(sum));";
    let server = Server::start();
    let (builder, proxy) = behind_proxy(&server, &[("main.cjs", main), ("go", "")]);
    builder.cached("main.cjs").prints("20");

    // With a store that is not empty there is no fetcher, and a thread does its work.
    for has_fetcher in [true, false] {
        let project = builder.another().with("PREHEAT_SYNC", "0");
        ["go", "running"].iter().for_each(|file| project.remove(file));
        if !has_fetcher {
            project.write("other.cjs", "");
            project.cached("PREHEAT_SERVER= other.cjs");
        }
        let records = project.stored("/record").len();
        proxy.hold(true);
        let first = thread::scope(|scope| {
            let run = scope.spawn(|| project.cached("main.cjs"));
            eventually(|| project.root.join("running").exists());
            proxy.hold(false);
            eventually(|| project.stored("/record").len() > records);
            eventually(|| !project.stored("/shared").is_empty());
            project.write("go", "");
            run.join().unwrap()
        });
        first.prints("20").compiled(1).missed("server_slow");
        let next = project.cached("main.cjs");
        assert_eq!(["in_place", "exchanges"].map(|name| next.prints("20").count(name)), [22, 0]);
    }
}

#[test]
fn the_fetcher_finishes_the_image_of_a_program_that_has_been_killed() {
    let main = "require('./word.cjs');
        if (process.argv[2]) setTimeout(() => process.kill(process.pid, 'SIGKILL'), 500);";
    let server = Server::start();
    let (builder, proxy) = behind_proxy(&server, &[("main.cjs", main), ("word.cjs", "")]);
    builder.cached("main.cjs").prints("");

    let project = builder.another().with("PREHEAT_SYNC", "0");
    proxy.hold(true);
    // The shell is the fetcher's owner, and outlasts the program.
    let script = "node main.cjs die; sleep 1";
    project.finish(&mut project.command(&["exec", "--", "sh", "-c", script]));
    proxy.hold(false);
    eventually(|| !has_fetcher(&project.store()));
    assert_eq!(project.cached("main.cjs").hit().count("exchanges"), 0);
}

#[test]
fn a_small_edit_is_not_worth_a_lookup() {
    let server = Server::start();
    let (project, _proxy) = behind_proxy(&server, &[("main.mjs", MAIN)]);
    project.cached("main.mjs").prints("20");
    project.write("lib/0.mjs", "export const v0 = 2;");
    let run = project.cached("PREHEAT_SYNC=0 main.mjs");
    assert_eq!(run.prints("21").compiled(1).missed("not_worth_asking").count("exchanges"), 0);
}

#[test]
fn a_fetched_start_with_another_package_json_needs_no_second_exchange() {
    let server = Server::start();
    let (builder, _proxy) =
        behind_proxy(&server, &[("main.js", "require('./a.js');"), ("a.js", "")]);
    builder.cached("main.js").prints("");
    let project = builder.another();
    project.write("package.json", r#"{ "name": "project", "version": "2.0.0" }"#);
    assert_eq!(project.cached("main.js").hit().count("exchanges"), 1);
}

#[test]
fn short_scripts_below_exec_share_one_connection_and_are_soon_no_longer_asked_for() {
    let server = Server::start();
    let (builder, proxy) = behind_proxy(&server, &[("main.mjs", MAIN)]);
    builder.cached("main.mjs").prints("20");
    let project = builder.another();
    (0..12).for_each(|n| project.write(&format!("short/{n}.cjs"), format!("exports.n = {n};")));

    let (before, script) =
        (proxy.connections(), "for f in short/*; do node $f; done; node main.mjs");
    let run = project.finish(&mut project.command(&["exec", "--", "sh", "-c", script]));
    // Eight for the first four scripts, and one for the program that is worth it.
    assert_eq!(run.prints("20").compiled(12).missed("not_worth_asking").count("exchanges"), 9);
    assert_eq!(proxy.connections() - before, 1);

    // All were published, and a command whose scripts the server has goes on asking.
    let next = project.another();
    let run = next.finish(&mut next.command(&["exec", "--", "sh", "-c", script]));
    assert!(!has_missed(run.prints("20").hit(), "not_worth_asking"));
}

#[test]
fn nothing_is_fetched_ahead_for_a_start_that_may_run_without_the_cache() {
    let server = Server::start();
    for line in ["--env-file=.env main.mjs", "--check main.mjs"] {
        let (p, proxy) =
            behind_proxy(&server, &[("main.mjs", MAIN), (".env", "PREHEAT_DISABLE=1")]);
        assert_eq!(p.cached(line).status, Some(0));
        eventually(|| !has_fetcher(&p.store()));
        assert_eq!(proxy.connections(), 0, "{line}");
    }
}

#[test]
fn a_store_that_is_removed_before_a_late_answer_stays_removed() {
    let server = Server::start();
    let (builder, _proxy) = behind_proxy(&server, &[("main.mjs", MAIN)]);
    builder.cached("main.mjs").compiled(22);
    let distant = Distant::new(&server.url, Duration::from_secs(1));
    let p = builder.another().with("PREHEAT_SERVER", &distant.url);
    // With an outbox, no publisher is at work in the store.
    p.cached("PREHEAT_SYNC= PREHEAT_LOG=log PREHEAT_OUTBOX=absent main.mjs")
        .prints("20")
        .missed("server_slow");
    fs_err::remove_dir_all(p.store()).unwrap();
    let log = || fs_err::read_to_string(p.root.join("log")).unwrap();
    eventually(|| log().contains("fetched the program") && !has_fetcher(&p.store()));
    thread::sleep(Duration::from_millis(300));
    assert!(!p.store().exists(), "{:?}", p.stored(""));
}
