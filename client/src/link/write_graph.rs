//! Prelinks modules and writes them as a graph.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use preheat_proto::Digest;
use rustc_hash::{FxBuildHasher, FxHashMap};
use zerocopy::IntoBytes;

use super::draft::{Answer, DraftModule};
use crate::format::graph::{
    FRAMING,
    rows::{ExportRow, FORMATS, FactRow, MODES, ModuleRow, NONE, SYNTAXES, Summary, code_of},
};
use crate::{
    facts::Observation,
    format::{
        Binder, Binding, Edge, Entry, Export, Fact, Interface, Interner, Mode, Modules, Ordinal,
        PrelinkedImport, Property, RequestIndex, Slot, Span, Syntax, post_order,
    },
    os::Stamp,
    project::Root,
};

/// A module on its way into a graph.
pub(super) struct Node<'a> {
    pub module: &'a DraftModule,
    pub interface: &'a Interface,
    /// The requests that the graph answers, each with its target's position.
    pub answers: BTreeMap<(&'a str, Mode), (&'a Answer, u32)>,
}

struct Nodes<'a> {
    nodes: &'a [Node<'a>],
    /// For each node, where each static request leads.
    targets: Vec<Vec<Option<u32>>>,
}

impl Modules for Nodes<'_> {
    fn interface(&self, module: u32) -> &Interface {
        self.nodes[module as usize].interface
    }

    fn target(&self, module: u32, request: RequestIndex) -> Option<u32> {
        self.targets[module as usize][request as usize]
    }
}

impl<'a> Node<'a> {
    fn requests(&self) -> impl Iterator<Item = Option<(&'a Answer, u32)>> {
        let requests = self.interface.requests.iter();
        requests.map(|request| self.answers.get(&(&*request.specifier, Mode::Import)).copied())
    }

    /// The answers that belong to no static request.
    pub fn calls(&self) -> impl Iterator<Item = (&'a str, Mode, &'a Answer, u32)> + use<'a> {
        let mut calls = self.answers.clone();
        for request in &self.interface.requests {
            calls.remove(&(&*request.specifier, Mode::Import));
        }
        calls.into_iter().map(|((text, mode), (answer, target))| (text, mode, answer, target))
    }

    /// Where each static request leads.
    pub fn targets(&self) -> impl Iterator<Item = Option<u32>> {
        self.requests().map(|answer| answer.map(|(_, target)| target))
    }
}

/// Writes `nodes`, which are in layout order. Returns the graph and a stamp for each of its facts.
pub(super) fn write_graph<'a>(
    nodes: &'a [Node<'a>],
    entry: Option<u32>,
    root: &Root,
    strings: &mut Interner<'a>,
) -> (Vec<u8>, Vec<Option<Stamp>>) {
    let targets = nodes.iter().map(|node| node.targets().collect()).collect();
    let linked = Nodes { nodes, targets };
    let mut writer = Writer { strings, rows: Rows::default(), facts: FactRows::default() };

    for module in startup_modules(&linked, entry) {
        let node = &nodes[module as usize];
        writer.facts.number(&node.module.source);
        writer.facts.list(&node.module.format_facts, &mut writer.rows.lists);
        for (answer, _) in node.requests().flatten() {
            writer.facts.list(&answer.facts, &mut writer.rows.lists);
        }
    }
    let startup_facts = writer.facts.numbers.len() as u32;

    let mut binder = Binder::new(&linked);
    for (position, node) in (0u32..).zip(nodes) {
        writer.module(position, node, &mut binder);
    }
    writer.namespaces(nodes, &mut binder);

    let Writer { strings, rows, facts } = writer;
    let fact_rows: Vec<FactRow> =
        facts.numbers.values().map(|observation| fact_row(observation, root, strings)).collect();
    let bytes = FRAMING.write(&[
        Summary { entry: entry.unwrap_or(NONE), startup_facts }.as_bytes(),
        rows.modules.as_bytes(),
        rows.edges.as_bytes(),
        rows.imports.as_bytes(),
        rows.exports.as_bytes(),
        rows.properties.as_bytes(),
        fact_rows.as_bytes(),
        rows.lists.as_bytes(),
    ]);
    (bytes, facts.numbers.values().map(|observation| observation.stamp).collect())
}

/// The modules that are loaded before any program code runs.
fn startup_modules(linked: &Nodes, entry: Option<u32>) -> Vec<u32> {
    let needs: Vec<Vec<u32>> =
        linked.targets.iter().map(|targets| targets.iter().flatten().copied().collect()).collect();
    let mut startup = Vec::new();
    if let Some(entry) = entry {
        post_order(entry, &needs, &mut vec![false; needs.len()], &mut startup);
    }
    startup
}

fn fact_row<'a>(seen: &'a Observation, root: &Root, strings: &mut Interner<'a>) -> FactRow {
    let path = strings.intern(root.relative(&seen.path));
    let row = |kind| FactRow { path, kind, link: Ordinal::NONE, hash: Digest::default() };
    match &seen.fact {
        Fact::Is(Entry::Absent) => row(FactRow::ABSENT),
        Fact::Is(Entry::File) => row(FactRow::FILE),
        Fact::Is(Entry::Directory) => row(FactRow::DIRECTORY),
        Fact::Is(Entry::Link(to)) => FactRow { link: strings.intern(to), ..row(FactRow::LINK) },
        &Fact::Content(hash) => FactRow { hash, ..row(FactRow::CONTENT) },
    }
}

#[derive(Default)]
struct Rows {
    modules: Vec<ModuleRow>,
    edges: Vec<Edge>,
    imports: Vec<PrelinkedImport>,
    exports: Vec<ExportRow>,
    properties: Vec<Property>,
    lists: Vec<u32>,
}

/// Each distinct fact once, and each distinct list of them once.
#[derive(Default)]
struct FactRows<'a> {
    numbers: IndexMap<(&'a str, &'a Fact), &'a Observation, FxBuildHasher>,
    spans: FxHashMap<Vec<u32>, Span>,
}

impl<'a> FactRows<'a> {
    fn number(&mut self, seen: &'a Observation) -> u32 {
        self.numbers.insert_full((seen.path.as_str(), &seen.fact), seen).0 as u32
    }

    fn list(&mut self, facts: &'a [impl AsRef<Observation>], lists: &mut Vec<u32>) -> Span {
        let numbers = facts.iter().map(|seen| self.number(seen.as_ref())).collect();
        *self.spans.entry(numbers).or_insert_with_key(|n| Span::append(lists, n.iter().copied()))
    }
}

struct Writer<'a, 's> {
    strings: &'s mut Interner<'a>,
    rows: Rows,
    facts: FactRows<'a>,
}

impl<'a> Writer<'a, '_> {
    fn edge(
        &mut self,
        (specifier, attributes, mode): (&'a str, &'a str, Mode),
        answer: Option<(&'a Answer, u32)>,
    ) -> Edge {
        let facts = answer.map_or(&[][..], |(answer, _)| &answer.facts);
        Edge {
            specifier: self.strings.intern(specifier),
            attributes: self.strings.intern(attributes),
            target: answer.map_or(NONE, |(_, target)| target),
            mode: code_of(&MODES, mode).into(),
            climb: answer.map_or(0, |(answer, _)| answer.climb),
            facts: self.facts.list(facts, &mut self.rows.lists),
        }
    }

    fn module<'b>(&mut self, position: u32, node: &'a Node, binder: &mut Binder<'b, Nodes<'b>>)
    where
        'a: 'b,
    {
        let interface = node.interface;
        let requests: Vec<Edge> = (interface.requests.iter().zip(node.requests()))
            .map(|(r, answer)| self.edge((&r.specifier, &r.attributes, Mode::Import), answer))
            .collect();
        let calls: Vec<Edge> = (node.calls())
            .map(|(text, mode, answer, target)| self.edge((text, "", mode), Some((answer, target))))
            .collect();

        let Self { strings, rows, facts } = self;
        let mut name = |name: Option<&'a str>| name.map_or(Ordinal::NONE, |n| strings.intern(n));
        let imports = interface.imports.iter().map(|import| PrelinkedImport {
            request: import.request,
            name: name(import.name.as_deref()),
            variable: import.variable,
            slot: Slot::new(binder.import(position, import.request, import.name.as_deref()).ok()),
        });
        let imports = Span::append(&mut rows.imports, imports);

        let mut forwards_bound = true;
        let exports = interface.exports.iter().map(|(exported, export)| {
            let (request, value) = match export {
                Export::Local(variable) => (NONE, *variable),
                Export::Forward(request, from) => {
                    forwards_bound &= binder.import(position, *request, from.as_deref()).is_ok();
                    (*request, name(from.as_deref()).0)
                }
            };
            ExportRow { name: name(Some(exported)), request, value }
        });
        let exports = Span::append(&mut rows.exports, exports);
        let passes_on = interface.passes_on.iter().map(|specifier| name(Some(specifier)).0);

        rows.modules.push(ModuleRow {
            source: facts.number(&node.module.source),
            format: code_of(&FORMATS, node.module.format),
            syntax: code_of(&SYNTAXES, interface.syntax),
            forwards_bound: forwards_bound.into(),
            has_namespace: 0,
            format_facts: facts.list(&node.module.format_facts, &mut rows.lists),
            requests: Span::append(&mut rows.edges, requests),
            calls: Span::append(&mut rows.edges, calls),
            imports,
            exports,
            stars: Span::append(&mut rows.lists, interface.stars.iter().copied()),
            passes_on: Span::append(&mut rows.lists, passes_on),
            namespace: Span::default(),
        });
    }

    /// Lists only the namespaces that the program asks for: all of them would be quadratic in a
    /// chain of `export *`.
    fn namespaces<'b>(&mut self, nodes: &'a [Node], binder: &mut Binder<'b, Nodes<'b>>)
    where
        'a: 'b,
    {
        let imported = self.rows.imports.iter().filter_map(|import| import.slot.get());
        let imported = imported.filter(|(_, variable)| variable.is_none()).map(|(to, _)| to.0);
        let called = nodes.iter().flat_map(Node::calls).filter_map(|(_, mode, _, target)| {
            let is_module = nodes[target as usize].interface.syntax == Syntax::Module;
            (is_module || mode == Mode::Import).then_some(target)
        });
        let mut wanted: Vec<u32> = imported.chain(called).collect();
        let mut seen = vec![false; nodes.len()];

        while let Some(module) = wanted.pop() {
            if std::mem::replace(&mut seen[module as usize], true) {
                continue;
            }
            let Some(properties) = binder.namespace(module) else { continue };
            let properties = properties.into_iter().map(|(name, binding)| {
                if let Binding::Namespace(nested) = binding {
                    wanted.push(nested);
                }
                let name = self.strings.find(name.as_bytes()).expect("export names are interned");
                Property { name, slot: Slot::new(Some(binding)) }
            });
            let row = &mut self.rows.modules[module as usize];
            row.namespace = Span::append(&mut self.rows.properties, properties);
            row.has_namespace = 1;
        }
    }
}
