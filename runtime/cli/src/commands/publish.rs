//! Publishes a program from the local store, on behalf of a `preheat run` that has ended.
//!
//! This is how a short program exits without waiting for the server. It is not for users.

use std::{
    env,
    path::{Path, PathBuf},
    process::{Command, ExitCode},
};

use preheat_client::run_detached;
use preheat_node::Variables;

use crate::embedded::Linking;

pub const NAME: &str = "internal-publish";

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    linking: Linking,
    entry: PathBuf,
}

/// Starts this command in the background. `entry` is absolute.
pub fn hand_over(entry: &Path, linking: &Linking) {
    let Ok(preheat) = env::current_exe() else { return };
    let mut command = Command::new(preheat);
    command.arg(NAME).arg(entry);
    command.args(linking.conditions.iter().map(|name| format!("--conditions={name}")));
    command.args(linking.direct_link.then_some("--direct-link"));
    // If it cannot start, the program stays unpublished, and its next run tries again.
    let _ = run_detached(&mut command, Variables::of_process().config().0.timeout);
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let report = preheat_quickjs::publish(&args.entry, args.linking.options_for(&args.entry))?;
    Ok(if report.misses.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
