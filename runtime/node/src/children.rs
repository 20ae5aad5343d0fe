//! Gives the preload to the children of a Node process, which has taken it out of its own options.

use std::collections::HashSet;

use crate::{
    Preload, Route, Thread,
    flags::{Flags, with_preload},
};

/// A process that Node is about to start.
pub struct Child {
    /// The first is the name that it is started under.
    pub arguments: Vec<String>,
    /// Each as `NAME=value`.
    pub environment: Vec<String>,
}

impl Thread {
    /// The option that names the preload, for a worker with these options.
    pub fn preload_worker(&self, flags: &Flags) -> Option<String> {
        (self.settings.is_inherited && flags.forbids_preloads().is_none()).then_some(())?;
        Some(Preload::install(&self.settings.loader, &self.settings.variables).ok()?.option())
    }

    /// `child` with the preload, unless that could change what the program `file` does.
    ///
    /// `own` names this thread's variables. Only Node can read them safely while another thread runs.
    pub fn preload_child(&self, file: &str, mut child: Child, own: &[String]) -> Option<Child> {
        let pairs = || child.environment.iter().filter_map(|pair| pair.split_once('='));
        let names: HashSet<&str> = pairs().map(|(name, _)| name).collect();
        // An environment that was made from scratch is meant to be just that.
        let kept = own.iter().filter(|name| names.contains(name.as_str())).count();
        if !self.settings.is_inherited || kept * 2 <= own.len() {
            return None;
        }
        let options = pairs().find(|(name, _)| *name == "NODE_OPTIONS").map(|(_, value)| value);
        let arguments = child.arguments.get(1..)?;
        let route = Route::of(file.as_ref(), options, arguments, &self.settings.config)?;

        let variables = self.settings.variables.clone().with(pairs());
        let preload = Preload::install(&self.settings.loader, &variables).ok()?;
        let option = preload.with_token(&variables).option();
        if matches!(route, Route::Argument) {
            child.arguments.insert(1, option);
        } else {
            let options = format!("NODE_OPTIONS={}", with_preload(options, &option));
            child.environment.retain(|pair| !pair.starts_with("NODE_OPTIONS="));
            child.environment.push(options);
        }
        Some(child)
    }
}
