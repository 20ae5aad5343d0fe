//! Finds the variable behind an imported name, as ECMAScript's `ResolveExport` does.
//!
//! Prelinking and a start from source share this code. It never recurses, so a graph's depth
//! costs no stack.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Export, Interface, RequestIndex, Variable};

/// Modules, numbered by the caller.
pub trait Modules {
    /// A module's imports and exports.
    fn interface(&self, module: u32) -> &Interface;
    /// Where one of its requests leads, if that is known.
    fn target(&self, module: u32, request: RequestIndex) -> Option<u32>;
}

/// What an import refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binding {
    /// A variable of a module.
    Variable(u32, Variable),
    /// A module's namespace object.
    Namespace(u32),
}

impl Binding {
    /// One of a module's variables, or else its namespace.
    pub fn new(module: u32, variable: Option<Variable>) -> Self {
        variable.map_or(Self::Namespace(module), |variable| Self::Variable(module, variable))
    }

    /// The reverse of [`Binding::new`].
    pub fn parts(self) -> (u32, Option<Variable>) {
        match self {
            Self::Variable(module, variable) => (module, Some(variable)),
            Self::Namespace(module) => (module, None),
        }
    }
}

/// Why a name has no binding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unbound {
    /// Nothing exports it.
    Missing,
    /// Two `export *` offer different bindings for it.
    Ambiguous,
    /// The answer depends on a module whose exports are not known.
    Unknown,
}

/// Answers for one fixed set of modules.
pub struct Binder<'a, M> {
    modules: &'a M,
    /// Asked in dependency order, this makes a chain of re-exports linear.
    answers: FxHashMap<(u32, &'a str), Result<Binding, Unbound>>,
}

impl<'a, M: Modules> Binder<'a, M> {
    /// Starts with no answers.
    pub fn new(modules: &'a M) -> Self {
        Self { modules, answers: FxHashMap::default() }
    }

    /// Binds `name`, or the namespace, of the module that `request` leads to.
    pub fn import(
        &mut self,
        module: u32,
        request: RequestIndex,
        name: Option<&'a str>,
    ) -> Result<Binding, Unbound> {
        let target = self.modules.target(module, request).ok_or(Unbound::Unknown)?;
        name.map_or(Ok(Binding::Namespace(target)), |name| self.export(target, name))
    }

    /// Binds one of a module's exports.
    pub fn export(&mut self, module: u32, name: &'a str) -> Result<Binding, Unbound> {
        if let Some(&Export::Local(variable)) = self.modules.interface(module).exports.get(name) {
            return Ok(Binding::Variable(module, variable));
        }
        let answer = self.search(module, name);
        self.answers.insert((module, name), answer);
        answer
    }

    /// The specification's recursion comes to this: of all the bindings that can be reached
    /// through re-exports, there must be exactly one.
    fn search(&self, module: u32, name: &'a str) -> Result<Binding, Unbound> {
        let mut found = None;
        let mut seen = FxHashSet::default();
        let mut pending = vec![(module, name)];
        while let Some((module, name)) = pending.pop() {
            let interface = self.modules.interface(module);
            let target = |request| self.modules.target(module, request).ok_or(Unbound::Unknown);
            let export = interface.exports.get(name);
            if export.is_none() && !interface.passes_on.is_empty() {
                return Err(Unbound::Unknown);
            }
            if export.is_none() && (interface.stars.is_empty() || name == "default") {
                continue;
            }
            let binding = match (self.answers.get(&(module, name)), export) {
                (Some(Err(Unbound::Missing)), _) => continue,
                (Some(&answer), _) => answer?,
                (_, Some(&Export::Local(variable))) => Binding::Variable(module, variable),
                (_, Some(Export::Forward(request, None))) => Binding::Namespace(target(*request)?),
                _ if !seen.insert((module, name)) => continue,
                (_, Some(Export::Forward(request, Some(name)))) => {
                    pending.push((target(*request)?, name));
                    continue;
                }
                (_, None) => {
                    for &request in &interface.stars {
                        pending.push((target(request)?, name));
                    }
                    continue;
                }
            };
            if *found.get_or_insert(binding) != binding {
                return Err(Unbound::Ambiguous);
            }
        }
        found.ok_or(Unbound::Missing)
    }

    /// The properties of a module's namespace object, in the order of its keys. `None` if they
    /// depend on a module whose exports are not known.
    pub fn namespace(&mut self, module: u32) -> Option<Vec<(&'a str, Binding)>> {
        // A name that only one module offers is looked up there, which spares a search.
        let mut offered_by = FxHashMap::default();
        let mut seen = FxHashSet::from_iter([module]);
        let mut pending = vec![module];
        while let Some(offering) = pending.pop() {
            let interface = self.modules.interface(offering);
            if !interface.passes_on.is_empty() {
                return None;
            }
            for name in interface.exports.keys() {
                if offering == module || name != "default" {
                    offered_by.entry(name.as_str()).and_modify(|m| *m = module).or_insert(offering);
                }
            }
            for &request in &interface.stars {
                let target = self.modules.target(offering, request)?;
                pending.extend(seen.insert(target).then_some(target));
            }
        }

        let mut properties = Vec::with_capacity(offered_by.len());
        for (name, offering) in offered_by {
            match self.export(offering, name) {
                Ok(binding) => properties.push((name, binding)),
                Err(Unbound::Missing | Unbound::Ambiguous) => {}
                Err(Unbound::Unknown) => return None,
            }
        }
        properties.sort_unstable_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16()));
        Some(properties)
    }
}
