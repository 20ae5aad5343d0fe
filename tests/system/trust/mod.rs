//! Settings, tokens, TLS and signatures, through the real command and on both engines.

mod project_keys;
mod secrets;
mod settings;
mod signatures;

use preheat_tests::Serving;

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

/// Requires the tokens of `tokens.toml` in the machine's folder.
fn serve_with_tokens(host: &Machine) -> Serving {
    host.write("tokens.toml", "");
    let flags = ["serve", "--listen=127.0.0.1:0", "--data=data", "--tokens=tokens.toml"];
    Serving::start(&mut host.command(&flags))
}
