//! The `preheat` command.

mod commands;

use std::process::ExitCode;

use clap::Parser;

#[derive(Parser)]
#[command(name = "preheat", version, about)]
enum Command {
    Serve(commands::serve::Args),
}

fn main() -> ExitCode {
    let Command::Serve(args) = Command::parse();
    commands::serve::run(args).unwrap_or_else(|error| {
        eprintln!("preheat: {error:#}");
        ExitCode::FAILURE
    })
}
