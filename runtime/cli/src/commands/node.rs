//! `preheat node`: runs Node with the cache.

use std::{env, ffi::OsString, process::Command};

use preheat_node::{
    Reason, Variables,
    flags::{self, Flags},
    report_uncached,
};

use crate::launch;

/// Run the `node` on PATH with the cache
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat node --enable-source-maps app.js")]
pub struct Args {
    /// Node's options, the script, and the script's arguments
    pub arguments: Vec<OsString>,
}

pub fn run(Args { arguments }: Args) -> ! {
    let variables = Variables::of_process();
    let words = arguments.iter().map(|argument| argument.to_string_lossy().into_owned());
    let flags = Flags::of_command(&env::var("NODE_OPTIONS").unwrap_or_default(), words);

    let mut node = Command::new("node");
    if let Some(flag) = flags.rules_out_caching() {
        launch::drop_preload(&mut node);
        let detail = format_args!("Node runs with {flag}");
        report_uncached(&variables.config().0, Reason::SteppedAside, detail);
    } else if let Some(option) = launch::prepare(&mut node, &variables, true) {
        match flags.has_options_file() {
            true => _ = node.args(flags::split(&option)),
            false => launch::inject(&mut node, &option),
        }
    }
    launch::replace_with(node.args(arguments))
}
