//! References as files on the disk.

use std::{
    io::Read,
    sync::{Arc, MutexGuard},
};

use preheat_proto::Namespace;

use super::Disk;
use crate::{
    locks::lock,
    store::{Address, Kind, Reference, StoreResult},
};

impl Disk {
    /// A damaged file counts as absent and is removed, so that the next write replaces it.
    pub fn reference(&self, address: &Address) -> StoreResult<Option<Reference>> {
        let Some(mut file) = self.open_file(address)? else { return Ok(None) };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let reference = Reference::decode(&bytes);
        if reference.is_none() {
            self.remove_damaged(address, &file);
        }
        Ok(reference)
    }

    pub fn tags(&self, namespace: &Namespace) -> StoreResult<Vec<Reference>> {
        let tags = self.addresses(|of, kind| of == namespace && kind == Kind::Tags);
        tags.iter().filter_map(|tag| self.reference(tag).transpose()).collect()
    }

    /// Makes this server's updates of one reference take turns.
    pub fn lock_reference(&self, address: &Address) -> MutexGuard<'_, ()> {
        lock(&self.updating[usize::from(address.name.digest.0[0]) % self.updating.len()])
    }

    /// Replaces a reference, such that a power cut leaves either the old one or the new. That of an
    /// artifact may be torn instead, like its blob, which costs one miss.
    pub fn write_reference(
        self: &Arc<Self>,
        address: &Address,
        new: &Reference,
    ) -> StoreResult<()> {
        let bytes = new.encode();
        let mut draft = self.draft(&address.namespace, bytes.len() as u64)?;
        draft.write(&bytes)?;
        if address.name.kind != Kind::Artifacts {
            draft.file.as_file().sync_data()?;
        }
        self.commit(draft, address.name, false)?;
        self.notify(|observer| observer.changed(address));
        Ok(())
    }

    /// Removes a namespace's files, apart from the notice that it was cleared. `unpin` is called
    /// for each tag that has gone.
    pub fn clear(
        &self,
        namespace: &Namespace,
        unpin: impl Fn(&Address) -> StoreResult<()>,
    ) -> StoreResult<()> {
        let mut addresses = self.addresses(|of, kind| of == namespace && kind != Kind::Cleared);
        // References go first, so that a crash halfway leaves none that names a missing blob.
        addresses.sort_unstable_by_key(|address| address.name.kind == Kind::Blobs);
        for address in addresses {
            self.remove(&address);
            if address.name.kind == Kind::Tags {
                unpin(&address)?;
            }
        }
        self.notify(|observer| observer.cleared(namespace));
        Ok(())
    }
}
