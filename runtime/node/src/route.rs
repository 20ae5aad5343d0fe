//! Decides how a command is given the preload, from what it says on its command line.

use std::{env, path::Path};

use preheat_client::{Config, Reason};

use crate::{flags::Flags, process::report_uncached};

/// How the preload reaches a command.
pub enum Route {
    /// In `NODE_OPTIONS`.
    Options,
    /// As Node's first argument, since `NODE_OPTIONS` would hide the options in a file.
    Argument,
}

impl Route {
    /// For the program `file`, whose own `NODE_OPTIONS` are `options`.
    /// `None` if the preload could change what it does, which is then in the report.
    pub fn of(
        file: &Path,
        options: Option<&str>,
        arguments: &[String],
        config: &Config,
    ) -> Option<Self> {
        let step_aside = |why: &str| {
            report_uncached(config, Reason::SteppedAside, why);
            None
        };
        let is_node = file.ends_with("node") || env::current_exe().is_ok_and(|own| own == file);
        let flags = match is_node {
            true => Flags::of_command(options.unwrap_or(""), arguments.iter().cloned()),
            false => Flags::mentioned(options.unwrap_or(""), arguments.iter().cloned()),
        };
        let name = file.display();
        if let Some(flag) = flags.forbids_preloads() {
            step_aside(&format!("{name} runs with {flag}"))
        } else if !is_node && arguments.iter().any(|text| asks_whether_set(text)) {
            step_aside(&format!("a command of {name} depends on whether NODE_OPTIONS is set"))
        } else if is_node && flags.has_options_file() {
            Some(Self::Argument)
        } else {
            if replaces_options(arguments) {
                step_aside("a command replaces NODE_OPTIONS: have it add to $NODE_OPTIONS");
            }
            Some(Self::Options)
        }
    }
}

/// Whether a Node below a shell's command will run without the preload, although the shell has it.
fn replaces_options(arguments: &[String]) -> bool {
    // cross-env is a Node, and adds the preload again.
    let keeps = |text: &str| {
        ["$NODE_OPTIONS", "${NODE_OPTIONS", "cross-env"].iter().any(|k| text.contains(k))
    };
    arguments.first().is_some_and(|first| first == "-c")
        && arguments.iter().any(|text| text.contains("NODE_OPTIONS=") && !keeps(text))
}

/// As `${NODE_OPTIONS:-default}` does.
fn asks_whether_set(text: &str) -> bool {
    text.split("${NODE_OPTIONS").skip(1).any(|rest| {
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        rest.strip_prefix(['-', '=']).is_some_and(|default| !default.starts_with('}'))
    })
}
