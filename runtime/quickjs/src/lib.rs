//! The embedded runtime.

pub mod host;
