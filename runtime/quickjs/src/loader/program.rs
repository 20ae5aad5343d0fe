//! What loaders share: a program's link to the cache, and its executables.

use std::{
    cell::{Cell, OnceCell, RefCell},
    path::PathBuf,
    rc::Rc,
    sync::Arc,
};

use preheat_client::{Interface, Report, Session, Source, resolve::Format};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{HostModules, Records, direct::DirectCode};
use crate::engine::{Executable, InPlace};

/// What the loaders of a runtime hold and have done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Loaders that have not been freed, the program's own included.
    pub loaders: u64,
    /// Their instances of modules.
    pub records: u64,
    /// How often a module's code was compiled, first taken from the cache, or linked anew.
    pub executables: u64,
    /// How many records were made over code that an earlier one had.
    pub executables_shared: u64,
    /// How many imports were bound. One that no code refers to never is.
    pub slots_filled: u64,
    /// How many direct links were bound.
    pub direct_links: u64,
    /// How often a record's imports were compared with what code with direct links assumes.
    pub comparisons: u64,
    /// How many namespace objects were made.
    pub namespaces: u64,
}

/// What all programs of a runtime share.
pub(crate) struct Common {
    pub modules: HostModules,
    pub direct_link: bool,
    /// The real paths of the modules whose importers get no direct links.
    pub redefinable: FxHashSet<PathBuf>,
    /// Whether a second loader exists, or a module imports the means to make one.
    pub expects_loaders: Cell<bool>,
    counters: Cell<Counters>,
}

impl Common {
    pub fn new(modules: HostModules, direct_link: bool, redefinable: FxHashSet<PathBuf>) -> Self {
        let (expects_loaders, counters) = Default::default();
        Self { modules, direct_link, redefinable, expects_loaders, counters }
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
pub(super) struct Kept {
    format: Format,
    text: Arc<str>,
    /// It has no direct links, so it assumes nothing about its imports. `None` for JSON.
    pub executable: Option<Executable>,
    pub interface: Rc<Interface>,
    pub direct: DirectCode,
}

/// The executables from outside the image, and how the program's imports were bound.
#[derive(Default)]
pub(super) struct Executables {
    by_path: FxHashMap<Box<str>, Rc<Kept>>,
    pub bound_by_slot: u64,
    pub bound_by_name: u64,
}

impl Executables {
    /// What was made of this very text.
    pub fn of(&self, source: &Source) -> Option<Rc<Kept>> {
        let kept = self.by_path.get(source.path().as_str())?;
        (kept.format == source.format && kept.text == source.text).then(|| kept.clone())
    }

    pub fn keep(
        &mut self,
        source: &Source,
        executable: Option<Executable>,
        interface: &Rc<Interface>,
    ) {
        let (format, text, interface) = (source.format, source.text.clone(), interface.clone());
        let kept = Kept { format, text, executable, interface, direct: DirectCode::default() };
        self.by_path.insert(source.path().as_str().into(), Rc::new(kept));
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
