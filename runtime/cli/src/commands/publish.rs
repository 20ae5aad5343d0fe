//! The detached publisher: lets `preheat run`, Node and `preheat exec` end without waiting for the
//! server. It is not for users.

use std::process::ExitCode;

use preheat_client::{Config, Connections};

use crate::publishing::publish;

#[derive(clap::Args)]
pub struct Args {
    /// Each a `ProgramId`, as JSON.
    programs: Vec<String>,
}

pub fn run(Args { programs }: Args) -> anyhow::Result<ExitCode> {
    let (config, _) = Config::from_env();
    let connections = Connections::default();
    for program in programs {
        publish(&connections, &config, serde_json::from_str(&program)?);
    }
    Ok(ExitCode::SUCCESS)
}
