//! Module loaders. A loader has a record for each instance of a module, with its variables. The
//! code that records run, their executables, belongs to a [`Program`] that loaders share.
//!
//! The files form layers, and none uses a row above its own:
//!
//! | Files | Job |
//! |---|---|
//! | `builtin`, `hooks`, `entry`, `meta`, `commonjs`, `bound` | What programs and hosts call |
//! | `link`, `direct`, `namespaces` | Bind imports to exports |
//! | `requests`, `load` | Make the records of a module and of all that it imports |
//! | `registry` | One loader |
//! | `program`, `executables` | What loaders share |
//! | `records`, `overrides`, `host_module`, `errors` | The parts of a loader |
//!
//! Loading and linking run no program code and never recurse. They take the same steps for modules
//! from an image and from source: an image only answers their questions sooner.

mod bound;
mod builtin;
mod commonjs;
mod direct;
mod entry;
mod errors;
mod executables;
mod hooks;
mod host_module;
mod link;
mod load;
mod meta;
mod namespaces;
mod overrides;
mod program;
mod records;
mod registry;
mod requests;

pub(crate) use self::builtin::runtime_module;
pub(crate) use self::hooks::{main_loader, new_loader};
pub use self::host_module::HostModule;
pub use self::program::{Counters, Program};
pub(crate) use self::{
    host_module::HostModules, program::Common, records::RecordId, registry::Registry,
};
