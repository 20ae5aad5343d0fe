//! The module loader: a registry of records over the client's session.
//!
//! Loading (`load.rs`, `requests.rs`) and linking (`link.rs`, `namespaces.rs`) run no program code
//! and never recurse. They are the same code for modules from an image and from source; an image
//! only answers their questions sooner. `hooks.rs` and `commonjs.rs` are what programs call.

mod commonjs;
mod errors;
mod hooks;
mod link;
mod load;
mod namespaces;
mod preload;
mod requests;

use std::{
    cell::{OnceCell, RefCell},
    ops::{Index, IndexMut},
    rc::Rc,
};

use preheat_client::{
    Interface, ModuleId, Modules, Place, RequestIndex, Session, Syntax,
    resolve::{Format, Mode},
};
use rquickjs::{Ctx, Exception, Result};
use rustc_hash::FxHashMap;

pub(crate) use self::requests::attributes_text;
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
    /// Read from the image only if something has to be bound by name.
    interface: OnceCell<Box<Interface>>,
    /// Where its static requests lead, once all of them have loaded.
    requests: Option<Box<[RecordId]>>,
    /// Where its `import()` and `require()` calls have led.
    calls: FxHashMap<(Box<str>, Mode), RecordId>,
    /// Whether it, and all that it imports, is just as the graph has it, so that its slots hold.
    is_prelinked: bool,
    is_linked: bool,
    has_namespace: bool,
}

#[derive(Default)]
struct Records {
    all: Vec<Record>,
    in_place: Option<InPlace>,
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
    /// The image and the module whose prelinked answers hold for this record.
    fn prelinked(&self, id: RecordId) -> Option<(&InPlace, ModuleId)> {
        self.in_place.as_ref().zip(self[id].in_image).filter(|_| self[id].is_prelinked)
    }
}

impl Modules for Records {
    fn interface(&self, module: u32) -> &Interface {
        let record = &self[RecordId(module)];
        record.interface.get_or_init(|| {
            let (in_place, module) =
                self.in_place.as_ref().zip(record.in_image).expect("from an image");
            in_place.image().graph().interface(module).into()
        })
    }

    fn target(&self, module: u32, request: RequestIndex) -> Option<u32> {
        self[RecordId(module)].requests().get(request as usize).map(|target| target.0)
    }
}

pub(crate) struct Loader {
    pub session: Session,
    records: Records,
    /// The instance that imports get, for each of the image's modules and for each other place.
    listed: Vec<Option<RecordId>>,
    unlisted: FxHashMap<Place, RecordId>,
    /// Filled on demand, up to `named` records.
    by_name: FxHashMap<Rc<str>, RecordId>,
    named: usize,
    pub slots_bound: u64,
    pub names_bound: u64,
}

impl Loader {
    fn registered(&self, place: &Place) -> Option<RecordId> {
        match place {
            Place::Listed(module) => self.listed[module.index()],
            Place::File(..) => self.unlisted.get(place).copied(),
        }
    }

    /// The record whose code the engine knows by this name.
    fn named(&mut self, name: &str) -> Option<RecordId> {
        for (index, record) in self.records.all.iter().enumerate().skip(self.named) {
            self.by_name.entry(record.name.clone()).or_insert(RecordId(index as u32));
        }
        self.named = self.records.all.len();
        self.by_name.get(name.strip_prefix("eval at ").unwrap_or(name)).copied()
    }
}

/// The loader, as the functions that scripts call share it.
#[derive(Clone)]
pub(crate) struct SharedLoader(Rc<RefCell<Loader>>);

impl SharedLoader {
    /// Makes a loader, and routes the context's `import()` and `import.meta` to it.
    pub fn install(ctx: &Ctx<'_>, session: Session, in_place: Option<InPlace>) -> Result<Self> {
        let modules =
            in_place.as_ref().map_or(0, |in_place| in_place.image().graph().modules().len());
        let loader = Self(Rc::new(RefCell::new(Loader {
            session,
            records: Records { all: Vec::with_capacity(modules), in_place },
            listed: vec![None; modules],
            unlisted: FxHashMap::default(),
            by_name: FxHashMap::default(),
            named: 0,
            slots_bound: 0,
            names_bound: 0,
        })));
        hooks::install(ctx, &loader)?;
        Ok(loader)
    }

    /// Does loader work between two stretches of program code.
    pub fn with<T>(&self, ctx: &Ctx<'_>, work: impl FnOnce(&mut Loader) -> Result<T>) -> Result<T> {
        // Only `Error.prepareStackTrace` can get here while the loader is at work.
        let Ok(mut loader) = self.0.try_borrow_mut() else {
            return Err(Exception::throw_message(
                ctx,
                "cannot load a module while loading another",
            ));
        };
        let result = work(&mut loader);
        loader.session.yield_to_program();
        result
    }
}
