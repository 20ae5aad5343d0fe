//! One loader's instances of modules.

use std::ops::{Index, IndexMut};
use std::{cell::OnceCell, rc::Rc};

use preheat_client::resolve::{Format, Mode};
use preheat_client::{
    Binding, Interface, ModuleId, Modules, Place, RequestIndex, Slot, Syntax, Variable,
};
use rustc_hash::FxHashMap;

use crate::direct::Link;
use crate::engine::{Executable, InPlace, Module};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct RecordId(pub(super) u32);

/// One instance of a module.
pub(super) struct Record {
    pub place: Place,
    /// Its real path and any `?query`, as stack traces show it.
    pub name: Rc<str>,
    pub module: Module,
    pub format: Format,
    pub syntax: Syntax,
    /// The image's module, if that is where the code came from.
    pub in_image: Option<ModuleId>,
    /// Its code without direct links, if direct linking is on and the code is not the image's.
    pub plain_code: Option<Box<Executable>>,
    /// Its direct links, from when its code is chosen until it is linked.
    pub links: OnceCell<Option<Box<Links>>>,
    /// Its imports and exports. They are read from the image only to bind something by name.
    pub interface: OnceCell<Rc<Interface>>,
    /// Where its static requests lead, once all of them have loaded.
    pub requests: Option<Box<[RecordId]>>,
    /// Whether it and all that it imports match the image, so that the image's bindings hold.
    pub is_prelinked: bool,
    pub is_linked: bool,
    pub has_namespace: bool,
}

/// One record's direct links, in its loader's numbering of modules.
pub(super) struct Links {
    pub all: Vec<Link>,
    /// The variables that only the links refer to.
    pub hidden: Vec<Variable>,
}

/// Who called `import()` or `require()`.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Caller {
    Record(RecordId),
    /// The host or another loader, on behalf of the file at this path.
    Outside(String),
}

/// One loader's records.
#[derive(Default)]
pub(super) struct Records {
    pub all: Vec<Record>,
    pub in_place: Option<Rc<InPlace>>,
    /// The interface of each of the image's modules. All loaders share them.
    pub interfaces: Rc<[OnceCell<Rc<Interface>>]>,
    /// The instance that imports get, for each of the image's modules and for each other place.
    pub listed: Vec<Option<RecordId>>,
    pub unlisted: FxHashMap<Place, RecordId>,
    /// Where each `import()` and `require()` has led, so that repeating it needs no resolving.
    pub calls: FxHashMap<(Caller, Box<str>, Mode), RecordId>,
    /// Whether memory ran out while a namespace was being filled.
    pub is_damaged: bool,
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
    pub fn requests(&self) -> &[RecordId] {
        self.requests.as_deref().unwrap_or_default()
    }
}

impl Records {
    pub fn registered(&self, place: &Place) -> Option<RecordId> {
        match place {
            Place::Listed(module) => self.listed[module.index()],
            Place::File(..) => self.unlisted.get(place).copied(),
        }
    }

    /// What one of the image's slots is bound to in this loader.
    pub fn binding_of(&self, slot: Slot) -> Option<Binding> {
        let (module, variable) = slot.get()?;
        Some(Binding::new(self.listed[module.index()]?.0, variable))
    }

    /// The image and the module that a record's code came from.
    pub fn in_image(&self, id: RecordId) -> Option<(&InPlace, ModuleId)> {
        self.in_place.as_deref().zip(self[id].in_image)
    }

    /// The same, but only if the image's bindings hold for the record.
    pub fn prelinked(&self, id: RecordId) -> Option<(&InPlace, ModuleId)> {
        self.in_image(id).filter(|_| self[id].is_prelinked)
    }
}

impl Modules for Records {
    fn interface(&self, module: u32) -> &Interface {
        let id = RecordId(module);
        self[id].interface.get_or_init(|| {
            let (in_place, module) = self.in_image(id).expect("any other has its interface");
            let read = || in_place.image().graph().interface(module).into();
            self.interfaces[module.index()].get_or_init(read).clone()
        })
    }

    fn target(&self, module: u32, request: RequestIndex) -> Option<u32> {
        self[RecordId(module)].requests().get(request as usize).map(|target| target.0)
    }
}
