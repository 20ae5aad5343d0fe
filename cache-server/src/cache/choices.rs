//! Lets fetches that overlap share the work of choosing a manifest, as when a fleet restarts.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use preheat_proto::{Digest, Manifest};

use crate::locks::lock;

/// How long other fetches may reuse a choice without reading the store.
const CHOICE_LASTS: Duration = Duration::from_secs(1);

/// The manifest that a fetch is to be sent, and its digest.
pub(crate) type Choice = Arc<(Digest, Manifest)>;
type DatedChoice = (Instant, Weak<(Digest, Manifest)>);

/// The choices of the fetches in progress, by the hash of their query.
#[derive(Default)]
pub(crate) struct Choices(Mutex<HashMap<Digest, DatedChoice>>);

impl Choices {
    pub fn get(&self, query: Digest) -> Option<Choice> {
        lock(&self.0).get(&query).filter(|(made, _)| made.elapsed() < CHOICE_LASTS)?.1.upgrade()
    }

    pub fn insert(&self, query: Digest, choice: &Choice) {
        let mut choices = lock(&self.0);
        choices.retain(|_, (_, choice)| choice.strong_count() > 0);
        choices.insert(query, (Instant::now(), Arc::downgrade(choice)));
    }

    pub(super) fn clear(&self) {
        lock(&self.0).clear();
    }
}
