//! What a module asks for and what it offers: all that linking needs to know of it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

/// What a source turned out to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Syntax {
    /// An ES module.
    #[default]
    Module,
    /// A CommonJS module.
    CommonJs,
    /// A JSON file.
    Json,
}

/// The number that the engine gave one of a module's top-level variables.
pub type Variable = u32;

/// A position in [`Interface::requests`].
pub type RequestIndex = u32;

/// A module's static imports and its exports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {
    /// What kind of module this is.
    pub syntax: Syntax,
    /// The modules that must be loaded first, in source order.
    pub requests: Vec<Request>,
    /// The import slots, in source order.
    pub imports: Vec<Import>,
    /// The exports, by name.
    pub exports: IndexMap<String, Export, FxBuildHasher>,
    /// The requests behind `export * from`.
    pub stars: Vec<RequestIndex>,
    /// What a CommonJS module requires in order to pass it on, which adds names to its exports.
    pub passes_on: Vec<String>,
}

/// One `from "specifier" with { attributes }`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    /// The specifier, as written.
    pub specifier: String,
    /// `key=value` for each attribute, sorted and joined with `, `.
    pub attributes: String,
}

/// One imported binding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Import {
    /// Where it comes from.
    pub request: RequestIndex,
    /// The export's name, or `None` for the whole namespace.
    pub name: Option<String>,
    /// The importer's variable.
    pub variable: Variable,
}

/// What stands behind an exported name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Export {
    /// A variable that the module declares.
    Local(Variable),
    /// Another module's export, or its whole namespace if there is no name.
    Forward(RequestIndex, Option<String>),
}

impl Interface {
    /// A JSON file: its value is variable 0, the default export.
    pub fn json() -> Self {
        let mut json = Self { syntax: Syntax::Json, ..Self::default() };
        json.declare("default");
        json
    }

    /// Exports `name` from the next variable, unless it is exported already.
    pub fn declare(&mut self, name: &str) {
        let variable = self.exports.len() as Variable;
        self.exports.entry(name.to_owned()).or_insert(Export::Local(variable));
    }

    /// Whether every request index leads to a request.
    pub(crate) fn is_consistent(&self) -> bool {
        let forwards = self.exports.values().filter_map(|export| match export {
            Export::Local(_) => None,
            Export::Forward(request, _) => Some(*request),
        });
        let imports = self.imports.iter().map(|import| import.request);
        let mut requests = forwards.chain(imports).chain(self.stars.iter().copied());
        requests.all(|request| (request as usize) < self.requests.len())
    }
}
