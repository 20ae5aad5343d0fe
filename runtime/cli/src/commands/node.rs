//! `preheat node`: runs Node with the cache.

use std::{env, ffi::OsString, process::Command};

use preheat_node::{Config, Reason, flags::Flags, report_uncached};

use crate::launch;

/// Run the `node` on PATH with the cache
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat node --enable-source-maps app.js")]
pub struct Args {
    /// Node's options, the script, and the script's arguments
    pub arguments: Vec<OsString>,
}

pub fn run(Args { arguments }: Args) -> ! {
    // The loader tells the user of any problem with these.
    let (config, _) = Config::from_env();
    let words = arguments.iter().map(|argument| argument.to_string_lossy().into_owned());
    let flags = Flags::new(&env::var("NODE_OPTIONS").unwrap_or_default(), words);

    let mut node = Command::new("node");
    if let Some(flag) = flags.rules_out_caching() {
        report_uncached(&config, Reason::SteppedAside, format_args!("Node runs with {flag}"));
    } else if let Some(preload) = launch::preload(&config) {
        launch::fix_paths(&mut node, &config);
        if flags.has_env_file() {
            node.arg("--require").arg(preload);
        } else {
            launch::inject(&mut node, &preload);
        }
    }
    launch::replace_with(node.args(arguments))
}
