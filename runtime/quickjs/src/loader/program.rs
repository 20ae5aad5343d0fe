//! What loaders share: a program with its cache, and the runtime's settings and counters.

use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::{path::PathBuf, rc::Rc};

use preheat_client::{EmbeddedSession, Interface, Report};
use rquickjs::{Ctx, Exception, Result};
use rustc_hash::FxHashSet;

use super::{executables::Executables, host_module::HostModules, records::Records};
use crate::engine::InPlace;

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
#[derive(Default)]
pub(crate) struct Common {
    pub modules: HostModules,
    pub direct_link: bool,
    /// The real paths of the modules whose importers get no direct links.
    pub redefinable: FxHashSet<PathBuf>,
    /// Whether a second loader exists or is likely, so that compiled code is worth keeping.
    pub expects_loaders: Cell<bool>,
    pub counters: Cell<Counters>,
}

impl Common {
    pub fn count(&self, change: impl FnOnce(&mut Counters)) {
        let mut counters = self.counters.get();
        change(&mut counters);
        self.counters.set(counters);
    }
}

/// Where a program's code comes from. One loader at a time may use it.
pub(super) struct Cache {
    pub session: EmbeddedSession,
    pub executables: Executables,
    /// How many imports were bound from the image's slots, and how many by looking up their names.
    pub bound_by_slot: u64,
    pub bound_by_name: u64,
}

struct Shared {
    common: Rc<Common>,
    entry: String,
    in_place: Option<Rc<InPlace>>,
    interfaces: Rc<[OnceCell<Rc<Interface>>]>,
    cache: RefCell<Cache>,
}

/// An entry file with its image, from which any number of loaders take their modules.
#[derive(Clone)]
pub struct Program(Rc<Shared>);

impl Program {
    pub(crate) fn new(
        common: Rc<Common>,
        session: EmbeddedSession,
        in_place: Option<InPlace>,
    ) -> Self {
        let modules = in_place.iter().flat_map(|in_place| in_place.image().graph().modules());
        let executables = Executables::default();
        Self(Rc::new(Shared {
            common,
            entry: session.path(&session.entry()).into_string(),
            interfaces: modules.map(|_| OnceCell::new()).collect(),
            in_place: in_place.map(Rc::new),
            cache: RefCell::new(Cache { session, executables, bound_by_slot: 0, bound_by_name: 0 }),
        }))
    }

    pub(crate) fn common(&self) -> &Rc<Common> {
        &self.0.common
    }

    /// Notes that any number of loaders will load its modules later. Files may change until then.
    pub(crate) fn leave_to_loaders(&self) {
        self.0.common.expects_loaders.set(true);
        self.0.cache.borrow_mut().session.yield_to_program();
    }

    /// The entry's real path.
    pub(crate) fn entry(&self) -> &str {
        &self.0.entry
    }

    /// It fails during a load. Only a script's `Error.prepareStackTrace` can run at such a time.
    pub(super) fn cache(&self, ctx: &Ctx<'_>) -> Result<RefMut<'_, Cache>> {
        let busy = |_| Exception::throw_message(ctx, "cannot load a module while loading another");
        self.0.cache.try_borrow_mut().map_err(busy)
    }

    pub(super) fn new_records(&self) -> Records {
        let (in_place, interfaces) = (self.0.in_place.clone(), self.0.interfaces.clone());
        Records { listed: vec![None; interfaces.len()], in_place, interfaces, ..Records::default() }
    }

    /// Waits until the modules that its loaders have loaded are saved, and says how the cache was used.
    pub fn finish(&self) -> Report {
        let Cache { session, bound_by_slot, bound_by_name, .. } = &mut *self.0.cache.borrow_mut();
        let mut report = session.finish();
        report.engine.insert("bound_by_slot", *bound_by_slot);
        report.engine.insert("bound_by_name", *bound_by_name);
        report
    }
}
