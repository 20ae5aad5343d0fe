//! The store of a server whose disk has the only copy.
//!
//! An eviction loses a blob for good here, so the blobs of each tag are pinned on the disk.

use std::{
    collections::{HashMap, HashSet},
    io,
    sync::{Arc, Mutex},
};

use preheat_proto::{Digest, Namespace, TaggedProgram};

use super::{
    Address, Blob, Change, Disk, Kind, Reference, Store, StoreResult, Time, blobs_of, disk::Pin,
};
use crate::locks::lock;

pub(super) struct Local {
    disk: Arc<Disk>,
    /// For each tag, its pin, and those of its manifests that are missing and so are not pinned.
    tags: Mutex<HashMap<Address, (Pin, Vec<Digest>)>>,
}

impl Local {
    /// Has to come before anything is evicted.
    pub fn open(disk: Arc<Disk>) -> io::Result<Self> {
        let tags = disk.addresses(|_, kind| kind == Kind::Tags);
        let store = Self { disk, tags: Mutex::default() };
        tags.iter().try_for_each(|tag| store.repin(tag)).map_err(io::Error::other)?;
        Ok(store)
    }

    /// Pins what a tag names now, and only then unpins what it named before.
    fn repin(&self, address: &Address) -> StoreResult<()> {
        let mut tags = lock(&self.tags);
        let Some(Reference::Tag(tag)) = self.reference(address)? else {
            tags.remove(address);
            return Ok(());
        };
        let (mut blobs, mut lost) = (Vec::new(), Vec::new());
        for &TaggedProgram { manifest: digest, .. } in &tag.programs {
            match self.manifest(&address.namespace, digest)? {
                Some(manifest) => blobs.extend(blobs_of(digest, &manifest)),
                None => {
                    tracing::warn!("the tag {} has lost the manifest {digest}", tag.name);
                    lost.push(digest);
                }
            }
        }
        tags.insert(address.clone(), (self.disk.pin(&address.namespace, blobs), lost));
        Ok(())
    }

    fn tags_that_lost(&self, namespace: &Namespace, manifest: Digest) -> Vec<Address> {
        (lock(&self.tags).iter())
            .filter(|(tag, (_, lost))| tag.namespace == *namespace && lost.contains(&manifest))
            .map(|(tag, _)| tag.clone())
            .collect()
    }
}

#[tonic::async_trait]
impl Store for Local {
    fn blob(&self, namespace: &Namespace, digest: Digest) -> StoreResult<Option<Blob>> {
        self.disk.open_blob(namespace, digest)
    }

    fn prefetch(&self, _: &Namespace, _: &[Digest]) -> StoreResult<()> {
        Ok(())
    }

    fn may_have(&self, namespace: &Namespace, digest: Digest) -> bool {
        self.disk.contains(&Address::blob(namespace, digest))
    }

    /// Hashes each blob, so that the client uploads a damaged one again.
    fn missing(&self, namespace: &Namespace, blobs: &[Digest]) -> StoreResult<HashSet<Digest>> {
        let mut missing: HashSet<_> = blobs.iter().copied().collect();
        missing.retain(|&digest| self.disk.open_blob_or_miss(namespace, digest).is_none());
        Ok(missing)
    }

    fn hold(&self, namespace: &Namespace, blobs: &[Digest]) {
        blobs.iter().for_each(|&digest| self.disk.hold(namespace, digest));
    }

    fn check_room(&self, namespace: &Namespace, bytes: u64) -> StoreResult<()> {
        self.disk.check_room(namespace, bytes)
    }

    fn persist(&self, _: &Namespace, _: &mut Vec<Digest>) -> StoreResult<()> {
        Ok(())
    }

    fn reference(&self, address: &Address) -> StoreResult<Option<Reference>> {
        self.disk.reference(address)
    }

    fn tags(&self, namespace: &Namespace) -> StoreResult<Vec<Reference>> {
        self.disk.tags(namespace)
    }

    fn update(&self, address: &Address, change: Change) -> StoreResult<Option<Reference>> {
        let updating = self.disk.lock_reference(address);
        let new = change(self.reference(address)?)?;
        new.iter().try_for_each(|new| self.disk.write_reference(address, new))?;
        drop(updating);
        if address.name.kind == Kind::Tags {
            self.repin(address)?;
        }
        // A publish may bring back a manifest that a tag has lost.
        if let Some(Reference::Program { newest_first, .. }) = &new
            && let Some(published) = newest_first.first()
        {
            let tags = self.tags_that_lost(&address.namespace, published.manifest);
            tags.iter().try_for_each(|tag| self.repin(tag))?;
        }
        Ok(new)
    }

    fn delete(&self, address: &Address) -> StoreResult<bool> {
        let existed = self.disk.remove(address);
        self.repin(address).map(|()| existed)
    }

    fn clear(&self, namespace: &Namespace) -> StoreResult<()> {
        self.disk.clear(namespace, |tag| self.repin(tag))
    }

    /// The disk's own order of use is all that counts here.
    fn mark_fetched(&self, _: Address, _: Digest, _: Time) {}

    async fn last_sweep(&self) -> StoreResult<u32> {
        Ok(0)
    }

    async fn maintain(self: Arc<Self>) {}

    fn is_bucket_up(&self) -> Option<bool> {
        None
    }
}
