//! The client library.

pub mod resolve;
