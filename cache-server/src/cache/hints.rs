//! Remembers which ids go with a hint, so that a client can fetch before its engine has started.
//!
//! A wrong or forgotten answer costs that client only time. So hints are kept in memory alone, and
//! any reader may set them.

use std::{collections::HashMap, sync::Mutex};

use preheat_proto::{Digest, EngineId, Namespace, ResolverId};

use crate::locks::lock;

/// About two megabytes. A full table starts again, and each hint comes back with its next fetch.
const MAX_HINTS: usize = 10_000;

type Ids = (EngineId, ResolverId);

#[derive(Default)]
pub(super) struct Hints(Mutex<HashMap<(Namespace, Digest), Ids>>);

impl Hints {
    pub fn get(&self, namespace: &Namespace, hint: Digest) -> Option<Ids> {
        lock(&self.0).get(&(namespace.clone(), hint)).copied()
    }

    pub fn set(&self, namespace: &Namespace, hint: Digest, ids: Ids) {
        let mut hints = lock(&self.0);
        if hints.len() >= MAX_HINTS {
            hints.clear();
        }
        hints.insert((namespace.clone(), hint), ids);
    }
}
