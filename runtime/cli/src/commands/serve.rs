//! `preheat serve`: runs the cache server.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
};

use anyhow::Context;
use preheat_cache_server::{Config, Server};
use tokio::signal::unix::{SignalKind, signal};

/// Run the cache server
#[derive(clap::Args)]
pub struct Args {
    /// The loopback address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7878")]
    listen: String,

    /// Where to keep the cache [default: preheat/server in the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let data = args
        .data
        .or_else(|| Some(dirs::data_local_dir()?.join("preheat/server")))
        .context("this user has no data folder: name one with --data")?;
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();

    let server = Server::bind(&Config { listen: args.listen, data })?;
    tokio::runtime::Runtime::new()?.block_on(async {
        // Whoever has read the line below may send a signal at once.
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        // One write, so that a reader never sees half an address.
        let line = format!("preheat: listening on http://{}\n", server.address());
        io::stderr().write_all(line.as_bytes())?;

        let stop = async {
            tokio::select! {
                _ = terminate.recv() => {}
                _ = interrupt.recv() => {}
            }
        };
        server.serve(stop).await?;
        Ok(ExitCode::SUCCESS)
    })
}
