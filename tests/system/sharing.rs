//! What travels between machines through a server, and what must not.

use crate::support::{Machine, Server, eventually, small_program, write_library};

#[test]
fn commonjs_json_and_dynamic_imports_are_prelinked_on_another_machine() {
    let server = Server::start();
    let a = Machine::new(&[
        (
            "main.cjs",
            "import('./later.mjs').then((later) => console.log(require('dep'), later.where));",
        ),
        ("later.mjs", "export const where = import.meta.dirname;"),
        ("packages/dep/index.js", "module.exports = require('./data.json').n;"),
        ("packages/dep/data.json", r#"{ "n": 5 }"#),
    ])
    .with("PREHEAT_SERVER", &server.url);
    a.link("node_modules/dep", "../packages/dep");
    a.run("main.cjs").prints(&format!("5 {}", a.root.display()));
    let b = a.another();
    let first = b.run("main.cjs");
    first.prints(&format!("5 {}", b.root.display()));
    assert_eq!(["in_place", "resolved", "exchanges"].map(|name| first.count(name)), [3, 0, 1]);
}

#[test]
fn a_checkout_that_differs_runs_its_own_files() {
    let server = Server::start();
    let a = small_program().with("PREHEAT_SERVER", &server.url);
    a.run("main.mjs").prints("20");
    let b = a.another();
    b.write("lib/4.mjs", "const shifted = 0; export const v4 = 100;");
    assert_eq!(b.run("main.mjs").prints("119").compiled(1).count("in_place"), 21);
    b.run("main.mjs").prints("119").is_warm();
}

#[test]
fn branches_do_not_evict_each_other_and_a_pull_fetches_the_new_program() {
    let server = Server::start();
    let old = small_program().with("PREHEAT_SERVER", &server.url);
    old.write("package-lock.json", "old");
    old.run("main.mjs").prints("20");
    let pull = |machine: &Machine| {
        write_library(machine, "lib", 20, 2);
        machine.write("package-lock.json", "new");
        machine.write("package.json", r#"{ "name": "project", "version": "2.0.0" }"#);
    };
    let new = old.another();
    pull(&new);
    new.run("main.mjs").prints("40").compiled(20);

    assert_eq!(old.another().run("main.mjs").prints("20").count("in_place"), 22);
    pull(&old);
    let pulled = old.run("main.mjs");
    assert_eq!((pulled.prints("40").count("in_place"), pulled.count("exchanges")), (22, 1));
}

#[test]
fn a_warm_start_does_not_call_the_server() {
    let mut server = Server::start();
    let a = small_program().with("PREHEAT_SERVER", &server.url);
    a.run("main.mjs");
    server.kill();
    let warm = a.run("main.mjs");
    assert_eq!(warm.prints("20").is_warm().report["misses"], serde_json::json!([]));
}

#[test]
fn an_image_from_before_the_server_was_set_is_published() {
    let (server, a) = (Server::start(), small_program());
    a.run("main.mjs");
    let a = a.with("PREHEAT_SERVER", &server.url);
    assert!(a.run("main.mjs").is_warm().count("pushed_bytes") > 0);
    assert_eq!(a.run("main.mjs").count("pushed_bytes"), 0);
    a.another().run("main.mjs").prints("20").compiled(0);
}

#[test]
fn without_sync_publishing_goes_on_after_the_program_has_exited() {
    let server = Server::start();
    let a = small_program().with("PREHEAT_SERVER", &server.url).with("PREHEAT_SYNC", "");
    a.run("main.mjs").prints("20");
    eventually(|| !a.stored("/shared").is_empty());
    a.another().with("PREHEAT_SYNC", "1").run("main.mjs").prints("20").compiled(0);
}

#[test]
fn a_chain_of_requires_is_looked_up_in_one_exchange() {
    let server = Server::start();
    let a = Machine::new(&[("30.cjs", "module.exports = 0;")]).with("PREHEAT_SERVER", &server.url);
    for n in 0..30 {
        a.write(&format!("{n}.cjs"), format!("module.exports = 1 + require('./{}.cjs');", n + 1));
    }
    a.run("0.cjs").compiled(31);
    let b = a.another();
    b.write("other.cjs", "console.log(require('./0.cjs'));");
    assert_eq!(b.run("other.cjs").prints("30").compiled(1).count("exchanges"), 2);
}

#[test]
fn namespaces_share_nothing() {
    let server = Server::start();
    let a = small_program().with("PREHEAT_SERVER", &server.url).with("PREHEAT_NAMESPACE", "pr-1");
    a.run("main.mjs").compiled(22);
    a.another().run("main.mjs").compiled(0);
    a.with("PREHEAT_NAMESPACE", "main").run("main.mjs").prints("20").compiled(22);
}

#[test]
fn source_text_and_paths_outside_the_project_never_leave_the_machine() {
    let server = Server::start();
    let a = Machine::new(&[
        ("main.mjs", "import './mapped.mjs'; import 'above'; function f() { /* a comment */ } console.log('a literal');"),
        ("mapped.mjs", "globalThis.x = 'beside a map';\n//# sourceMappingURL=data:application/json;base64,e30="),
        ("../node_modules/above/index.js", "globalThis.y = 1;"),
    ])
    .with("PREHEAT_SERVER", &server.url);
    a.run("main.mjs").prints("a literal");
    assert_eq!(a.run("main.mjs").is_warm().count("resolved"), 0);

    assert!(server.holds("a literal"));
    let outside = a.root.parent().unwrap().file_name().unwrap().to_str().unwrap();
    for secret in ["a comment", "beside a map", "above/index.js", outside] {
        assert!(!server.holds(secret), "the server has {secret:?}");
    }
    let b = a.another();
    b.write("../node_modules/above/index.js", "globalThis.y = 1;");
    b.run("main.mjs").prints("a literal").compiled(1);
}

#[test]
fn an_answer_that_depends_on_the_checkouts_own_path_is_not_shared() {
    let server = Server::start();
    let where_am_i = "console.log(import.meta.dirname);";
    let a = Machine::new(&[("where.mjs", where_am_i)]).with("PREHEAT_SERVER", &server.url);
    let in_a = a.root.to_str().unwrap();
    a.write("absolute.mjs", format!("import '{in_a}/where.mjs';"));
    a.write("climbing.mjs", "import '../project/where.mjs';");
    for entry in ["absolute.mjs", "climbing.mjs"] {
        a.run(entry).prints(in_a);
    }

    let mut b = a.another();
    let beside = b.root.clone();
    b.root.set_file_name("renamed");
    b.copy(&beside, "");
    b.run("absolute.mjs").prints(in_a).compiled(0);
    b.run("climbing.mjs").prints(beside.to_str().unwrap()).compiled(0);
}
