//! `preheat exec`, and the npm package.

use std::process::Stdio;

use rustix::process::{Pid, Signal, kill_process};

use super::{
    either::Either,
    support::{FULL, Project},
};
use crate::support::{PREHEAT, Run, eventually};

const JOB: (&str, &str) = ("job.mjs", "import './ballast/index.mjs'; console.log('job');");

fn exec(p: &Project, arguments: &[&str]) -> Run {
    p.finish(p.command(&["exec"]).args(arguments))
}

#[test]
fn exec_caches_every_node_below_a_shell_and_keeps_its_status() {
    for p in Either::each(&[JOB]) {
        let script = p.spell("node job.mjs; cd ballast; yes | node ../job.mjs; exit 5");
        let plain = p.finish(p.program("sh").args(["-c", &script]));
        assert_eq!((&*plain.stdout, plain.status), ("job\njob\n", Some(5)));
        assert_eq!(
            exec(&p, &["--", "sh", "-c", &script]).ends_as(&plain).compiled(22).count("cached"),
            22
        );
    }
}

#[test]
fn the_summary_is_one_table_for_the_whole_tree_on_standard_error() {
    let files =
        [JOB, ("parent.cjs", "require('child_process').fork('job.mjs'); process.exitCode = 4;")];
    for p in Project::on(FULL, &files) {
        let rows = || {
            let mut command = p.command(&["exec", "--summary", "--", "node", "parent.cjs"]);
            let output = command.output().unwrap();
            assert_eq!((&*output.stdout, output.status.code()), (&b"job\n"[..], Some(4)));
            String::from_utf8(output.stderr).unwrap()
        };
        let (cold, warm) = (rows(), rows());
        let numbers = |table: &str, entry: &str| -> Vec<u64> {
            let row =
                table.lines().find(|row| row.contains(entry)).unwrap_or_else(|| panic!("{table}"));
            row.split_whitespace().filter_map(|cell| cell.parse().ok()).collect()
        };
        for (entry, modules) in [("job.mjs", 22), ("parent.cjs", 1)] {
            assert!(numbers(&cold, entry).starts_with(&[1, modules, 0, modules]), "{cold}");
            assert!(numbers(&warm, entry).starts_with(&[1, modules, modules, 0]), "{warm}");
        }
        assert_eq!(exec(&p, &["--summary", "--", "node", "parent.cjs"]).hit().count("cached"), 23);
    }
}

#[test]
fn exec_ends_as_its_command_does() {
    let p = Project::new(24, &[]);
    for options in [&["--"][..], &["--summary", "--"]] {
        let killed = exec(&p, &[options, &["sh", "-c", "kill -TERM $$"]].concat());
        assert!(matches!(killed.status, Some(-15 | 143)), "{:?}", killed.status);
        let absent = exec(&p, &[options, &["no-such-command"]].concat());
        assert!(
            absent.status != Some(0) && absent.stderr.contains("no-such-command"),
            "{}",
            absent.stderr
        );
    }
}

#[test]
fn a_warning_that_nobody_reads_does_not_stop_the_program() {
    let p = Project::new(24, &[]).with("PREHEAT_NAMESPACE", "bad name");
    assert!(p.cached("-p 1").stderr.contains("PREHEAT_NAMESPACE"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    p.finish(p.cached_command("-p 1").stderr(writer)).prints("1");
}

#[test]
fn a_missing_node_is_named() {
    let run = Project::new(24, &[]).cached("PATH=ballast main.js");
    assert!(run.status != Some(0) && run.stderr.contains("node"), "{}", run.stderr);
}

#[test]
fn the_package_works_as_a_flag_or_a_variable_and_counts_once_under_the_command() {
    for p in Either::each(&[JOB]) {
        assert_eq!(p.preheat(&["package", "node_modules/preheat"]).status, Some(0));
        p.plain("--require preheat/register job.mjs").prints("job").compiled(22);
        let nested = ["--", PREHEAT, "node", "--require", "preheat/register", &p.spell("job.mjs")];
        for run in [p.plain("NODE_OPTIONS=--require=preheat/register job.mjs"), exec(&p, &nested)] {
            assert_eq!(run.prints("job").count("cached"), 22, "{}", run.report);
        }
    }
}

#[test]
fn a_package_whose_addon_is_broken_or_missing_does_not_stop_the_program() {
    for p in Project::on(FULL, &[JOB]) {
        p.preheat(&["package", "node_modules/preheat"]);
        let files = walkdir::WalkDir::new(p.root.join("node_modules")).into_iter().flatten();
        let mut paths = files.map(|file| file.into_path());
        let addon = paths.find(|path| path.extension().is_some_and(|end| end == "node")).unwrap();
        fs_err::remove_file(&addon).unwrap();
        p.plain("--require preheat/register job.mjs").prints("job").missed("stepped_aside");
        fs_err::write(&addon, "not a library").unwrap();
        p.plain("--require preheat/register job.mjs").prints("job").missed("stepped_aside");
    }
}

#[test]
fn a_signal_for_exec_reaches_its_command() {
    let main = "process.on('SIGTERM', () => process.exit(9)); setTimeout(() => {}, 60_000);
                require('fs').writeFileSync('listening', '');";
    let p = Project::new(24, &[("main.js", main)]);
    for options in [&["exec", "--"][..], &["exec", "--summary", "--"]] {
        let mut command = p.command(&[options, &["node", "main.js"]].concat());
        let mut child = command.stderr(Stdio::null()).spawn().unwrap();
        eventually(|| fs_err::remove_file(p.root.join("listening")).is_ok());
        kill_process(Pid::from_child(&child), Signal::TERM).unwrap();
        assert_eq!(child.wait().unwrap().code(), Some(9), "{options:?}");
    }
}

#[test]
fn no_command_finds_the_token_in_the_environment_of_a_parent_that_stays() {
    let main = "try { fs = require('fs'); fs.writeFileSync('seen', fs.readFileSync(`/proc/${process.ppid}/environ`)) }
        catch (error) { fs.writeFileSync('seen', error.code) }";
    let p = Project::new(24, &[("main.cjs", main)]).with("PREHEAT_TOKEN", "secret");
    // Root may read any process, unless it has given up its capabilities.
    let unprivileged =
        if rustix::process::geteuid().is_root() { "setpriv --bounding-set -all" } else { "" };
    for line in ["exec --summary", "train", "compare --runs 1"] {
        let script = format!("exec {unprivileged} \"$0\" {line} -- node main.cjs");
        let run = p.finish(p.program("sh").args(["-c", &script, PREHEAT]));
        let seen = fs_err::read_to_string(p.root.join("seen")).unwrap();
        assert_eq!((run.status, &*seen), (Some(0), "EACCES"), "{line}: {}", run.stderr);
        p.remove("seen");
    }
}
