//! A service reports its start while it runs.

use std::{
    io::Write,
    process::{Child, Stdio},
};

use serde_json::Value;

use super::{json, output, run};
use crate::{node::support::Project, support::eventually};

/// It loads each file that its input names, and ends with that input.
const SERVICE: &[(&str, &str)] = &[
    ("main.js", "require('./part.js'); process.stdin.on('data', (name) => require(`./${name}`));"),
    ("part.js", "exports.part = 1;"),
    ("late.js", "exports.late = 1;"),
];

fn lines(p: &Project) -> Vec<Value> {
    let text = std::fs::read_to_string(p.root.join("report")).unwrap_or_default();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// Gives the service once it has reported, and that report.
fn start(p: &Project, words: &str) -> (Child, Value) {
    p.write("report", "");
    let mut command = p.command(&Vec::from_iter(words.split(' ')));
    command.env("PREHEAT_REPORT", "report").stdin(Stdio::piped()).stderr(Stdio::piped());
    let service = command.spawn().unwrap();
    eventually(|| !lines(p).is_empty());
    (service, lines(p).remove(0))
}

fn service() -> Project {
    Project::new(24, SERVICE).with("PREHEAT_SYNC", "0")
}

#[test]
#[ignore = "waits for starts to be over"]
fn a_service_that_is_killed_has_reported_its_start_and_its_misses() {
    let p = service();
    let killed = |p: &Project| {
        let (mut service, report) = start(p, "node main.js");
        service.kill().and_then(|()| service.wait()).unwrap();
        assert_eq!(lines(p).len(), 1);
        (report["compiled"].as_u64().unwrap(), report["misses"][0]["reason"].clone())
    };
    assert_eq!(killed(&p), (2, "no_image".into()));
    assert!(output(&p, "why").starts_with("1 of the last 1 start missed the cache."));
    run(&p, "node main.js");
    assert_eq!(killed(&p), (0, Value::Null));

    p.write("part.js", "exports.part = 2;");
    let p = p.with("PREHEAT_READ_ONLY", "1");
    assert_eq!(killed(&p), (1, "changed".into()));
    let p = p.with("PREHEAT_READ_ONLY", "0");
    assert_eq!(killed(&p), (1, "changed".into()));
    assert!(output(&p, "why --last 1").ends_with("A file has changed\n  main.js: part.js"));
    let stats = json(&p, "stats");
    assert_eq!([&stats["starts"], &stats["warm_starts"]], [4, 2]);
}

#[test]
#[ignore = "waits for starts to be over"]
fn what_follows_the_start_is_added_to_it() {
    let p = service();
    run(&p, "node main.js");
    let (idle, _) = start(&p, "node main.js");
    assert!(idle.wait_with_output().unwrap().status.success());
    assert_eq!(lines(&p).len(), 1);

    let (mut service, first) = start(&p, "node main.js");
    service.stdin.take().unwrap().write_all(b"late.js").unwrap();
    assert!(service.wait().unwrap().success());
    let [_, last] = &lines(&p)[..] else { panic!("{:?}", lines(&p)) };
    assert!(first["continued"].is_null() && last["continued"] == true, "{last}");
    assert!(first["start_id"].is_string() && first["start_id"] == last["start_id"]);
    assert_eq!(
        [&first["cached"], &last["cached"], &last["compiled"], &last["linked"]],
        [2, 0, 1, 1]
    );
    let stats = json(&p, "stats");
    assert_eq!([&stats["starts"], &stats["warm_starts"], &stats["modules"]], [3, 1, 7]);
    assert!(output(&p, "why --last 1").ends_with("for the first time\n  main.js: late.js"));
}

#[test]
#[ignore = "waits for starts to be over"]
fn a_summary_counts_a_start_with_two_lines_once() {
    let p = service();
    let main = "const timer = setInterval(() => {
          if (!require('fs').statSync(process.env.PREHEAT_REPORT).size) return;
          clearInterval(timer);
          require('./late.js');
        }, 20);";
    p.write("main.js", main);
    let table = run(&p, "exec --summary -- node main.js").stderr;
    let row = Vec::from_iter(table.lines().nth(1).unwrap().split_whitespace().take(5));
    assert_eq!(row, ["main.js", "1", "2", "0", "2"]);
}

#[test]
fn waiting_to_report_keeps_no_process_alive() {
    let main = "console.log(process.getActiveResourcesInfo().includes('Timeout'));";
    let p = Project::new(24, &[("main.js", main)]);
    p.warm("main.js").prints("false");
}
