//! Checks a graph once, at link time, so that a start can index it without checks.

use rustc_hash::FxHashSet;

use super::{
    Edge, Graph, Slot,
    rows::{FORMATS, FactRow, MODES, ModuleRow, NONE, SYNTAXES},
};
use crate::format::{Ordinal, Span};

type Checked<T = ()> = Result<T, &'static str>;

fn require(holds: bool, problem: &'static str) -> Checked {
    if holds { Ok(()) } else { Err(problem) }
}

fn rows<T>(section: &[T], span: Span) -> Checked<&[T]> {
    section.get(span.range()).ok_or("a span runs past its section")
}

impl Graph<'_> {
    pub(super) fn validate(&self) -> Checked {
        self.check_module_or_none(self.summary.entry)?;
        require(self.summary.startup_facts <= self.fact_count(), "too many start-up facts")?;
        for fact in self.facts {
            self.check_text(fact.path)?;
            require(fact.kind <= FactRow::CONTENT, "an unknown kind of fact")?;
            if fact.kind == FactRow::LINK {
                self.check_text(fact.link)?;
            }
        }
        self.edges.iter().try_for_each(|edge| self.check_edge(edge))?;
        self.modules.iter().try_for_each(|module| self.check_module(module))?;

        let paths: FxHashSet<_> = self.modules().map(|module| self.path(module)).collect();
        require(paths.len() == self.modules.len(), "two modules have one path")?;
        self.check_slots()
    }

    /// Whether every path stays within the project root, as those from a server must.
    pub(crate) fn stays_within_root(&self) -> bool {
        let is_name = |part| !matches!(part, "" | "." | "..");
        (0..self.fact_count()).all(|fact| self.fact_path(fact).split('/').all(is_name))
    }

    fn check_text(&self, ordinal: Ordinal) -> Checked {
        require(self.strings.checked_text(ordinal).is_some(), "an ordinal names no text")
    }

    fn check_name(&self, ordinal: Ordinal) -> Checked {
        if ordinal == Ordinal::NONE { Ok(()) } else { self.check_text(ordinal) }
    }

    fn check_module_or_none(&self, module: u32) -> Checked {
        require(module == NONE || (module as usize) < self.modules.len(), "no such module")
    }

    fn check_facts(&self, span: Span) -> Checked {
        let facts = rows(self.lists, span)?;
        require(facts.iter().all(|&fact| fact < self.fact_count()), "no such fact")
    }

    fn check_edge(&self, edge: &Edge) -> Checked {
        self.check_text(edge.specifier)?;
        self.check_text(edge.attributes)?;
        self.check_module_or_none(edge.target)?;
        require(usize::from(edge.mode) < MODES.len(), "an unknown kind of request")?;
        self.check_facts(edge.facts)
    }

    fn check_module(&self, module: &ModuleRow) -> Checked {
        let source = self.facts.get(module.source as usize);
        require(source.is_some_and(|fact| fact.kind == FactRow::CONTENT), "no source hash")?;
        require(usize::from(module.format) < FORMATS.len(), "an unknown format")?;
        require(usize::from(module.syntax) < SYNTAXES.len(), "an unknown syntax")?;
        self.check_facts(module.format_facts)?;
        rows(self.edges, module.calls)?;
        rows(self.properties, module.namespace)?;

        let requests = rows(self.edges, module.requests)?.len();
        let check_request =
            |request: u32| require((request as usize) < requests, "no such request");
        for import in rows(self.imports, module.imports)? {
            check_request(import.request)?;
            self.check_name(import.name)?;
        }
        for export in rows(self.exports, module.exports)? {
            self.check_text(export.name)?;
            if export.request != NONE {
                check_request(export.request)?;
                self.check_name(Ordinal(export.value))?;
            }
        }
        rows(self.lists, module.stars)?.iter().try_for_each(|&request| check_request(request))?;
        rows(self.lists, module.passes_on)?.iter().try_for_each(|&n| self.check_text(Ordinal(n)))
    }

    fn check_slots(&self) -> Checked {
        let mut exported = FxHashSet::default();
        for (module, row) in (0u32..).zip(self.modules) {
            let locals = self.exports[row.exports.range()].iter().filter(|e| e.request == NONE);
            exported.extend(locals.map(|export| (module, export.value)));
        }
        let check_slot = |slot: Slot| {
            self.check_module_or_none(slot.module)?;
            let bound = slot.variable == NONE || exported.contains(&(slot.module, slot.variable));
            require(bound, "a slot names a variable that is not exported")
        };
        self.imports.iter().try_for_each(|import| check_slot(import.slot))?;
        self.properties.iter().try_for_each(|property| {
            self.check_text(property.name)?;
            require(property.slot.module != NONE, "a namespace has an unbound property")?;
            check_slot(property.slot)
        })
    }
}
