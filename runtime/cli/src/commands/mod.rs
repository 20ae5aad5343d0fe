//! The subcommands, a file for each.

pub mod build;
pub mod publish;
pub mod run;
pub mod serve;
