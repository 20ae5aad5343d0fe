//! `preheat train`.

use std::{
    collections::HashMap,
    os::unix::process::{CommandExt, ExitStatusExt},
    path::Path,
    process::Stdio,
};

use preheat_tests::Serving;
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::{output, project, run};
use crate::{
    node::support::{ALL, FULL, Project, chosen},
    support::{PREHEAT, Run, eventually},
};

/// The options under which V8 lists the functions that it compiles.
pub const LOGGING: &str = "--log-function-events --no-logfile-per-isolate --logfile=v8.log";

/// Each function in the log in `folder` that V8 has compiled, after its script's name.
pub fn compiled_functions(folder: &Path) -> Vec<String> {
    let log = fs_err::read(folder.join("v8.log")).unwrap();
    let (log, mut scripts) = (String::from_utf8_lossy(&log), HashMap::new());
    let compiled = log.lines().filter_map(|line| match Vec::from_iter(line.split(','))[..] {
        ["script-details", id, name, ..] => scripts.insert(id, name).and(None),
        ["function", "interpreter", id, .., name] => Some(format!("{} {name}", scripts.get(id)?)),
        _ => None,
    });
    compiled.collect()
}

/// Its function is first called when the file `asked` appears, in each of the ways to run it.
const PART: &str = "
    const fs = require('fs'), way = require('path').basename(require.main.filename, '.js');
    function answerFirstRequest() { fs.writeFileSync(`${way}.answered`, `${process.pid}`); }
    exports.isAsked = () => fs.existsSync('asked') && !answerFirstRequest();
    exports.serve = (then = () => {}) => {
      fs.writeFileSync(`${way}.up`, '');
      const timer = setInterval(() => exports.isAsked() && (clearInterval(timer), then()), 10);
      setTimeout(() => {}, 60_000);
    };";

/// Each way has a copy of [`PART`] with a text of its own, so that no other can train it.
fn service(major: u32, main: &str, ways: &[(&str, &str)]) -> Project {
    let p = Project::new(major, &[("main.js", main)]).with("PREHEAT_SYNC", "0");
    for (way, text) in ways {
        p.write(&format!("{way}-part.js"), format!("{PART} // {way}"));
        let once = "if (process.argv[2] === 'once') return part.isAsked();";
        p.write(
            &format!("{way}.js"),
            format!("const part = require('./{way}-part.js'); {once} {text}"),
        );
    }
    p
}

/// Asks once all of `ways` have been up for `seconds`, and succeeds when they have answered.
fn probe(ways: &[(&str, &str)], seconds: f32) -> String {
    let all = |end| String::from_iter(ways.iter().map(|(way, _)| format!(" {way}.{end}")));
    format!(
        "ls {} && {{ test -e asked || sleep {seconds}; touch asked; ls {}; }}",
        all("up"),
        all("answered")
    )
}

fn train(p: &Project, options: &[&str], command: &str) -> Run {
    let words = [&["train"], options, &["--", "sh", "-c", command]].concat();
    p.finish(&mut p.command(&words))
}

#[track_caller]
fn is_trained(p: &Project, way: &str) {
    let start = p.cached(&format!("{LOGGING} {way}.js once"));
    assert!(start.prints("").hit().count("in_place") == 2, "{}", start.report);
    let mut compiled = compiled_functions(&p.root);
    compiled.retain(|function| function.contains("answerFirstRequest"));
    assert!(compiled.is_empty(), "{compiled:?}");
}

fn is_running(p: &Project, file_with_pid: &str) -> bool {
    let pid = fs_err::read_to_string(p.root.join(file_with_pid)).unwrap();
    let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
    stat.is_ok_and(|stat| !stat.contains(") Z "))
}

#[test]
#[ignore = "waits for the loader's first save, and for processes that do not want to end"]
fn every_kind_of_process_saves_what_the_probe_first_called_and_is_stopped() {
    let main = "const { fork, spawn } = require('child_process'), { Worker } = require('worker_threads');
        const cluster = require('cluster'), start = (file) => [process.execPath, [...process.execArgv, file]];
        cluster.setupPrimary({ exec: 'clustered.js' });
        cluster.fork();
        cluster.on('exit', () => cluster.fork());
        ['forked.js', 'stubborn.js', 'abrupt.js', 'busy.js'].forEach((file) => fork(file));
        ['./threaded.js', './waiting.js'].forEach((file) => new Worker(file));
        const brief = new Worker('./terminated.js').on('message', () => brief.terminate());
        const [node, args] = start('daemon.js');
        spawn('sh', ['-c', '\"$@\" &', 'sh', node, ...args], { detached: true, stdio: 'ignore' });
        spawn(...start('blocked.js'));";
    let ways = [
        ("clustered", "part.serve();"),
        ("forked", "part.serve();"),
        ("threaded", "part.serve();"),
        ("daemon", "part.serve();"),
        ("stubborn", "process.on('SIGTERM', () => {}); part.serve();"),
        (
            "abrupt",
            "process.on('SIGTERM', () => process.kill(process.pid, 'SIGKILL')); part.serve();",
        ),
        (
            "busy",
            "part.serve(() => { for (const end = Date.now() + 60_000; Date.now() < end; ); });",
        ),
        (
            "waiting",
            "part.serve(() => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0));",
        ),
        ("terminated", "part.serve(() => require('worker_threads').parentPort.postMessage(0));"),
        ("blocked", "part.serve(() => require('child_process').spawnSync('sleep', ['60']));"),
    ];
    for &major in chosen(FULL) {
        let p = service(major, main, &ways);
        let trained =
            train(&p, &["--probe", &probe(&ways, 1.5)], &format!("node {LOGGING} main.js"));
        assert_eq!((trained.status, &*trained.stderr), (Some(0), ""));
        assert_eq!(trained.stdout.lines().count(), ways.len() + 1, "{}", trained.stdout);
        for (way, _) in ways {
            assert!(!is_running(&p, &format!("{way}.answered")), "{way}");
            assert!(trained.stdout.contains(&format!("saved {way}.js on Node {major}.")));
            is_trained(&p, way);
        }
    }
}

#[test]
#[ignore = "starts many processes"]
fn of_a_clusters_workers_the_one_that_answered_counts() {
    let cluster = "const cluster = require('cluster');
        if (cluster.isPrimary) for (let n = 0; n < 4; n++) cluster.fork();
        else if (cluster.worker.id === 1) part.serve();";
    let ways = [("cluster", cluster)];
    for seconds in [0.0, 1.5] {
        let p = service(24, "", &ways);
        p.write(
            "cluster-part.js",
            PART.replace(
                "{ fs.write",
                &format!("{{ {} fs.write", "fs.existsSync('a');".repeat(200)),
            ),
        );
        let trained =
            train(&p, &["--probe", &probe(&ways, seconds)], &format!("node {LOGGING} cluster.js"));
        assert_eq!((trained.status, &*trained.stderr), (Some(0), ""));
        is_trained(&p, "cluster");
    }
}

#[test]
#[ignore = "trains twice"]
fn a_program_that_is_warm_already_gains_what_the_probe_calls() {
    let ways = [("plain", "part.serve();")];
    let p = service(24, "", &ways);
    train(&p, &[], &format!("node {LOGGING} plain.js once"));
    p.write("asked", "");
    run(&p, &format!("node {LOGGING} plain.js once")).prints("").is_warm();
    assert!(compiled_functions(&p.root).iter().any(|it| it.ends_with(" answerFirstRequest")));
    ["asked", "plain.answered"].iter().for_each(|file| p.remove(file));
    train(&p, &["--probe", &probe(&ways, 0.0)], &format!("node {LOGGING} plain.js"));
    is_trained(&p, "plain");
}

#[test]
#[ignore = "starts many processes"]
fn without_a_probe_it_waits_for_the_end_and_workers_save_before_an_exit() {
    let main = "new (require('worker_threads').Worker)('./threaded.js').on('message', () => process.exit());";
    let ways =
        [("threaded", "part.serve(() => require('worker_threads').parentPort.postMessage(0));")];
    for &major in chosen(ALL) {
        let p = service(major, main, &ways);
        let command = format!("(sleep 1; touch asked) & node {LOGGING} main.js");
        let trained = train(&p, &[], &command);
        assert_eq!((trained.status, &*trained.stderr), (Some(0), ""));
        match FULL.contains(&major) {
            true => is_trained(&p, "threaded"),
            false => _ = p.cached(&format!("{LOGGING} threaded.js once")).hit(),
        }
    }
}

#[test]
fn it_prints_what_it_saved_and_leaves_out_the_probe() {
    let p = project();
    p.write("probe.cjs", "require('fs').statSync('up');");
    let printed =
        train(&p, &["--probe", "node probe.cjs"], "node main.mjs && touch up && sleep 60");
    let (version, _) = printed.stdout.rsplit_once("Node ").unwrap().1.split_once(':').unwrap();
    printed.prints(&format!("first 3\nsaved main.mjs on Node {version}: 3 modules"));
    assert_eq!(p.stored(".image").len(), 1);
    run(&p, "node main.mjs").prints("first 3").is_warm();
}

#[test]
fn each_failure_names_its_cause() {
    let p = project();
    let never = ["--probe", "echo refused; exit 7"];
    train(&p, &never, "exit 4").fails_with(&["ended, with exit status: 4, before the probe"]);
    train(&p, &never, "true").fails_with(&["ended, with exit status: 0, before the probe"]);
    train(&p, &[], "exit 4").fails_with(&["the command failed, with exit status: 4"]);
    train(&p, &[], "true").fails_with(&["nothing was saved: no Node process"]);
    train(&p, &["--probe", "true"], "sleep 60").fails_with(&["nothing was saved: no Node process"]);
    train(&p, &[], "node --no-addons main.mjs; NODE_DISABLE_COMPILE_CACHE=1 node main.mjs")
        .fails_with(&["nothing was saved: ", "(stepped_aside)"]);
    train(&p, &["--tag", "v1"], "touch ran").fails_with(&["no server is set"]);
    assert_eq!(run(&p, "train -- absent").status, Some(127));
    for (variable, cause) in
        [("PREHEAT_READ_ONLY", "unset PREHEAT_READ"), ("PREHEAT_DISABLE", "is off")]
    {
        train(&p.another().with(variable, "1"), &[], "touch ran").fails_with(&[cause]);
    }
    assert!(!p.root.join("ran").exists());
}

#[test]
#[ignore = "waits for time limits"]
fn the_time_limit_stops_the_command_and_the_probe() {
    let (p, command) = (project(), "echo $$ > command; exec sleep 60");
    for (options, cause) in [
        (&["--probe", "echo refused; exit 7"][..], "ended with exit status: 7\n  refused"),
        (&["--probe", "echo $$ > probe; exec sleep 60"], "its first try has not ended"),
        (&[], "the command did not end"),
    ] {
        train(&p, &[options, &["--timeout", "1"]].concat(), command)
            .fails_with(&["within 1 second (--timeout)", cause]);
        assert!(!is_running(&p, "command"));
    }
    assert!(!is_running(&p, "probe"));
}

#[test]
fn an_interrupt_stops_all_that_is_below_the_command() {
    let to_group = kill_process_group as fn(_, _) -> _;
    for (send, signal, name) in
        [(to_group, Signal::INT, "SIGINT"), (kill_process, Signal::TERM, "SIGTERM")]
    {
        let p = project();
        let command = "setsid sh -c 'echo $$ > pid; mv pid daemon; exec sleep 60' & sleep 60";
        let mut train = p.command(&["train", "--probe", "false", "--", "sh", "-c", command]);
        let train = train.process_group(0).stderr(Stdio::piped()).spawn().unwrap();
        eventually(|| p.root.join("daemon").exists());
        send(Pid::from_child(&train), signal).unwrap();
        let ended = train.wait_with_output().unwrap();
        assert_eq!(ended.status.signal(), Some(signal.as_raw()));
        let message = format!("preheat: {name} stopped the training, so it is not complete\n");
        assert!(String::from_utf8(ended.stderr).unwrap().ends_with(&message));
        assert!(!is_running(&p, "daemon"));
    }
}

#[test]
fn what_the_shell_had_started_before_is_left_running() {
    let p = project();
    let script = "exec > /dev/null 2>&1
        sleep 60 & echo $! > child
        sh -c 'until test -e up; do sleep 0.02; done; sleep 60 & echo $! > pid; mv pid orphan' &
        exec \"$0\" train --probe 'test -e orphan' -- \
          sh -c '(sleep 60 & echo $! > own); node main.mjs; touch up; sleep 60'";
    assert!(p.program("sh").args(["-c", script, PREHEAT]).status().unwrap().success());
    let are_running = ["child", "orphan", "own"].map(|file| is_running(&p, file));
    p.program("sh").args(["-c", "kill $(cat child orphan)"]).status().unwrap();
    assert_eq!(are_running, [true, true, false]);
}

#[test]
fn the_tag_is_pushed_with_secrets_that_neither_the_command_nor_the_probe_has() {
    let host = project();
    let token = output(&host, "token create ci --tokens tokens.toml --write default");
    let key = output(&host, "keygen key");
    let secret = fs_err::read_to_string(host.root.join("key")).unwrap();
    let serve = ["serve", "--listen=127.0.0.1:0", "--data=data", "--tokens=tokens.toml"];
    let server = Serving::start(&mut host.command(&serve));
    let p = project().with("PREHEAT_SERVER", &server.url).with("PREHEAT_TOKEN", &token);
    let p = p.with("PREHEAT_TRUSTED_KEYS", key);
    let reader = p.another();
    let p = p.with("PREHEAT_SIGNING_KEY", secret.trim());
    let options = ["--tag", "v1", "--probe", "env > probe; test -s command"];
    let trained = train(&p, &options, "node main.mjs; env > command; sleep 60");
    assert!(trained.stdout.ends_with("3 modules\nv1 names 1 program\n"), "{}", trained.stderr);
    for file in ["probe", "command"] {
        let seen = fs_err::read_to_string(p.root.join(file)).unwrap();
        assert!(
            seen.contains("PREHEAT_TOKEN=")
                && !seen.contains(&token)
                && !seen.contains(secret.trim())
        );
    }
    output(&reader, "warm v1 --require-hit-rate 100%");
    run(&reader, "node main.mjs").prints("first 3").is_warm();
}
