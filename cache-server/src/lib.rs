//! The cache server.
