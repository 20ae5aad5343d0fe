//! What loaders share: a program's link to the cache, and its executables.

use std::{
    cell::{Cell, OnceCell, RefCell},
    rc::Rc,
    sync::Arc,
};

use preheat_client::{Interface, Report, Session, Source, resolve::Format};
use rustc_hash::FxHashMap;

use super::{HostModules, Records};
use crate::engine::{Executable, InPlace};

/// What the loaders of a runtime hold and have done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Loaders that have not been freed, the program's own included.
    pub loaders: u64,
    /// Their instances of modules.
    pub records: u64,
    /// How often a module's code was compiled, or taken from the cache for the first time.
    pub executables: u64,
    /// How many records were made over code that an earlier one had.
    pub executables_shared: u64,
    /// How many imports were bound. One that no code refers to never is.
    pub slots_filled: u64,
}

/// What all programs of a runtime share.
pub(crate) struct Common {
    pub modules: HostModules,
    /// Whether a second loader exists, or a module imports the means to make one.
    pub expects_loaders: Cell<bool>,
    counters: Cell<Counters>,
}

impl Common {
    pub fn new(modules: HostModules) -> Self {
        Self { modules, expects_loaders: Cell::default(), counters: Cell::default() }
    }

    pub fn counters(&self) -> Counters {
        self.counters.get()
    }

    pub fn count(&self, change: impl FnOnce(&mut Counters)) {
        let mut counters = self.counters.get();
        change(&mut counters);
        self.counters.set(counters);
    }
}

/// What was last made of a file that the image does not have.
struct Kept {
    format: Format,
    text: Arc<str>,
    /// `None` for JSON.
    executable: Option<Executable>,
    interface: Rc<Interface>,
}

/// The executables from outside the image, and how the program's imports were bound.
#[derive(Default)]
pub(super) struct Executables {
    by_path: FxHashMap<Box<str>, Kept>,
    pub bound_by_slot: u64,
    pub bound_by_name: u64,
}

impl Executables {
    /// What was made of this very text. An executable assumes nothing about its imports.
    pub fn of(&self, source: &Source) -> Option<(Option<&Executable>, Rc<Interface>)> {
        let kept = self.by_path.get(source.path().as_str())?;
        let fits = kept.format == source.format && kept.text == source.text;
        fits.then(|| (kept.executable.as_ref(), kept.interface.clone()))
    }

    pub fn keep(
        &mut self,
        source: &Source,
        executable: Option<Executable>,
        interface: &Rc<Interface>,
    ) {
        let (format, text, interface) = (source.format, source.text.clone(), interface.clone());
        self.by_path
            .insert(source.path().as_str().into(), Kept { format, text, executable, interface });
    }
}

struct Shared {
    common: Rc<Common>,
    entry: String,
    in_place: Option<Rc<InPlace>>,
    interfaces: Rc<[OnceCell<Rc<Interface>>]>,
    cache: RefCell<(Session, Executables)>,
}

/// An entry file with its image, from which any number of loaders take their modules.
#[derive(Clone)]
pub struct Program(Rc<Shared>);

impl Program {
    pub(crate) fn new(common: Rc<Common>, session: Session, in_place: Option<InPlace>) -> Self {
        let modules = in_place.iter().flat_map(|in_place| in_place.image().graph().modules());
        Self(Rc::new(Shared {
            common,
            entry: session.path(&session.entry()).into_string(),
            interfaces: modules.map(|_| OnceCell::new()).collect(),
            in_place: in_place.map(Rc::new),
            cache: RefCell::new((session, Executables::default())),
        }))
    }

    pub(crate) fn common(&self) -> &Rc<Common> {
        &self.0.common
    }

    /// Says that its modules are loaded later, by any number of loaders, and must be checked then.
    pub(crate) fn leave_to_loaders(&self) {
        self.0.common.expects_loaders.set(true);
        self.0.cache.borrow_mut().0.yield_to_program();
    }

    /// The entry's real path.
    pub(crate) fn entry(&self) -> &str {
        &self.0.entry
    }

    pub(super) fn cache(&self) -> &RefCell<(Session, Executables)> {
        &self.0.cache
    }

    pub(super) fn new_records(&self) -> Records {
        Records {
            all: Vec::new(),
            in_place: self.0.in_place.clone(),
            interfaces: self.0.interfaces.clone(),
            listed: vec![None; self.0.interfaces.len()],
            unlisted: FxHashMap::default(),
            entered: FxHashMap::default(),
            is_damaged: false,
        }
    }

    /// Waits until what its loaders taught the cache is saved, and says how the cache was used.
    pub fn finish(&self) -> Report {
        let (session, executables) = &mut *self.0.cache.borrow_mut();
        let mut report = session.finish();
        report.engine.extend([
            ("bound_by_slot", executables.bound_by_slot),
            ("bound_by_name", executables.bound_by_name),
        ]);
        report
    }
}
