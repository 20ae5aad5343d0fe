//! The command line and the variables.

use crate::support::{Machine, small_program};

#[test]
fn a_program_gets_its_arguments_and_environment_and_sets_the_status() {
    let main = "console.log(process.argv[1] === import.meta.filename, process.argv.slice(2), process.env.GREETING);
                process.exitCode = 3;";
    let machine = Machine::new(&[("main.mjs", main)]).with("GREETING", "hello");
    let run = machine.preheat(&["run", "main.mjs", "--help", "-C", "--", "é"]);
    assert_eq!((&*run.stdout, run.status), ("true [ '--help', '-C', '--', 'é' ] hello\n", Some(3)));
}

#[test]
fn an_await_that_never_settles_ends_as_on_node() {
    let run = Machine::new(&[("main.mjs", "await new Promise(() => {});")]).every_way("main.mjs");
    assert_eq!(run.status, Some(13));
    assert!(run.stderr.contains("top-level await"));
}

#[test]
fn build_runs_nothing_and_makes_the_first_start_warm() {
    let machine = Machine::new(&[
        ("main.mjs", "console.log((await import('./later.cjs')).default);"),
        (
            "later.cjs",
            "try { require('optional'); } catch {} module.exports = require('./required.mjs').value;",
        ),
        ("required.mjs", "export { value } from './value.mjs';"),
        ("value.mjs", "export const value = 'ran';"),
    ]);
    machine.preheat(&["build", "main.mjs"]).prints("main.mjs: 4 modules, 4 of them compiled");
    machine.run("main.mjs").prints("ran").is_warm();
}

#[test]
fn build_fails_when_it_cannot_do_its_job() {
    let machine = Machine::new(&[("bad.mjs", "import './gone.mjs';"), ("fine.mjs", "")]);
    machine.preheat(&["build", "bad.mjs"]).fails_with(&["gone.mjs", "bad.mjs:1:8"]);
    let machine = machine.with("PREHEAT_DIR", "fine.mjs/store");
    machine
        .preheat(&["build", "fine.mjs"])
        .fails_with(&["cannot save the image", "fine.mjs/store"]);
    let machine = machine.with("PREHEAT_DISABLE", "1");
    machine.preheat(&["build", "fine.mjs"]).fails_with(&["the cache is off"]);
}

#[test]
fn disabling_neither_reads_nor_writes_the_store() {
    let machine = small_program();
    machine.uncached("main.mjs").prints("20").compiled(22).missed("disabled");
    assert!(!machine.store().exists());
    machine.run("main.mjs").compiled(22).missed("no_image");
    machine.uncached("main.mjs").compiled(22);
    machine.with("PREHEAT_DISABLE", "0").run("main.mjs").is_warm();
}

#[test]
fn a_mistyped_variable_is_named_and_the_program_still_runs() {
    let mistakes = [
        ("PREHEAT_SERVER", "ftp://127.0.0.1:1"),
        ("PREHEAT_NAMESPACE", "../main"),
        ("PREHEAT_TIMEOUT_MS", "soon"),
        ("PREHEAT_SYNC", "maybe"),
    ];
    for (variable, value) in mistakes {
        let run = small_program().with(variable, value).run("main.mjs");
        assert_eq!((&*run.stdout, run.status), ("20\n", Some(0)));
        assert!(run.stderr.starts_with(&format!("preheat: {variable}: ")), "{}", run.stderr);
    }
}

#[test]
fn each_process_appends_one_line_to_the_report() {
    let machine = small_program();
    let report = machine.root.join("report.jsonl");
    for _ in 0..2 {
        machine.command(&["run", "main.mjs"]).env("PREHEAT_REPORT", &report).output().unwrap();
    }
    let counts = |line: &str| {
        let line: serde_json::Value = serde_json::from_str(line).unwrap();
        ["modules", "cached", "compiled", "fetched_bytes", "pushed_bytes"]
            .map(|n| line[n].as_u64().unwrap())
    };
    let lines: Vec<_> = fs_err::read_to_string(report).unwrap().lines().map(counts).collect();
    assert_eq!(lines, [[22, 0, 22, 0, 0], [22, 22, 0, 0, 0]]);
}
