//! Puts direct links into an image's code, where the graph says what a namespace holds.

use preheat_client::{Binding, Graph, ModuleId, Ordinal, Slot, Span, Variable};
use rustc_hash::FxHashMap;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{
    direct::{self, Link, NamespaceImport, Route},
    engine::MAX_LINK_DEPTH,
};

/// A [`Route`] and its [`Link`]. Modules go by their positions in the graph.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct LinkRow {
    pub import: u32,
    /// Padded with [`Ordinal::NONE`].
    names: [Ordinal; MAX_LINK_DEPTH],
    pub holder: u32,
    pub target: Slot,
}

impl LinkRow {
    fn new((route, link): (Route<Ordinal>, Link)) -> Self {
        let name = |depth: usize| route.names.get(depth).copied().unwrap_or(Ordinal::NONE);
        Self {
            import: route.import,
            names: std::array::from_fn(name),
            holder: link.holder,
            target: Slot::new(Some(link.target)),
        }
    }

    pub fn names(&self) -> impl Iterator<Item = Ordinal> {
        self.names.into_iter().take_while(|&name| name != Ordinal::NONE)
    }
}

/// One module's code with links, and its rows in the two sections.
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
    links: Vec<LinkRow>,
    hidden: Vec<Variable>,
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
            links: Span::append(&mut self.links, rewritten.links.into_iter().map(LinkRow::new)),
            hidden: Span::append(&mut self.hidden, rewritten.hidden),
        })
    }

    /// The links, and the hidden variables.
    pub fn into_sections(self) -> (Vec<u8>, Vec<u8>) {
        (self.links.as_bytes().to_vec(), self.hidden.as_bytes().to_vec())
    }
}
