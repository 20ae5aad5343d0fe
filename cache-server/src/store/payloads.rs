//! The index from a source to its payload. A value is the digest, and then any proof.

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

    pub fn get(
        &self,
        engine: EngineId,
        source: SourceKey,
    ) -> io::Result<Option<(Digest, Vec<u8>)>> {
        let value = self.index.get(self.key(engine, source))?;
        let parts = value.as_ref().and_then(|value| value.split_first_chunk());
        Ok(parts.map(|(digest, proof)| (Digest(*digest), proof.into())))
    }

    /// Records entries, each over any earlier one for its source, and waits for the disk once.
    pub fn insert(
        &self,
        engine: EngineId,
        entries: impl IntoIterator<Item = (PayloadRef, Vec<u8>)>,
    ) -> io::Result<()> {
        for (entry, proof) in entries {
            self.index
                .insert(self.key(engine, entry.source), [&entry.payload.0[..], &proof].concat())?;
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
