//! Publishes a program from the local store, on behalf of a Node process that has ended. It is not
//! for users.

use std::process::ExitCode;

use preheat_node::{Config, Unpublished};

#[derive(clap::Args)]
pub struct Args {
    program: String,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let program: Unpublished = serde_json::from_str(&args.program)?;
    let is_published = program.publish(Config::from_env().0);
    Ok(if is_published { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
