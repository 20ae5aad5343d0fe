//! The formats that are stored and sent. Each file draws its format beside the code that reads it.

mod bindings;
mod container;
pub(crate) mod graph;
mod image;
mod interface;
mod kinds;
mod layout;
mod payload;
mod strings;

pub use self::{
    bindings::{Binder, Binding, Modules, Unbound},
    container::{Malformed, Span},
    graph::{Edge, Graph, ModuleId, PrelinkedImport, Property, Slot},
    image::Image,
    interface::{Export, Import, Interface, Request, RequestIndex, Syntax, Variable},
    kinds::{Entry, Format, Mode},
    payload::Payload,
    strings::{Ordinal, StringTable},
};
pub(crate) use self::{
    container::Framing,
    image::{ImageError, Seal},
    kinds::Fact,
    layout::{dependency_order, post_order},
    payload::text_of,
    strings::{DecodedStrings, Interner},
};
