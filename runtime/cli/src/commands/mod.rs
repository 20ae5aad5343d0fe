//! The subcommands, a file for each.

pub mod allow;
pub mod build;
pub mod cache;
pub mod compare;
pub mod completions;
pub mod doctor;
pub mod env;
pub mod exec;
pub mod export;
pub mod fetch;
pub mod import;
pub mod inspect;
pub mod keygen;
pub mod node;
pub mod package;
pub mod publish;
pub mod push;
pub mod run;
pub mod serve;
pub mod stats;
pub mod tag;
pub mod token;
pub mod train;
pub mod warm;
pub mod why;
