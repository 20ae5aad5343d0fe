//! Under `PREHEAT_SYNC`, a service saves before a signal ends it, and ends as it would have.

use std::{
    io::{BufRead, BufReader},
    os::unix::process::ExitStatusExt,
    process::Stdio,
};

use rustix::process::{Pid, Signal, kill_process};

use super::support::{ALL, Project};

const SERVICE: &[(&str, &str)] = &[
    (
        "main.js",
        "require('./part.js');
         const stay = () => setInterval(() => {}, 1000);
         const ways = {
           idle: stay,
           busy: () => { console.log('ready'); for (;;); },
           blocked: () => require('child_process').execSync('echo ready; cat', { stdio: 'inherit' }),
           again: () => {
             process.once('SIGTERM', () => { process.kill(process.pid, 'SIGTERM'); console.log('too late'); });
             stay();
           },
         };
         ways[process.argv[2]]?.();
         console.log('ready');",
    ),
    ("part.js", "exports.part = () => 1;"),
];

#[track_caller]
fn end(p: &Project, way: &str, signal: Signal) {
    let mut command = p.cached_command(&format!("main.js {way}"));
    let mut service = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let (input, output) = (service.stdin.take(), service.stdout.take().unwrap());
    let mut lines = BufReader::new(output).lines().map(Result::unwrap);
    assert_eq!(lines.next().unwrap(), "ready");
    kill_process(Pid::from_child(&service), signal).unwrap();
    assert_eq!(service.wait().unwrap().signal(), Some(signal.as_raw()));
    drop(input);
    assert_eq!(lines.next(), None);
}

#[test]
fn a_service_that_is_ended_at_once_is_warm_the_next_time() {
    let ways = [
        ("idle", Signal::TERM),
        ("busy", Signal::INT),
        ("idle", Signal::HUP),
        ("again", Signal::TERM),
    ];
    for (way, signal) in ways {
        for p in Project::on(ALL, SERVICE) {
            end(&p, way, signal);
            assert_eq!(p.once("main.js").hit().count("in_place"), 2);
        }
    }
}

#[test]
fn a_service_that_is_blocked_still_ends() {
    end(&Project::new(24, SERVICE), "blocked", Signal::TERM);
}
