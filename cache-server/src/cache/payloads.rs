//! Payload entries, each of which leads from a source to its payload.
//!
//! They come from manifests and from lists that clients send. Lookups find them in the index.

use preheat_proto::{Digest, EngineId, PayloadRef, SourceKey};

use super::{
    Cache, Space,
    index::{Entry, Key},
};
use crate::store::{Address, Entries, Kind, Reference, Root, StoreResult, Target, Time};

impl Space {
    /// A source's payload, with its proof.
    pub fn look_up(&self, engine: EngineId, source: SourceKey) -> Option<(Digest, Vec<u8>)> {
        let key = Key::of_source(&self.namespace, engine, source);
        let Entry { payload, proof, .. } = self.cache.index.get(&key)?;
        self.cache.store.may_have(&self.namespace, payload).then_some((payload, proof))
    }

    /// Saves the entries whose payloads are there, and gives the positions of the others.
    pub fn add_entries(
        &self,
        engine: EngineId,
        entries: &[(PayloadRef, Vec<u8>)],
    ) -> StoreResult<Vec<usize>> {
        let blobs: Vec<_> = entries.iter().map(|(entry, _)| entry.payload).collect();
        let missing = self.hold(&blobs)?;
        let list = entries.iter().filter(|(entry, _)| !missing.contains(&entry.payload)).cloned();
        let entries = Entries { engine, written: Time::now(), list: list.collect() };
        let saved = if entries.list.is_empty() { Ok(()) } else { self.save_list(entries) };
        self.release(&blobs);
        saved.map(|()| (0..blobs.len()).filter(|&n| missing.contains(&blobs[n])).collect())
    }

    fn save_list(&self, entries: Entries) -> StoreResult<()> {
        let content = postcard::to_stdvec(&(entries.engine, &entries.list));
        let digest = Digest::of(&content.expect("a vector takes any value"));
        let address = Address::new(&self.namespace, Kind::Entries, digest);
        let reference = Reference::Entries(entries);
        self.cache.store.update(&address, &mut |_| Ok(Some(reference.clone())))?;
        reference.roots().iter().try_for_each(|root| self.cache.index_root(&address, root))
    }
}

impl Cache {
    /// Indexes the entries of one root of the reference at `address`, unless that has been done.
    pub(super) fn index_root(&self, address: &Address, root: &Root) -> StoreResult<()> {
        let list = match root.target {
            Target::Entries(_) => address.clone(),
            Target::Manifest(digest) => Address::blob(&address.namespace, digest),
            Target::Blob(_) => return Ok(()),
        };
        if self.index.has_mark(&Key::mark(&list, root.written)) {
            return Ok(());
        }
        match root.target {
            Target::Entries(it) => self.index(&list, it.engine, it.list.clone(), root.written),
            Target::Manifest(digest) => match self.store.manifest(&list.namespace, digest)? {
                Some(it) => self.index(&list, it.engine, it.entries(), root.written),
                None => Ok(()),
            },
            Target::Blob(_) => Ok(()),
        }
    }

    /// Indexes `entries`, and marks the manifest or reference at `list` as indexed.
    pub(super) fn index(
        &self,
        list: &Address,
        engine: EngineId,
        entries: impl IntoIterator<Item = (PayloadRef, Vec<u8>)>,
        written: Time,
    ) -> StoreResult<()> {
        let keyed = |(PayloadRef { source, payload }, proof)| {
            (Key::of_source(&list.namespace, engine, source), Entry { written, payload, proof })
        };
        let mut entries: Vec<_> = entries.into_iter().map(keyed).collect();
        entries.retain(|(_, entry)| self.store.may_have(&list.namespace, entry.payload));
        self.index.insert(&entries, written, &Key::mark(list, written))?;
        if self.index.needs_rebuild() {
            self.index_needs_rebuild.notify_one();
        }
        Ok(())
    }
}
