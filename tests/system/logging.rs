//! `PREHEAT_LOG` traces the client's decisions.

use crate::{
    node::support::Project,
    support::{Server, small_program},
};

#[track_caller]
fn has_in_order(log: &str, parts: &[&str]) {
    let mut rest = log;
    for part in parts {
        rest = rest.split_once(part).unwrap_or_else(|| panic!("no {part:?} in turn:\n{log}")).1;
    }
    assert!(log.lines().all(|line| line.starts_with("preheat[")), "{log}");
}

#[test]
fn it_follows_a_cold_a_warm_and_a_fetched_start() {
    let server = Server::start();
    let a = small_program().with("PREHEAT_SERVER", &server.url).with("PREHEAT_LOG", "-");
    let cold =
        ["main.mjs", "miss (no_image)", "miss (not_on_server)", "saved a new image", "published"];
    has_in_order(&a.run("main.mjs").compiled(22).stderr, &cold);
    let warm = a.run("main.mjs");
    has_in_order(&warm.is_warm().stderr, &["origin is Local", "22 modules were cached"]);
    assert!(!warm.stderr.contains("miss"), "{}", warm.stderr);
    has_in_order(&a.another().run("main.mjs").compiled(0).stderr, &["origin is Fetched"]);
}

#[test]
fn a_process_tree_shares_one_file_and_the_output_stays_as_it_is() {
    let main = "require('child_process').fork('../child.js', { cwd: 'sub' });";
    let files = [("main.js", main), ("child.js", "console.log('child');"), ("sub/empty", "")];
    let p = Project::new(24, &files).with("PREHEAT_LOG", "log");
    p.warm("main.js").prints("child");
    let log = fs_err::read_to_string(p.root.join("log")).unwrap();
    has_in_order(&log, &["main.js", "child.js", "main.js", "origin is Local", "child.js"]);
}

#[test]
fn a_log_that_cannot_be_written_is_named_and_the_program_runs() {
    let run = small_program().with("PREHEAT_LOG", "absent/log").run("main.mjs");
    assert_eq!((&*run.stdout, run.status), ("20\n", Some(0)));
    assert!(
        run.stderr.contains("PREHEAT_LOG") && run.stderr.contains("absent/log"),
        "{}",
        run.stderr
    );
}
