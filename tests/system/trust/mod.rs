//! Settings, tokens, TLS and signatures, through the real command and on both engines.

mod secrets;
mod settings;
mod signatures;

use std::{
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
};

use crate::{
    node::support::Project,
    support::{Machine, Run},
};

const FILES: &[(&str, &str)] = &[
    ("main.cjs", "console.log(require('./word.cjs'));"),
    ("other.cjs", "console.log(require('./word.cjs')); // Another program, with the same module."),
    ("word.cjs", "module.exports = 'genuine';"),
];

/// The commands that start a program on each engine.
const ENGINES: [&str; 2] = ["run", "node"];

fn project() -> Project {
    Project::new(24, FILES)
}

fn start(project: &Project, engine: &str, entry: &str) -> Run {
    project.preheat(&[engine, entry])
}

/// What a command that has to succeed prints.
#[track_caller]
fn output(machine: &Machine, line: &str) -> String {
    let run = machine.preheat(&line.split(' ').collect::<Vec<_>>());
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    run.stdout.trim_end().into()
}

/// A `preheat serve` with any settings, which is killed when this is dropped.
struct Serving {
    url: String,
    process: Child,
}

impl Serving {
    fn start(command: &mut Command) -> Self {
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(process.stderr.take().unwrap()).lines();
        let line = lines.next().unwrap().unwrap();
        std::thread::spawn(move || lines.for_each(drop));
        let url = line.strip_prefix("preheat: listening on ").expect(&line).into();
        Self { url, process }
    }

    /// Requires the tokens of `tokens.toml` in the machine's folder.
    fn with_tokens(host: &Machine) -> Self {
        host.write("tokens.toml", "");
        let flags = ["serve", "--listen=127.0.0.1:0", "--data=data", "--tokens=tokens.toml"];
        Self::start(&mut host.command(&flags))
    }
}

impl Drop for Serving {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
