//! The `preheat` command. It is a library so that the whole-system tests can build it too.

mod commands;
mod program;

use std::process::ExitCode;

use clap::Parser;

use crate::commands::{build, publish, run, serve};

#[derive(Parser)]
#[command(name = "preheat", version, about)]
enum Command {
    Run(run::Args),
    Build(build::Args),
    Serve(serve::Args),
    #[command(name = publish::NAME, hide = true)]
    Publish(publish::Args),
}

/// Runs the command that this process's arguments name.
pub fn main() -> ExitCode {
    let status = match Command::parse() {
        Command::Run(args) => run::run(args),
        Command::Build(args) => build::run(args),
        Command::Serve(args) => serve::run(args),
        Command::Publish(args) => publish::run(args),
    };
    status.unwrap_or_else(|error| {
        program::complain(format_args!("{error:#}"));
        ExitCode::FAILURE
    })
}
