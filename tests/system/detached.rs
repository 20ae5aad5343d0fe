//! What a start leaves behind: a publisher that gets in nobody's way, and one copy of the addon.

use std::net::TcpListener;

use crate::{
    node::support::Project,
    support::{PREHEAT, Server},
};

#[test]
fn a_publisher_holds_no_lock_of_its_caller() {
    for verb in ["node", "run"] {
        let p = Project::new(24, &[("package-lock.json", "{}"), ("main.js", "console.log(1);")]);
        p.preheat(&[verb, "main.js"]).prints("1");
        let silent = TcpListener::bind("127.0.0.1:0").unwrap();
        let p = p.with("PREHEAT_SERVER", silent.local_addr().unwrap().to_string());
        let p = p.with("PREHEAT_SYNC", "0").with("PREHEAT_TIMEOUT_MS", "2000");
        let script = format!("(flock 200; {PREHEAT} {verb} main.js) 200>lock; flock -n lock true");
        p.finish(p.program("bash").args(["-c", &script])).prints("1").hit();
    }
}

#[test]
#[ignore = "needs a namespace of processes"]
fn a_node_that_is_the_first_process_is_left_no_zombies_and_all_is_published() {
    let main = "const fs = require('fs');
                require('child_process').execFileSync(process.execPath, ['job.js']);
                console.log(fs.readdirSync('/proc').filter(Number));";
    let server = Server::start();
    let files = [("package-lock.json", "{}"), ("main.js", main), ("job.js", "exports.n = 1;")];
    let p = Project::new(24, &files).with("PREHEAT_SERVER", &server.url).with("PREHEAT_SYNC", "0");
    let command = ["--pid", "--fork", "--mount-proc", PREHEAT, "node", "main.js"];
    p.finish(p.program("unshare").args(command)).prints("[ '1' ]");
    assert_eq!(p.another().cached("PREHEAT_SYNC=1 main.js").hit().count("cached"), 2);
}

#[test]
fn one_build_has_one_addon_wherever_it_is_run_from() {
    let p = Project::new(24, &[("main.js", "console.log(1);")]);
    for folder in ["a", "b"] {
        p.write(&format!("{folder}/.keep"), "");
        let copy = p.root.join(folder).join("preheat");
        assert!(p.program("cp").arg(PREHEAT).arg(&copy).status().unwrap().success());
        p.finish(p.program(copy.to_str().unwrap()).args(["node", "main.js"])).prints("1");
    }
    p.cached("main.js").hit();
    assert_eq!(p.stored("preheat.node").len(), 1);
}
