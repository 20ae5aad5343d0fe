//! The client library.

pub mod resolve;
#[cfg(feature = "remote")]
pub mod remote;
