//! Direct linking turns a read such as `ns.f` into a link: one instruction that goes straight to
//! the exporter's variable, as `c/links.c` shows. This file decides which reads become links, for
//! the image's linker and for a loader. Each of them numbers modules in its own way.

use indexmap::IndexMap;
use preheat_client::{Binding, Variable};
use rustc_hash::FxBuildHasher;

use crate::engine::{Atom, Rewriter};

/// An import that is bound to a module's namespace.
pub(crate) struct NamespaceImport {
    /// Its position among the importer's imports.
    pub position: u32,
    pub variable: Variable,
    pub module: u32,
}

/// What a link stands for: an import, by position, and the properties that are read through it.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Route<Name> {
    pub import: u32,
    pub names: Vec<Name>,
}

/// Where a route leads.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// The last namespace on the way, which a callee gets as `this`.
    pub holder: u32,
    pub target: Binding,
}

/// One module's code, with links in it.
pub(crate) struct Rewritten<Name> {
    pub code: Vec<u32>,
    /// A link's position here is its number in the code.
    pub links: IndexMap<Route<Name>, Link, FxBuildHasher>,
    /// The variables that only links refer to, in order. Their namespaces need not be made.
    pub hidden: Vec<Variable>,
}

/// Puts links into a copy of `code`, or gives `None` if there is nothing to link. `property` looks
/// a name up in a module's namespace.
pub(crate) fn rewrite<Name: Eq + std::hash::Hash>(
    (code, root): (&[u8], u32),
    imports: &[NamespaceImport],
    mut property: impl FnMut(u32, Atom) -> Option<(Name, Binding)>,
) -> Option<Rewritten<Name>> {
    if imports.is_empty() {
        return None;
    }
    let variables: Vec<_> = imports.iter().map(|import| import.variable).collect();
    let mut rewriter = Rewriter::new(code, root, &variables)?;
    let mut links = IndexMap::default();
    let mut escapes = vec![false; imports.len()];

    for number in 0..rewriter.accesses.len() {
        let access = &rewriter.accesses[number];
        let used = access.import as usize;
        let NamespaceImport { position, module, .. } = imports[used];
        let mut route = Route { import: position, names: Vec::new() };
        let mut link = Link { holder: module, target: Binding::Namespace(module) };
        for atom in access.names() {
            let Binding::Namespace(holder) = link.target else { break };
            let Some((name, target)) = property(holder, atom) else { break };
            route.names.push(name);
            link = Link { holder, target };
        }
        let (index, depth) = (links.get_index_of(&route).unwrap_or(links.len()), route.names.len());
        if depth > 0 && rewriter.link(number, index, depth) {
            links.insert(route, link);
        } else {
            escapes[used] = true;
        }
    }

    let hidden = variables.into_iter().zip(escapes).filter(|(_, escapes)| !escapes);
    let mut hidden: Vec<_> = hidden.map(|(variable, _)| variable).collect();
    hidden.sort_unstable();
    (!links.is_empty()).then(|| Rewritten { code: rewriter.into_code(), links, hidden })
}
