//! `preheat node`: runs Node with the cache.

use std::{ffi::OsString, process::Command};

use preheat_client::{Purpose, wants_head_start};
use preheat_node::{Variables, script_and_hint};

use crate::launch;

/// Run the `node` on PATH with the cache
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat node --enable-source-maps app.js")]
pub struct Args {
    /// Node's options, the script, and the script's arguments
    pub arguments: Vec<OsString>,
}

pub fn run(Args { arguments }: Args) -> ! {
    let (mut node, variables) = (Command::new("node"), Variables::of_process());
    // Before the preload, as an empty store has yet to be given the addon.
    if wants_head_start(&variables.config().0)
        && let Some((script, hint)) = script_and_hint(&arguments)
    {
        launch::start_fetcher(&node, &variables, Purpose::FirstStart(script, hint));
    }
    launch::add_preload(&mut node, &variables, &arguments);
    launch::replace_with(&mut node)
}
