//! The fetcher: talks to the server for the Node processes of one `preheat node` or `preheat exec`.
//! It is not for users.

use std::process::ExitCode;

use preheat_client::run_fetcher;
use preheat_node::{Variables, linker};

#[derive(clap::Args)]
pub struct Args {
    /// What `start_fetcher` wrote.
    orders: String,
}

pub fn run(Args { orders }: Args) -> anyhow::Result<ExitCode> {
    run_fetcher(Variables::of_process().config().0, &orders, linker)?;
    Ok(ExitCode::SUCCESS)
}
