//! A program's modules, prelinked, in a form that is read in place.
//!
//! ```text
//! summary     the entry, and how many facts a start needs
//! modules     in layout order; each has spans into the sections below
//! edges       specifier → module, with the facts that the answer rests on
//! imports     the module and variable behind each import slot
//! exports     for binding by name, when a module is not the one that was prelinked
//! properties  namespace objects, in key order
//! facts       what must be true of the file system
//! lists       runs of numbers: facts, request positions, ordinals
//! ```
//!
//! Every string is an ordinal. The same bytes travel through the server and lie in an image.

pub(crate) mod rows;
mod validate;

use preheat_proto::{Digest, SourceKey};

pub use self::rows::{Edge, ModuleId, PrelinkedImport, Property, Slot};
use self::rows::{ExportRow, FORMATS, FactRow, ModuleRow, NONE, SYNTAXES, Summary};
use crate::format::{
    Entry, Export, Fact, Format, Framing, Import, Interface, Malformed, Mode, Ordinal, Request,
    StringTable, Syntax,
};

pub(crate) const FRAMING: Framing = Framing { what: "graph", magic: *b"PHGRAPH\0", version: 1 };

/// A graph and its string table.
#[derive(Clone, Copy)]
pub struct Graph<'a> {
    /// The table that the graph's ordinals refer to.
    pub strings: StringTable<'a>,
    summary: &'a Summary,
    modules: &'a [ModuleRow],
    edges: &'a [Edge],
    imports: &'a [PrelinkedImport],
    exports: &'a [ExportRow],
    properties: &'a [Property],
    facts: &'a [FactRow],
    lists: &'a [u32],
}

impl<'a> Graph<'a> {
    /// Reads a graph from anywhere, and checks every index in it.
    pub(crate) fn read(bytes: &'a [u8], strings: StringTable<'a>) -> Result<Self, Malformed> {
        let graph = Self::read_linked(bytes, strings)?;
        graph.validate().map_err(|problem| FRAMING.malformed(problem))?;
        Ok(graph)
    }

    /// Reads an image's graph, which was checked when the image was linked.
    pub(crate) fn read_linked(
        bytes: &'a [u8],
        strings: StringTable<'a>,
    ) -> Result<Self, Malformed> {
        let mut sections = FRAMING.read(bytes)?;
        Ok(Self {
            strings,
            summary: sections.take()?,
            modules: sections.take()?,
            edges: sections.take()?,
            imports: sections.take()?,
            exports: sections.take()?,
            properties: sections.take()?,
            facts: sections.take()?,
            lists: sections.take()?,
        })
    }

    /// Every module, in layout order.
    pub fn modules(&self) -> impl ExactSizeIterator<Item = ModuleId> + use<> {
        (0..self.modules.len() as u32).map(ModuleId)
    }

    /// The module at this position.
    pub fn module(&self, position: u32) -> Option<ModuleId> {
        ((position as usize) < self.modules.len()).then_some(ModuleId(position))
    }

    pub(crate) fn entry(&self) -> Option<ModuleId> {
        (self.summary.entry != NONE).then_some(ModuleId(self.summary.entry))
    }

    fn row(&self, module: ModuleId) -> &'a ModuleRow {
        &self.modules[module.index()]
    }

    /// A module's path: relative to the project root, or absolute if it lies outside.
    pub fn path(&self, module: ModuleId) -> &'a str {
        self.fact_path(self.source_fact(module))
    }

    /// What a module's name and package say that it is.
    pub fn format(&self, module: ModuleId) -> Format {
        FORMATS[usize::from(self.row(module).format)]
    }

    /// What a module turned out to be.
    pub fn syntax(&self, module: ModuleId) -> Syntax {
        SYNTAXES[usize::from(self.row(module).syntax)]
    }

    pub(crate) fn source_hash(&self, module: ModuleId) -> Digest {
        self.facts[self.source_fact(module) as usize].hash
    }

    /// The key of a module's payload. JSON has none.
    pub fn source_key(&self, module: ModuleId) -> Option<SourceKey> {
        self.format(module).key(self.source_hash(module))
    }

    /// A module's static requests, in source order.
    pub fn requests(&self, module: ModuleId) -> &'a [Edge] {
        &self.edges[self.row(module).requests.range()]
    }

    /// A module's other requests: its calls of `require` and `import`.
    pub fn calls(&self, module: ModuleId) -> &'a [Edge] {
        &self.edges[self.row(module).calls.range()]
    }

    /// The edge that answers `specifier` for this module, whichever way it was first asked.
    pub fn edge(&self, module: ModuleId, specifier: &str, mode: Mode) -> Option<&'a Edge> {
        let key = |edge: &Edge| (self.strings.bytes(edge.specifier), edge.mode());
        let (calls, specifier) = (self.calls(module), specifier.as_bytes());
        match calls.binary_search_by_key(&(specifier, mode), key) {
            Ok(position) => Some(&calls[position]),
            Err(_) => self.requests(module).iter().find(|edge| key(edge) == (specifier, mode)),
        }
    }

    /// A module's import slots, by position.
    pub fn imports(&self, module: ModuleId) -> &'a [PrelinkedImport] {
        &self.imports[self.row(module).imports.range()]
    }

    /// Whether every `export { name } from` in a module is known to have a binding.
    pub fn forwards_are_bound(&self, module: ModuleId) -> bool {
        self.row(module).forwards_bound != 0
    }

    /// A module's namespace, if the program is known to ask for it and the graph can tell.
    pub fn namespace(&self, module: ModuleId) -> Option<&'a [Property]> {
        let row = self.row(module);
        (row.has_namespace != 0).then(|| &self.properties[row.namespace.range()])
    }

    /// A module's imports and exports by name, as its payload has them.
    pub fn interface(&self, module: ModuleId) -> Interface {
        let row = self.row(module);
        let text = |ordinal| self.strings.text(ordinal).to_owned();
        let name = |ordinal| (ordinal != Ordinal::NONE).then(|| text(ordinal));
        let request = |edge: &Edge| Request {
            specifier: text(edge.specifier),
            attributes: text(edge.attributes),
        };
        let import = |import: &PrelinkedImport| Import {
            request: import.request,
            name: name(import.name),
            variable: import.variable,
        };
        let export = |export: &ExportRow| match export.request {
            NONE => (text(export.name), Export::Local(export.value)),
            request => (text(export.name), Export::Forward(request, name(Ordinal(export.value)))),
        };
        Interface {
            syntax: self.syntax(module),
            requests: self.requests(module).iter().map(request).collect(),
            imports: self.imports(module).iter().map(import).collect(),
            exports: self.exports[row.exports.range()].iter().map(export).collect(),
            stars: self.lists[row.stars.range()].to_vec(),
            passes_on: self.lists[row.passes_on.range()]
                .iter()
                .map(|&n| text(Ordinal(n)))
                .collect(),
        }
    }

    pub(crate) fn fact_count(&self) -> u32 {
        self.facts.len() as u32
    }

    pub(crate) fn startup_fact_count(&self) -> u32 {
        self.summary.startup_facts
    }

    pub(crate) fn source_fact(&self, module: ModuleId) -> u32 {
        self.row(module).source
    }

    pub(crate) fn format_facts(&self, module: ModuleId) -> &'a [u32] {
        &self.lists[self.row(module).format_facts.range()]
    }

    pub(crate) fn edge_facts(&self, edge: &Edge) -> &'a [u32] {
        &self.lists[edge.facts.range()]
    }

    pub(crate) fn fact_path(&self, fact: u32) -> &'a str {
        self.strings.text(self.facts[fact as usize].path)
    }

    /// For a fact that an edge or a format rests on. The only files that they read are packages'.
    pub(crate) fn is_package_or_folder(&self, fact: u32, or_missing_package: bool) -> bool {
        match self.facts[fact as usize].kind {
            FactRow::CONTENT | FactRow::DIRECTORY => true,
            FactRow::ABSENT => {
                or_missing_package
                    && self
                        .strings
                        .bytes(self.facts[fact as usize].path)
                        .ends_with(b"/package.json")
            }
            _ => false,
        }
    }

    pub(crate) fn fact(&self, fact: u32) -> Fact {
        let row = &self.facts[fact as usize];
        match row.kind {
            FactRow::ABSENT => Fact::Is(Entry::Absent),
            FactRow::FILE => Fact::Is(Entry::File),
            FactRow::DIRECTORY => Fact::Is(Entry::Directory),
            FactRow::LINK => Fact::Is(Entry::Link(self.strings.text(row.link).to_owned())),
            _ => Fact::Content(row.hash),
        }
    }
}
