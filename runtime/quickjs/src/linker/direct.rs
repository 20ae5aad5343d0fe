//! Puts direct links into an image's code, where the graph says what a namespace holds.

use preheat_client::{Binding, Graph, ModuleId, Ordinal, Slot, Span, Variable};
use rustc_hash::FxHashMap;

use crate::{
    direct::{self, Link, NamespaceImport, Route},
    format::section::LinkRow,
};

fn row((route, link): (Route<Ordinal>, Link)) -> LinkRow {
    let names = std::array::from_fn(|depth| *route.names.get(depth).unwrap_or(&Ordinal::NONE));
    LinkRow {
        import: route.import,
        names,
        holder: link.holder,
        target: Slot::new(Some(link.target)),
    }
}

/// One module's code with links, and where its rows lie in the sections `LINKS` and `HIDDEN`.
pub(super) struct LinkedCode {
    pub code: Vec<u32>,
    pub links: Span,
    pub hidden: Span,
}

pub(super) struct DirectLinker<'a> {
    graph: &'a Graph<'a>,
    atoms: &'a [u32],
    /// For each module whose namespace has been looked into, its properties by atom.
    namespaces: FxHashMap<u32, FxHashMap<u32, (Ordinal, Binding)>>,
    pub links: Vec<LinkRow>,
    pub hidden: Vec<Variable>,
}

fn binding(slot: Slot) -> Option<Binding> {
    slot.get().map(|(module, variable)| Binding::new(module.index() as u32, variable))
}

impl<'a> DirectLinker<'a> {
    pub fn new(graph: &'a Graph<'a>, atoms: &'a [u32]) -> Self {
        let (namespaces, links, hidden) = Default::default();
        Self { graph, atoms, namespaces, links, hidden }
    }

    /// `code` has the image's atoms, and comes with the offset of its root function.
    pub fn link(&mut self, module: ModuleId, code: (&[u8], u32)) -> Option<LinkedCode> {
        let Self { graph, atoms, namespaces, .. } = self;
        let imports = (0..).zip(graph.imports(module)).filter_map(|(position, import)| {
            let Binding::Namespace(module) = binding(import.slot)? else { return None };
            Some(NamespaceImport { position, variable: import.variable, module })
        });
        let rewritten = direct::rewrite(code, &imports.collect::<Vec<_>>(), |holder, name| {
            let by_atom = namespaces.entry(holder).or_insert_with(|| {
                let module = graph.modules().nth(holder as usize);
                let properties = module.and_then(|it| graph.namespace(it)).unwrap_or_default();
                (properties.iter())
                    .filter_map(|it| Some((atoms[it.name.index()], (it.name, binding(it.slot)?))))
                    .collect()
            });
            by_atom.get(&name.number()).copied()
        })?;
        Some(LinkedCode {
            code: rewritten.code,
            links: Span::append(&mut self.links, rewritten.links.into_iter().map(row)),
            hidden: Span::append(&mut self.hidden, rewritten.hidden),
        })
    }
}
