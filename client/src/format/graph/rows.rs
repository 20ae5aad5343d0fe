//! The rows of a graph. `mod.rs` draws how they fit together.

use preheat_proto::Digest;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::format::{Binding, Format, Mode, Ordinal, Span, Syntax, Variable};

/// In place of an index: there is none.
pub(crate) const NONE: u32 = u32::MAX;

// A row stores one of these values as its position.
pub(crate) const FORMATS: [Format; 8] = [
    Format::Module,
    Format::CommonJs,
    Format::Ambiguous,
    Format::Json,
    Format::Other,
    Format::TypedModule,
    Format::TypedCommonJs,
    Format::TypedAmbiguous,
];
pub(crate) const SYNTAXES: [Syntax; 3] = [Syntax::Module, Syntax::CommonJs, Syntax::Json];
pub(crate) const MODES: [Mode; 2] = [Mode::Import, Mode::Require];

pub(crate) fn code_of<T: PartialEq>(values: &[T], value: T) -> u8 {
    values.iter().position(|listed| *listed == value).expect("every value is listed") as u8
}

/// A module's position in its graph, which is its position in the image's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ModuleId(pub(crate) u32);

impl ModuleId {
    /// The position, for indexing an engine's own tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Summary {
    /// The entry's module, or `NONE`.
    pub entry: u32,
    /// How many of the first facts every start needs, before any program code runs.
    pub startup_facts: u32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct ModuleRow {
    /// The fact that gives the module's path and source hash.
    pub source: u32,
    pub format: u8,
    pub syntax: u8,
    /// Whether every re-export is known to have a binding.
    pub forwards_bound: u8,
    /// Whether `namespace` is filled in.
    pub has_namespace: u8,
    /// In `lists`: the facts that decide the format.
    pub format_facts: Span,
    /// In `edges`: one for each static request, in source order.
    pub requests: Span,
    /// In `edges`: each `import()` and `require()` that was seen, by specifier and mode.
    pub calls: Span,
    pub imports: Span,
    pub exports: Span,
    /// In `lists`: request positions.
    pub stars: Span,
    /// In `lists`: ordinals of specifiers.
    pub passes_on: Span,
    /// In `properties`.
    pub namespace: Span,
}

/// Where one request leads.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Edge {
    /// The specifier.
    pub specifier: Ordinal,
    /// The attributes of a static request, as in [`crate::Request`].
    pub attributes: Ordinal,
    /// `NONE` for a static request that the graph does not answer.
    pub(crate) target: u32,
    pub(crate) mode: u16,
    /// How many folders above the importer's the answer depends on by name.
    pub(crate) climb: u16,
    /// In `lists`. The target's own source fact goes without saying.
    pub(crate) facts: Span,
}

impl Edge {
    /// Whether the graph says where it leads. No slot rests on an edge that it leaves open.
    pub fn is_answered(&self) -> bool {
        self.target != NONE
    }

    /// Where it led when the graph was made.
    pub fn target(&self) -> Option<ModuleId> {
        (self.target != NONE).then_some(ModuleId(self.target))
    }

    pub(crate) fn mode(&self) -> Mode {
        MODES[usize::from(self.mode)]
    }
}

/// A prelinked binding.
#[derive(Clone, Copy, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Slot {
    /// `NONE` if the graph does not answer this import.
    pub(crate) module: u32,
    /// `NONE` for the module's namespace.
    pub(crate) variable: u32,
}

impl Slot {
    /// The binding's module goes by its position in the graph.
    pub fn new(binding: Option<Binding>) -> Self {
        match binding {
            Some(Binding::Variable(module, variable)) => Self { module, variable },
            Some(Binding::Namespace(module)) => Self { module, variable: NONE },
            None => Self { module: NONE, variable: NONE },
        }
    }

    /// The exporter and its variable, or its namespace if there is no variable. `None` if the
    /// import must be bound by name.
    pub fn get(self) -> Option<(ModuleId, Option<Variable>)> {
        let variable = (self.variable != NONE).then_some(self.variable);
        (self.module != NONE).then_some((ModuleId(self.module), variable))
    }
}

/// One import, with its binding.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct PrelinkedImport {
    pub(crate) request: u32,
    /// `Ordinal::NONE` for a namespace.
    pub(crate) name: Ordinal,
    /// The importer's variable.
    pub variable: Variable,
    /// What it is bound to.
    pub slot: Slot,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct ExportRow {
    pub name: Ordinal,
    /// `NONE` for a local export.
    pub request: u32,
    /// The local variable, or the ordinal of the forwarded name (`NONE` for a namespace).
    pub value: u32,
}

/// One property of a namespace object.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Property {
    /// Its key.
    pub name: Ordinal,
    /// What it is bound to.
    pub slot: Slot,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct FactRow {
    /// Relative to the project root. Absolute for a path outside it, which is never published.
    pub path: Ordinal,
    pub kind: u32,
    /// Where a link leads, or `Ordinal::NONE`.
    pub link: Ordinal,
    /// A file's hash, or zeros.
    pub hash: Digest,
}

impl FactRow {
    pub const ABSENT: u32 = 0;
    pub const FILE: u32 = 1;
    pub const DIRECTORY: u32 = 2;
    pub const LINK: u32 = 3;
    pub const CONTENT: u32 = 4;
}
