//! The subcommands, a file for each.

pub mod build;
pub mod exec;
pub mod keygen;
pub mod node;
pub mod package;
pub mod publish;
pub mod publish_node;
pub mod publish_outbox;
pub mod run;
pub mod serve;
pub mod token;
