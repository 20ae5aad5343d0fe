//! Preheat's cache server: the `preheat.v1` gRPC services over a data folder, or over a bucket
//! that replicas share.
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
mod busy;
mod config;
mod error;
mod load;
mod server;
mod services;
mod store;
mod telemetry;
mod tls;

pub use auth::{Grants, Pattern, create_token};
pub use bytesize::ByteSize;
pub use config::{
    AuthConfig, BucketConfig, BucketUrl, Config, Endpoint, LimitsConfig, LogFormat, LogLevel,
    MonitoringConfig, Quota, ReadThrough, StorageConfig, TlsConfig,
};
pub use error::ServerError;
pub use server::Server;
