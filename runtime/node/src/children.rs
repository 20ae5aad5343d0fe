//! Gives the preload to the children of a Node process, which has taken it out of its own options.

use std::{collections::HashSet, env, path::Path};

use preheat_client::Reason;

use crate::{
    Preload, Thread,
    flags::{Flags, with_preload},
    process::report_uncached,
};

/// A process that Node is about to start.
pub struct Child {
    /// The first is the name that it is started under.
    pub arguments: Vec<String>,
    /// Each as `NAME=value`.
    pub environment: Vec<String>,
}

impl Thread {
    /// The option that names the preload, for a worker.
    pub fn preload_worker(&self) -> Option<String> {
        self.settings.is_inherited.then_some(())?;
        Some(Preload::install(&self.settings.loader, &self.settings.variables).ok()?.option())
    }

    /// `child` with the preload, unless that could change what the program `file` does.
    pub fn preload_child(&self, file: &str, mut child: Child) -> Option<Child> {
        let pairs = || child.environment.iter().filter_map(|pair| pair.split_once('='));
        if !self.settings.is_inherited || !is_inherited(pairs().map(|(name, _)| name).collect()) {
            return None;
        }
        let options = pairs().find(|(name, _)| *name == "NODE_OPTIONS").map(|(_, value)| value);
        let is_node =
            Path::new(file).ends_with("node") || env::current_exe().ok()? == Path::new(file);
        let arguments = child.arguments.iter().skip(1).cloned();
        let flags = match is_node {
            true => Flags::of_command(options.unwrap_or(""), arguments),
            false => Flags::mentioned(options.unwrap_or(""), arguments),
        };
        if let Some(flag) = flags.forbids_preloads() {
            let detail = format_args!("{file} runs with {flag}");
            report_uncached(&self.settings.config, Reason::SteppedAside, detail);
            return None;
        }

        let variables = self.settings.variables.clone().with(pairs());
        let option =
            Preload::install(&self.settings.loader, &variables).ok()?.with_token().option();
        if is_node && flags.has_options_file() {
            child.arguments.insert(1.min(child.arguments.len()), option);
        } else {
            let options = format!("NODE_OPTIONS={}", with_preload(options, &option));
            child.environment.retain(|pair| !pair.starts_with("NODE_OPTIONS="));
            child.environment.push(options);
        }
        Some(child)
    }
}

/// An environment that was made from scratch is meant to be just that.
fn is_inherited(names: HashSet<&str>) -> bool {
    let (kept, dropped): (Vec<_>, Vec<_>) =
        env::vars_os().partition(|(name, _)| names.contains(&*name.to_string_lossy()));
    kept.len() > dropped.len()
}
