//! `preheat node`: runs Node with the cache.

use std::{ffi::OsString, process::Command};

use preheat_node::Variables;

use crate::launch;

/// Run the `node` on PATH with the cache
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat node --enable-source-maps app.js")]
pub struct Args {
    /// Node's options, the script, and the script's arguments
    pub arguments: Vec<OsString>,
}

pub fn run(Args { arguments }: Args) -> ! {
    let mut node = Command::new("node");
    launch::add_preload(&mut node, &Variables::of_process(), &arguments);
    launch::replace_with(&mut node)
}
