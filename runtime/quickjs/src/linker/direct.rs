//! Puts direct links into an image's code, where the graph says what a namespace holds.

use preheat_client::{Binding, Graph, ModuleId, Ordinal, Slot, Span, Variable};
use rustc_hash::FxHashMap;
use zerocopy::IntoBytes;

use crate::direct::{self, Link, NamespaceImport, Route};
use crate::format::section::LinkRow;

fn row((route, link): (Route<Ordinal>, Link)) -> LinkRow {
    let names = std::array::from_fn(|depth| *route.names.get(depth).unwrap_or(&Ordinal::NONE));
    LinkRow {
        import: route.import,
        names,
        holder: link.holder,
        target: Slot::new(Some(link.target)),
    }
}

pub(super) struct DirectLinker<'a> {
    graph: &'a Graph<'a>,
    atoms: &'a [u32],
    /// For each module whose namespace has been looked into, its properties by atom.
    namespaces: FxHashMap<u32, FxHashMap<u32, (Ordinal, Binding)>>,
    pub links: Vec<LinkRow>,
    pub hidden: Vec<Variable>,
    /// The original code of each module that was given links.
    pub without_links: Vec<(ModuleId, Vec<u8>)>,
}

fn binding(slot: Slot) -> Option<Binding> {
    slot.get().map(|(module, variable)| Binding::new(module.index() as u32, variable))
}

impl<'a> DirectLinker<'a> {
    pub fn new(graph: &'a Graph<'a>, atoms: &'a [u32]) -> Self {
        let (namespaces, links, hidden, without_links) = Default::default();
        Self { graph, atoms, namespaces, links, hidden, without_links }
    }

    /// Rewrites `code`, which has the image's atoms. It gives the module's rows in the sections
    /// `LINKS` and `HIDDEN`, or `None` if there is nothing to link.
    pub fn link(&mut self, module: ModuleId, code: &mut [u8], root: u32) -> Option<(Span, Span)> {
        let Self { graph, atoms, namespaces, .. } = self;
        let imports = (0..).zip(graph.imports(module)).filter_map(|(position, import)| {
            let Binding::Namespace(module) = binding(import.slot)? else { return None };
            Some(NamespaceImport { position, variable: import.variable, module })
        });
        let rewritten = direct::rewrite((code, root), &Vec::from_iter(imports), |holder, name| {
            let by_atom = namespaces.entry(holder).or_insert_with(|| {
                let module = graph.modules().nth(holder as usize);
                let properties = module.and_then(|it| graph.namespace(it)).unwrap_or_default();
                (properties.iter())
                    .filter_map(|it| Some((atoms[it.name.index()], (it.name, binding(it.slot)?))))
                    .collect()
            });
            by_atom.get(&name.number()).copied()
        })?;
        self.without_links.push((module, code.to_vec()));
        code.copy_from_slice(rewritten.code.as_bytes());
        let links = Span::append(&mut self.links, rewritten.links.into_iter().map(row));
        Some((links, Span::append(&mut self.hidden, rewritten.hidden)))
    }
}
