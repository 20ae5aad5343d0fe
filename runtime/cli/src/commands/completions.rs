//! `preheat completions`: prints a shell's script for completing commands and flags.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap_complete::Shell;

/// Print the script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  preheat completions bash > ~/.local/share/bash-completion/completions/preheat"
)]
pub struct Args {
    /// The shell
    shell: Shell,
}

pub fn run(Args { shell }: Args, all: &clap::Command) -> anyhow::Result<ExitCode> {
    let shown = all.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let (mut command, mut script) = (clap::Command::new("preheat").subcommands(shown), Vec::new());
    clap_complete::generate(shell, &mut command, "preheat", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
