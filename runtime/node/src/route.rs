//! Decides how a command is given the preload, from what it says on its command line.

use std::{env, path::Path};

use crate::flags::Flags;

/// How the preload reaches a command.
pub enum Route {
    /// In `NODE_OPTIONS`.
    Options,
    /// As Node's first argument, since `NODE_OPTIONS` would hide the options in a file.
    Argument,
    /// Not at all, because that could change what it does. Holds the reason.
    Withheld(String),
}

impl Route {
    /// For the program `file`, whose own `NODE_OPTIONS` are `options`.
    pub fn of(file: &Path, options: Option<&str>, arguments: &[String]) -> Self {
        let is_node = file.ends_with("node") || env::current_exe().is_ok_and(|own| own == file);
        let flags = match is_node {
            true => Flags::of_command(options.unwrap_or(""), arguments.iter().cloned()),
            false => Flags::mentioned(options.unwrap_or(""), arguments.iter().cloned()),
        };
        let name = file.display();
        if let Some(flag) = flags.forbids_preloads() {
            Self::Withheld(format!("{name} runs with {flag}"))
        } else if !is_node && arguments.iter().any(|text| asks_whether_set(text)) {
            Self::Withheld(format!("a command of {name} depends on whether NODE_OPTIONS is set"))
        } else if is_node && flags.has_options_file() {
            Self::Argument
        } else {
            Self::Options
        }
    }

    /// Why a Node below a shell's command will run without the cache, although it was given it.
    pub fn loss(arguments: &[String]) -> Option<&'static str> {
        // cross-env is a Node, and adds the preload again.
        let keeps = |text: &str| {
            ["$NODE_OPTIONS", "${NODE_OPTIONS", "cross-env"].iter().any(|k| text.contains(k))
        };
        let replaces = arguments.iter().any(|text| text.contains("NODE_OPTIONS=") && !keeps(text));
        (replaces && arguments.first().is_some_and(|first| first == "-c"))
            .then_some("a command replaces NODE_OPTIONS: have it add to $NODE_OPTIONS")
    }
}

/// As `${NODE_OPTIONS:-default}` does.
fn asks_whether_set(text: &str) -> bool {
    text.split("${NODE_OPTIONS").skip(1).any(|rest| {
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        rest.strip_prefix(['-', '=']).is_some_and(|default| !default.starts_with('}'))
    })
}
