//! Starts from a store that is only read, for a tree that may have moved since it was baked.

use super::Mapped;
use crate::{program_cache::ProgramCache, store::Linked};

impl ProgramCache {
    /// The image that was linked for this entry's path within its project, at any other root.
    /// Where several projects have such an entry, the one that fits best, and never frozen.
    pub(super) fn map_moved(&self) -> Option<Mapped> {
        let images = self.store.namesakes(self.resolver, self.engine.variant(), &self.entry);
        let mut candidates: Vec<Mapped> =
            images.into_iter().map(|linked| self.map_here(linked)).collect();
        if let [only] = &candidates[..] {
            self.freeze_if_asked(only);
            return candidates.pop();
        }
        candidates.into_iter().min_by_key(|mapped| mapped.sample().stale)
    }

    fn map_here(&self, linked: Linked) -> Mapped {
        let mut mapped = Mapped::new(linked, &self.config);
        mapped.freshness.void_what_leaves_the_root();
        mapped
    }

    /// The entry and its package are checked all the same, lest another program be taken for it.
    pub(super) fn freeze_if_asked(&self, Mapped { freshness, .. }: &Mapped) {
        let entry = freshness.image().graph().entry();
        if self.config.frozen && entry.is_some_and(|entry| freshness.module_holds(entry)) {
            freshness.freeze();
        }
    }
}
