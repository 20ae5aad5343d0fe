//! Preheat's cache server: the `preheat.v1` gRPC services over one data folder.
//!
//! ```no_run
//! # async fn run() -> Result<(), preheat_cache_server::ServerError> {
//! use preheat_cache_server::{Config, Server};
//!
//! let server = Server::bind(&Config { listen: "127.0.0.1:0".into(), data: "cache".into() })?;
//! println!("listening on {}", server.address());
//! server.serve(std::future::pending()).await
//! # }
//! ```

mod error;
mod server;
mod services;
mod store;

pub use error::ServerError;
pub use server::{Config, Server};
