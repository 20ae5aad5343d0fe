//! The calls of a loader that is a guest in an engine with a resolver and a compiler of its own.
//!
//! Such an engine makes a payload long after it loads the module, and can make a better one later.
//! Like Node, it is taken to read each `package.json` only once in a run.

use std::{path::PathBuf, sync::Arc};

use camino::Utf8Path;
use preheat_proto::{SourceKey, Verified};

use super::{Place, Session, Witnessed, background::Task};
use crate::{Edge, ModuleId, Reason, Report, program::Lesson, resolve::Resolver};

impl Session {
    /// The counters so far, which a guest keeps itself.
    pub fn report(&mut self) -> &mut Report {
        &mut self.report
    }

    /// A folder for what the engine derives for this program in this checkout. It may not exist
    /// yet. `None` if the cache is off or unusable.
    pub fn engine_folder(&self) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.folder.path().join("engine"))
    }

    /// Says that the engine also looks only once for a `package.json` that is not there.
    pub fn remember_missing_packages(&mut self) {
        self.remembers_missing_packages = true;
    }

    /// The place of the file at the real path `path`.
    pub fn place(&self, path: &Utf8Path) -> Place {
        let listed = self.finder.mapped.as_ref().and_then(|mapped| mapped.find(path));
        listed.map_or_else(|| Place::File(path.to_owned(), String::new()), Place::Listed)
    }

    /// Whether the image or the next one has a module at `place`.
    pub fn knows(&self, place: &Place) -> bool {
        self.learned.contains(place) || self.finder.in_image(place).is_some()
    }

    /// Whether the image has `module` as the checkout has it now. If so, it counts as used.
    pub fn admit(&mut self, module: ModuleId) -> bool {
        let Some(mapped) = &self.finder.mapped else { return false };
        let holds = mapped.freshness.module_holds(module);
        if holds {
            mapped.freshness.remember_packages(
                mapped.image().graph().format_facts(module),
                self.remembers_missing_packages,
            );
            self.renew(&Place::Listed(module), module);
        }
        holds
    }

    /// Like [`Session::follow`], in place of the engine's resolver. The target counts as used.
    pub fn replay(&mut self, edge: &Edge) -> Option<ModuleId> {
        let target = self.follow(edge)?;
        let mapped = self.finder.mapped.as_ref()?;
        mapped.freshness.remember_packages(
            mapped.image().graph().edge_facts(edge),
            self.remembers_missing_packages,
        );
        self.renew(&Place::Listed(target), target);
        Some(target)
    }

    /// Adds answers of the engine's resolver to the next image, once they are confirmed.
    pub fn learn_answers(&mut self, witnessed: Vec<Witnessed>) {
        if !witnessed.is_empty() {
            let resolver = Resolver::new(self.finder.resolver.conditions().to_vec());
            self.in_background(Task::Confirm(resolver, witnessed));
        }
    }

    /// Gives the module at `place` another payload in the next image.
    pub fn improve(&mut self, place: &Place, key: SourceKey, payload: Arc<Verified>) {
        self.lessons.push(Lesson::Better { path: self.finder.path(place), key, payload });
    }

    /// A payload from the local store alone.
    pub fn stored(&mut self, key: SourceKey) -> Option<Arc<Verified>> {
        let payload = self.cache.as_ref()?.store.payload(key);
        payload.map_err(|error| self.report.miss(Reason::DamagedPayload, error)).ok()?.map(Arc::new)
    }

    /// Puts a payload into the local store without waiting for an image. That does not publish it.
    pub fn store(&mut self, key: SourceKey, payload: Arc<Verified>) {
        self.in_background(Task::Store(key, payload));
    }
}
