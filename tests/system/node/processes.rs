//! The process is Node's own, and the workers and children below it are cached too.

use std::{io::Write, process::Stdio};

use preheat_tests::Paused;

use super::{
    either::Either,
    support::{ALL, FULL, Project},
};
use crate::support::eventually;

const JOB: (&str, &str) = ("job.mjs", "import './ballast/index.mjs'; console.log('job');");

#[test]
fn the_pid_the_arguments_and_the_input_are_nodes() {
    let main = "console.log(process.pid, process.argv.slice(2), process.argv0, require('fs').readFileSync(0, 'utf8'));";
    for p in Project::on(ALL, &[("main.js", main)]) {
        let mut command = p.command(&["node", "--", "main.js", "--version", "--", "", "two words"]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(b"typed").unwrap();
        let expected =
            format!("{} [ '--version', '--', '', 'two words' ] node typed\n", child.id());
        assert_eq!(String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap(), expected);
        p.cached("main.js").hit();
    }
}

#[test]
fn every_ending_keeps_its_status() {
    let main = "process.on('exit', (code) => console.log(require('./last'), code));
                const endings = {
                  code: () => { process.exitCode = 3; },
                  exit: () => process.exit(4),
                  reject: () => Promise.reject(new Error('no')),
                  late: () => process.on('exit', () => { process.exitCode = 6; }),
                  deaf: () => process.removeAllListeners('exit'),
                };
                const signal = () => { process.kill(process.pid, process.argv[2]); setTimeout(() => {}, 60_000); };
                (endings[process.argv[2]] ?? signal)();";
    for p in Project::on(ALL, &[("main.js", main), ("last.js", "module.exports = 'last';")]) {
        p.cached("main.js code");
        for (ending, status) in [("code", 3), ("exit", 4), ("reject", 1), ("late", 6)] {
            let run = p.once(&format!("main.js {ending}"));
            assert_eq!(run.hit().status, Some(status));
        }
        for (ending, status) in [("deaf", 0), ("SIGINT", -2), ("SIGTERM", -15)] {
            assert_eq!(p.once(&format!("main.js {ending}")).status, Some(status));
        }
    }
}

#[test]
fn a_program_that_handles_a_signal_gets_it() {
    let main = "const stay = setTimeout(() => {}, 60_000);
                process.on('SIGTERM', () => { console.log(require('./bye')); clearTimeout(stay); });
                process.kill(process.pid, 'SIGTERM');";
    for p in Project::on(ALL, &[("main.js", main), ("bye.js", "module.exports = 'bye';")]) {
        p.warm("main.js").prints("bye");
    }
}

#[test]
fn starts_without_an_entry_file_are_nodes() {
    for p in Project::on(
        ALL,
        &[("a.js", "module.exports = 'a';"), ("index.js", "console.log('index');")],
    ) {
        p.twice("-p require('./a')").prints("a");
        p.once("--input-type=module -e console.log((await(import('./a.js'))).default)").prints("a");
        p.warm(".").prints("index");
        p.once("--check index.js").prints("");
        p.once("-").prints("");
        assert!(p.once("--version").stdout.starts_with(&format!("v{}.", p.major)));
        assert_eq!(p.once("--no-such-option").status, Some(9));
        p.once("absent.js").fails_with(&["Cannot find module"]);
    }
}

#[test]
fn the_users_node_options_apply_here_and_in_children() {
    let files = [
        (
            "main.js",
            "console.log(global.preloads); if (!process.send) require('child_process').fork(__filename);",
        ),
        ("pre load.js", "global.preloads = (global.preloads ?? 0) + 1;"),
        ("options.env", "NODE_OPTIONS='--require \"./pre load.js\"'"),
    ];
    for p in Project::on(ALL, &files) {
        assert!(
            p.warm("NODE_OPTIONS=--require%20\"./pre%20load.js\" main.js")
                .prints("1\n1")
                .count("cached")
                >= 2
        );
        p.twice("--env-file=options.env main.js").prints("1\n1");
        p.twice("NODE_OPTIONS=--no-warnings --env-file options.env main.js")
            .prints("undefined\nundefined");
    }
}

#[test]
fn workers_forks_and_spawned_nodes_are_warm() {
    let main =
        "import threads from 'node:worker_threads'; import children from 'node:child_process';
                new threads.Worker('./job.mjs').on('exit', () => {
                  children.execSync('node job.mjs', { stdio: 'inherit' });
                  children.fork('job.mjs');
                });";
    for p in Either::each(&[("main.mjs", main), JOB]) {
        let run = p.warm("main.mjs");
        assert_eq!(run.prints("job\njob\njob").count("cached"), 1 + 3 * 22);
        assert_eq!(run.report["lines"].as_array().unwrap().len(), 4, "{}", run.report);
    }
}

#[test]
fn one_file_may_be_the_entry_and_its_own_workers() {
    let main = "import './ballast/index.mjs'; import threads from 'node:worker_threads';
                if (threads.isMainThread) for (const n of [1, 2, 3]) new threads.Worker(import.meta.filename);
                else console.log((await import('./task.mjs')).default);";
    for p in Either::each(&[("main.mjs", main), ("task.mjs", "export default 'task';")]) {
        assert_eq!(p.warm("main.mjs").prints("task\ntask\ntask").count("cached"), 22 + 3 * 23);
    }
}

#[test]
fn a_worker_resolves_with_its_own_conditions() {
    let files = [
        (
            "main.mjs",
            "import threads from 'node:worker_threads';
             new threads.Worker('./user.mjs', { execArgv: process.argv.slice(2) });",
        ),
        ("user.mjs", "import './ballast/index.mjs'; import '#which';"),
        (
            "package.json",
            r##"{ "imports": { "#which": { "mine": "./mine.mjs", "default": "./usual.mjs" } } }"##,
        ),
        ("mine.mjs", "console.log('mine');"),
        ("usual.mjs", "console.log('usual');"),
    ];
    for p in Either::each(&files) {
        p.warm("main.mjs").prints("usual");
        p.warm("main.mjs --conditions=mine").prints("mine");
    }
}

#[test]
fn workers_that_are_terminated_or_evaluated_leave_the_process_whole() {
    let main = "const { Worker } = require('worker_threads');
                new Worker(`require('./spin.js')`, { eval: true }).on('message', function () { this.terminate(); });
                new Worker('./spin.js', { env: {} }).on('message', function () { this.terminate(); });
                new Worker('./spin.js').on('message', () => setTimeout(process.exit, 100, 7));";
    let spin = "require('worker_threads').parentPort.postMessage(0); setTimeout(() => {}, 60_000);";
    for p in Project::on(ALL, &[("main.js", main), ("spin.js", spin)]) {
        let run = p.twice("main.js");
        assert!(run.status == Some(7) && run.count("cached") > 0, "{}", run.report);
    }
}

#[test]
fn a_service_that_is_killed_is_warm_the_next_time() {
    let main = format!("import './job.mjs'; if (process.argv[2]) {{ {} }}", Paused::SCRIPT);
    for p in Either::each(&[("main.mjs", &main), JOB]) {
        let mut command = p.cached_command(&p.spell("PREHEAT_SYNC= main.mjs stay"));
        let service = Paused::start(&mut command).unwrap();
        eventually(|| p.stored("/payloads/").len() >= 23 && !p.stored("/record").is_empty());
        drop(service);
        p.once("main.mjs").prints("job").hit();
    }
}

#[test]
fn a_warm_service_saves_the_new_stamps_of_touched_files_while_it_runs() {
    let main = format!("import './job.mjs'; if (process.argv[2]) {{ {} }}", Paused::SCRIPT);
    for p in Either::each(&[("main.mjs", &main), JOB]) {
        p.warm("main.mjs");
        let record = || fs_err::read(&p.stored("/record")[0]).unwrap();
        let before = record();
        p.write(JOB.0, JOB.1);
        // A file that has only just changed gets no stamp.
        std::thread::sleep(std::time::Duration::from_millis(50));
        let mut command = p.cached_command(&p.spell("PREHEAT_SYNC= main.mjs stay"));
        let _service = Paused::start(&mut command).unwrap();
        eventually(|| record() != before);
    }
}

#[test]
fn pool_workers_that_flush_and_are_then_killed_are_warm_the_next_time() {
    let files = [
        (
            "main.cjs",
            "const child = require('child_process').fork('worker.mjs', process.argv.slice(2));
             child.on('message', () => child.kill('SIGKILL'));
             child.on('exit', () => {
               const { Worker } = require('worker_threads');
               new Worker('./thread.mjs', { argv: process.argv.slice(2) }).on('message', function () { this.terminate(); });
             });",
        ),
        ("worker.mjs", "import './ballast/index.mjs'; import done from './done.cjs'; done((m) => process.send(m));"),
        (
            "thread.mjs",
            "import { parentPort } from 'node:worker_threads'; import './own.mjs'; import done from './done.cjs';
             done((m) => parentPort.postMessage(m));",
        ),
        ("own.mjs", "export default 'thread';"),
        (
            "done.cjs",
            "module.exports = (send) => {
               if (!process.argv[2]) return;
               require('module').flushCompileCache(); send('done'); setTimeout(() => {}, 60_000);
             };",
        ),
    ];
    for p in Project::on(FULL, &files) {
        p.cached("main.cjs killed").prints("");
        assert_eq!(p.once("main.cjs").prints("").hit().count("cached"), 1 + 23 + 3);
    }
}

#[test]
fn a_short_program_is_warm_soon_after_without_sync() {
    for p in Either::each(&[JOB]) {
        p.cached("PREHEAT_SYNC= job.mjs").prints("job");
        eventually(|| !p.stored("/record").is_empty());
        p.cached("PREHEAT_SYNC= job.mjs").prints("job").hit();
    }
}

#[test]
fn many_cold_starts_at_once_all_run_and_leave_a_warm_store() {
    for p in Either::each(&[JOB]) {
        std::thread::scope(|scope| {
            for _ in 0..6 {
                scope.spawn(|| _ = p.cached("job.mjs").prints("job"));
            }
        });
        p.cached("job.mjs").prints("job").hit();
    }
}

#[test]
fn a_program_that_changes_folder_keeps_its_relative_store() {
    let main = "import './ballast/index.mjs'; process.chdir('ballast');
                console.log((await import('./late.mjs')).default);";
    for p in Either::each(&[("main.mjs", main), ("late.mjs", "export default 'late';")]) {
        p.warm("PREHEAT_DIR=my%20\"store\" main.mjs").prints("late");
        assert!(!p.root.join("ballast/my \"store\"").exists());
    }
}

#[test]
fn children_inherit_no_descriptor_of_the_caches() {
    let main =
        "console.log(require('child_process').execSync('ls /proc/self/fd', { encoding: 'utf8' }));";
    for p in Project::on(ALL, &[("main.js", main)]) {
        assert!(p.warm("main.js").stdout.starts_with("0\n1\n2\n"));
    }
}

#[test]
fn the_exit_listeners_are_the_programs_alone() {
    let main = "process.removeAllListeners('exit');
                for (let n = 0; n < 10; n++) process.on('exit', () => {});
                console.log(process.listenerCount('exit'));";
    let counted = "console.log(process.listeners('exit').map((listener) => listener.name));";
    for p in Project::on(ALL, &[("main.cjs", main), ("counted.cjs", counted)]) {
        p.warm("main.cjs").prints("10");
        p.warm("counted.cjs");
    }
}
