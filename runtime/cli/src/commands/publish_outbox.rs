//! Publishes what is left in the outbox of a `preheat exec` that has ended. It is not for users.

use std::{path::PathBuf, process::ExitCode};

use preheat_client::{Config, Outbox};

pub const NAME: &str = "internal-publish-outbox";

#[derive(clap::Args)]
pub struct Args {
    folder: PathBuf,
}

pub fn run(Args { folder }: Args) -> anyhow::Result<ExitCode> {
    Outbox(folder.clone()).publish(&Config::from_env().0);
    fs_err::remove_dir(folder)?;
    Ok(ExitCode::SUCCESS)
}
