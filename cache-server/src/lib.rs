//! Preheat's cache server: the `preheat.v1` gRPC services over one data folder.
//!
//! ```no_run
//! # async fn run() -> Result<(), preheat_cache_server::ServerError> {
//! use preheat_cache_server::{Config, Server};
//!
//! let server = Server::bind(&Config { data: "cache".into(), ..Config::default() })?;
//! println!("listening on {}", server.address());
//! server.serve(std::future::pending()).await
//! # }
//! ```

mod auth;
mod config;
mod error;
mod load;
mod server;
mod services;
mod store;
mod telemetry;
mod tls;

pub use auth::{Grants, Pattern, create_token};
pub use config::{
    AuthConfig, Config, LimitsConfig, LogFormat, LogLevel, MonitoringConfig, OtlpEndpoint,
    ReadThrough, TlsConfig,
};
pub use error::ServerError;
pub use server::Server;
