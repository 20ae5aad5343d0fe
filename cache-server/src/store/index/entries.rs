//! Payload entries: looking them up, and recording them from manifests and lists.

use preheat_proto::{Digest, EngineId, Manifest, PayloadRef, SourceKey};

use super::table::{Entry, Key};
use crate::{
    error::CallResult,
    store::{
        Space,
        name::Kind,
        reference::{Content, Entries, Reference, Root},
        time::Time,
    },
};

impl Space {
    /// A source's payload, with its proof.
    pub fn look_up(&self, engine: EngineId, source: SourceKey) -> Option<(Digest, Vec<u8>)> {
        let entry = self.store.index.get(&Key::of_source(&self.namespace, engine, source))?;
        self.may_have(entry.payload).then_some((entry.payload, entry.proof))
    }

    fn may_have(&self, payload: Digest) -> bool {
        self.has_bucket() || self.is_on_disk(payload)
    }

    /// Records the entries whose payloads are there, and gives the positions of the others.
    pub fn publish_payloads(
        &self,
        engine: EngineId,
        entries: &[(PayloadRef, Vec<u8>)],
    ) -> CallResult<Vec<usize>> {
        let blobs: Vec<_> = entries.iter().map(|(entry, _)| entry.payload).collect();
        let lacking = self.hold(&blobs)?;
        let list = entries.iter().filter(|(entry, _)| !lacking.contains(&entry.payload)).cloned();
        let entries = Entries { engine, published: Time::now(), list: list.collect() };
        let filed = if entries.list.is_empty() { Ok(()) } else { self.file_list(entries) };
        self.release(&blobs);
        filed.map(|()| (0..blobs.len()).filter(|&n| lacking.contains(&blobs[n])).collect())
    }

    fn file_list(&self, entries: Entries) -> CallResult<()> {
        let content = postcard::to_stdvec(&(entries.engine, &entries.list));
        let digest = Digest::of(&content.expect("a vector takes any value"));
        let reference = Reference::Entries(entries);
        self.store.update(&self.address(Kind::Entries, digest), |_| Ok(Some(reference.clone())))?;
        reference.roots().iter().try_for_each(|root| self.index_root(digest, root))
    }

    /// Records what a root of the reference with this digest says, unless that has been done.
    pub(in crate::store) fn index_root(&self, reference: Digest, root: &Root) -> CallResult<()> {
        let is_done = |digest| {
            self.store.index.is_marked(&Key::mark(&self.namespace, digest, root.published))
        };
        match root.content {
            Content::Entries(entries) if !is_done(reference) => {
                self.record(reference, entries.engine, entries.list.iter().cloned(), root.published)
            }
            Content::Manifest(digest) if !is_done(digest) => match self.manifest(digest)? {
                Some(manifest) => self.index_manifest(digest, &manifest, root.published),
                None => Ok(()),
            },
            _ => Ok(()),
        }
    }

    pub(in crate::store) fn index_manifest(
        &self,
        digest: Digest,
        manifest: &Manifest,
        published: Time,
    ) -> CallResult<()> {
        self.record(digest, manifest.engine, manifest.entries(), published)
    }

    fn record(
        &self,
        digest: Digest,
        engine: EngineId,
        entries: impl Iterator<Item = (PayloadRef, Vec<u8>)>,
        published: Time,
    ) -> CallResult<()> {
        let entries: Vec<_> = (entries.filter(|(entry, _)| self.may_have(entry.payload)))
            .map(|(PayloadRef { source, payload }, proof)| {
                (
                    Key::of_source(&self.namespace, engine, source),
                    Entry { published, payload, proof },
                )
            })
            .collect();
        let index = &self.store.index;
        index.insert(&entries, published, &Key::mark(&self.namespace, digest, published))?;
        if index.needs_renewal() {
            self.store.index_needs_renewal.notify_one();
        }
        Ok(())
    }
}
