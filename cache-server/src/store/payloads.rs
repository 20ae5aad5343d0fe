//! The index from a source to its payload.

use std::io;

use preheat_proto::{Digest, EngineId, Namespace, PayloadRef, SourceKey};

pub(crate) struct PayloadIndex {
    index: sled::Db,
    namespace: Namespace,
}

impl PayloadIndex {
    pub(super) fn new(index: sled::Db, namespace: Namespace) -> Self {
        Self { index, namespace }
    }

    pub fn get(&self, engine: EngineId, source: SourceKey) -> io::Result<Option<Digest>> {
        let value = self.index.get(self.key(engine, source))?;
        Ok(value.and_then(|value| value.as_ref().try_into().ok()).map(Digest))
    }

    /// Records entries, each over any earlier one for its source, and waits for the disk once.
    pub fn insert(&self, engine: EngineId, entries: &[PayloadRef]) -> io::Result<()> {
        for entry in entries {
            self.index.insert(self.key(engine, entry.source), &entry.payload.0[..])?;
        }
        self.index.flush()?;
        Ok(())
    }

    /// No namespace holds a `/`, so the keys of each have a prefix of their own.
    fn key(&self, engine: EngineId, source: SourceKey) -> Vec<u8> {
        let namespace = self.namespace.as_str().as_bytes();
        [namespace, b"/", &engine.0.0, &source.kind.0.to_be_bytes(), &source.hash.0].concat()
    }
}
