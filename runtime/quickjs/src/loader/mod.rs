//! Module loaders: each is a registry of records over the executables of one [`Program`].
//!
//! Loading (`load.rs`, `requests.rs`) and linking (`link.rs`, `direct.rs`, `namespaces.rs`) run no
//! program code and never recurse. They are the same code for modules from an image and from source; an image
//! only answers their questions sooner. `hooks.rs`, `commonjs.rs` and `builtin.rs` are what
//! programs call.

mod bound;
mod builtin;
mod commonjs;
mod direct;
mod errors;
mod hooks;
mod host_module;
mod link;
mod load;
mod namespaces;
mod overrides;
mod preload;
mod program;
mod registry;
mod requests;

use std::{
    cell::OnceCell,
    ops::{Index, IndexMut},
    rc::Rc,
};

use preheat_client::{
    Interface, ModuleId, Modules, Place, RequestIndex, Syntax,
    resolve::{Format, Mode},
};
use rustc_hash::FxHashMap;

pub(crate) use self::{
    bound::Bound, host_module::HostModules, program::Common, registry::Registry,
};
use self::{direct::Links, program::Kept, registry::Loading};
pub use self::{
    host_module::HostModule,
    program::{Counters, Program},
};
use crate::engine::{InPlace, Module};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RecordId(u32);

/// One instance of a module.
struct Record {
    place: Place,
    /// Its real path and any `?query`, as stack traces show it.
    name: Rc<str>,
    module: Module,
    format: Format,
    syntax: Syntax,
    /// The image's module, if that is where the code came from.
    in_image: Option<ModuleId>,
    /// Its code, if that is from elsewhere and may be linked directly.
    kept: Option<Rc<Kept>>,
    /// Set while it is being linked, once its code has been chosen.
    links: OnceCell<Option<Box<Links>>>,
    /// Read from the image only if something has to be bound by name.
    interface: OnceCell<Rc<Interface>>,
    /// Where its static requests lead, once all of them have loaded.
    requests: Option<Box<[RecordId]>>,
    /// Where its `import()` and `require()` calls have led.
    calls: FxHashMap<(Box<str>, Mode), RecordId>,
    /// Whether it, and all that it imports, is just as the graph has it, so that its slots hold.
    is_prelinked: bool,
    is_linked: bool,
    has_namespace: bool,
}

/// One loader's records.
struct Records {
    all: Vec<Record>,
    in_place: Option<Rc<InPlace>>,
    /// For each of the image's modules. All loaders share them.
    interfaces: Rc<[OnceCell<Rc<Interface>>]>,
    /// The instance that imports get, for each of the image's modules and for each other place.
    listed: Vec<Option<RecordId>>,
    unlisted: FxHashMap<Place, RecordId>,
    /// Where imports from outside the loader have led, by base and specifier.
    entered: FxHashMap<(String, Box<str>), RecordId>,
    is_damaged: bool,
}

impl Index<RecordId> for Records {
    type Output = Record;

    fn index(&self, id: RecordId) -> &Record {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<RecordId> for Records {
    fn index_mut(&mut self, id: RecordId) -> &mut Record {
        &mut self.all[id.0 as usize]
    }
}

impl Record {
    fn requests(&self) -> &[RecordId] {
        self.requests.as_deref().unwrap_or_default()
    }
}

impl Records {
    fn registered(&self, place: &Place) -> Option<RecordId> {
        match place {
            Place::Listed(module) => self.listed[module.index()],
            Place::File(..) => self.unlisted.get(place).copied(),
        }
    }

    /// The image and the module whose prelinked answers hold for this record.
    fn prelinked(&self, id: RecordId) -> Option<(&InPlace, ModuleId)> {
        self.in_place.as_deref().zip(self[id].in_image).filter(|_| self[id].is_prelinked)
    }
}

impl Modules for Records {
    fn interface(&self, module: u32) -> &Interface {
        let record = &self[RecordId(module)];
        record.interface.get_or_init(|| {
            let (in_place, module) =
                self.in_place.as_ref().zip(record.in_image).expect("from an image");
            let read = || in_place.image().graph().interface(module).into();
            self.interfaces[module.index()].get_or_init(read).clone()
        })
    }

    fn target(&self, module: u32, request: RequestIndex) -> Option<u32> {
        self[RecordId(module)].requests().get(request as usize).map(|target| target.0)
    }
}
