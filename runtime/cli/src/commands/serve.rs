//! `preheat serve`: runs the cache server.

use std::{
    io::{self, Write},
    mem::take,
    path::PathBuf,
    process::ExitCode,
};

use anyhow::ensure;
use clap::builder::BoolishValueParser;
use preheat_cache_server::{Config, Server};
use tokio::signal::unix::{SignalKind, signal};

/// Run the cache server
#[derive(clap::Args)]
pub struct Args {
    /// A TOML file of settings, which flags and variables override
    #[arg(long, value_name = "FILE", env = "PREHEAT_SERVE_CONFIG")]
    config: Option<PathBuf>,

    /// Print a configuration file that explains every setting, and exit
    #[arg(long)]
    example_config: bool,

    /// The address to listen on; port 0 takes any free port [default: 127.0.0.1:7878]
    #[arg(long, value_name = "ADDR", env = "PREHEAT_SERVE_LISTEN")]
    listen: Option<String>,

    /// Where to keep the cache [default: preheat/server in the user's data folder]
    #[arg(long, value_name = "DIR", env = "PREHEAT_SERVE_DATA")]
    data: Option<PathBuf>,

    /// Require the tokens that `preheat token create` has put in this file
    #[arg(long, value_name = "FILE", env = "PREHEAT_SERVE_TOKENS")]
    tokens: Option<PathBuf>,

    /// Listen beyond loopback although anyone who connects can then run code on all clients
    #[arg(long, env = "PREHEAT_SERVE_ALLOW_UNAUTHENTICATED", value_name = "BOOL")]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(value_parser = BoolishValueParser::new(), hide_possible_values = true)]
    allow_unauthenticated: Option<bool>,

    /// Serve TLS with this PEM certificate chain
    #[arg(long, value_name = "FILE", env = "PREHEAT_SERVE_TLS_CERT")]
    tls_cert: Option<PathBuf>,

    /// The certificate's PEM private key
    #[arg(long, value_name = "FILE", env = "PREHEAT_SERVE_TLS_KEY")]
    tls_key: Option<PathBuf>,

    /// Require a client certificate from one of the authorities in this PEM file
    #[arg(long, value_name = "FILE", env = "PREHEAT_SERVE_TLS_CLIENT_CA")]
    tls_client_ca: Option<PathBuf>,
}

impl Args {
    fn into_config(self) -> anyhow::Result<Config> {
        let mut config = self.config.as_deref().map(Config::read).transpose()?.unwrap_or_default();
        let Config { listen, data, auth, tls, .. } = &mut config;
        *listen = self.listen.unwrap_or(take(listen));
        *data = self.data.unwrap_or(take(data));
        auth.tokens = self.tokens.or(auth.tokens.take());
        auth.allow_unauthenticated =
            self.allow_unauthenticated.unwrap_or(auth.allow_unauthenticated);
        tls.cert = self.tls_cert.or(tls.cert.take());
        tls.key = self.tls_key.or(tls.key.take());
        tls.client_ca = self.tls_client_ca.or(tls.client_ca.take());
        Ok(config)
    }
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    if args.example_config {
        io::stdout().write_all(Config::EXAMPLE.as_bytes())?;
        return Ok(ExitCode::SUCCESS);
    }
    let config = args.into_config()?;
    let has_data = !config.data.as_os_str().is_empty();
    ensure!(has_data, "this user has no data folder: name one with --data");
    tracing_subscriber::fmt().with_writer(io::stderr).with_target(false).init();

    let server = Server::bind(&config)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        // Whoever has read the line below may send a signal at once.
        let mut terminate = signal(SignalKind::terminate())?;
        let mut interrupt = signal(SignalKind::interrupt())?;
        // One write, so that a reader never sees half an address.
        let line = format!("preheat: listening on {}\n", server.url());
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
