//! What a runtime process links to start from Preheat's cache, for any engine.
//!
//! A runtime implements [`Engine`] to link its own sections of an image. Its loader then asks a
//! [`Session`] where each specifier leads and what is there:
//!
//! ```no_run
//! # use preheat_client::{Config, Engine, Found, Session, resolve::Resolver};
//! # fn run(engine: std::sync::Arc<dyn Engine>) -> Result<(), Box<dyn std::error::Error>> {
//! let resolver = Resolver::new(vec!["module-sync".into()]);
//! let mut session = Session::begin(Config::default(), engine, resolver, "app.mjs".as_ref())?;
//! let entry = session.entry();
//! match session.find(&entry)? {
//!     Found::InImage(module) => session.loaded_in_place(&entry, module),
//!     Found::Source(source) => println!("compile {}", source.path()),
//! }
//! session.yield_to_program();
//! println!("{} modules were cached", session.finish().cached);
//! # Ok(()) }
//! ```

#![cfg_attr(not(feature = "remote"), allow(dead_code, reason = "what only sharing uses"))]

mod bindings;
mod config;
mod container;
mod detach;
mod engine;
mod facts;
#[cfg(feature = "remote")]
pub mod fleet;
mod graph;
mod image;
mod interface;
mod layout;
mod payload;
mod program;
mod program_cache;
mod project;
#[cfg(feature = "remote")]
pub mod remote;
mod report;
pub mod resolve;
pub mod scan;
mod session;
#[cfg_attr(not(feature = "remote"), path = "sharing/without_remote.rs")]
mod sharing;
mod shelf;
mod source;
mod store;
mod strings;
mod threads;
mod trust;

pub use bindings::{Binder, Binding, Modules, Unbound};
pub use config::{
    Allowances, Config, ConfigProblem, Exclusion, ProjectFile, ProjectServer, ProjectSettings,
    Standing, TlsFiles, TraceContext,
};
pub use container::{Malformed, Span};
pub use detach::run_detached;
pub use engine::{Engine, Object, Setup};
pub use graph::{Edge, Graph, ModuleId, PrelinkedImport, Property, Slot};
pub use image::Image;
pub use interface::{Export, Import, Interface, Request, RequestIndex, Syntax, Variable};
pub use payload::Payload;
pub use preheat_proto::Token;
pub use project::project_root;
pub use report::{ImageOrigin, Miss, Reason, Report};
pub use session::{EntryError, Found, LoadError, Place, Session, Witnessed};
#[cfg(feature = "remote")]
pub use sharing::{Outbox, publish};
pub use shelf::Shelf;
pub use source::Source;
pub use store::{
    Catalog, Contents, LASTING_LOADER_FILE, Start, StoredProgram, baked_loader, loader_folder,
    note_loader_use,
};
pub use strings::{Ordinal, StringTable};
pub use threads::spawn_beside;
pub use trust::TrustedKeys;
