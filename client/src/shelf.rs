//! The local store's payloads, for a runtime's own code, which belongs to no program.

use std::io;

use preheat_proto::{EngineId, SourceKey, Verified};

use crate::{Config, store::Store};

/// One engine's payloads in the local store. Nothing that is put here is published.
pub struct Shelf(Store);

impl Shelf {
    /// `None` if the cache is off or unusable.
    pub fn open(config: &Config, engine: EngineId) -> Option<Self> {
        Store::open(config, engine).ok()?.map(Self)
    }

    /// The payload, if it is there and whole.
    pub fn get(&self, key: SourceKey) -> Option<Verified> {
        self.0.payload(key).ok()?
    }

    /// Stores a payload, over any earlier one.
    pub fn put(&self, key: SourceKey, payload: &Verified) -> io::Result<()> {
        self.0.put_payload(key, payload)
    }
}
