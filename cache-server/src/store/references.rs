//! Reading and changing references, wherever their home is.

use std::{io::Read, time::Duration};

use super::{
    Space, Store,
    bucket::{Bucket, BucketError},
    name::{Address, Kind},
    reference::Reference,
    time::Time,
};
use crate::{busy::lock, error::CallResult};

/// How often a change is tried while other replicas keep getting in first.
const ATTEMPTS: u64 = 24;

impl Store {
    /// What the disk has. A damaged file counts as absent, so that the next writer heals it.
    pub(super) fn local_reference(&self, address: &Address) -> CallResult<Option<Reference>> {
        let Some(mut file) = self.disk.open_file(address)? else { return Ok(None) };
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let reference = Reference::decode(&bytes);
        if reference.is_none() {
            self.disk.remove_damaged(address, &file);
        }
        Ok(reference)
    }

    /// What the bucket has, or while that is down, what it last had.
    pub(super) fn reference(&self, address: &Address) -> CallResult<Option<Reference>> {
        let answer = self.bucket.as_ref().map(|bucket| Bucket::wait(bucket.reference(address)));
        let Some(Ok(found)) = answer else { return self.local_reference(address) };
        let reference = found.and_then(|found| found.value);
        self.keep_copy(address, reference.as_ref());
        Ok(reference)
    }

    /// Makes the disk agree with the bucket.
    pub(super) fn keep_copy(&self, address: &Address, reference: Option<&Reference>) {
        if self.local_reference(address).is_ok_and(|copy| copy.as_ref() == reference) {
            return;
        }
        let written = reference.map(|reference| self.disk.write(address, &reference.encode()));
        if !matches!(written, Some(Ok(()))) {
            // The bucket has the truth, and no copy is better than a stale one.
            self.disk.remove(address);
        }
        self.announce(address);
    }

    /// Replaces a reference by what `change` makes of it. That may be called more than once.
    pub(super) fn update(
        &self,
        address: &Address,
        change: impl Fn(Option<Reference>) -> CallResult<Option<Reference>>,
    ) -> CallResult<Option<Reference>> {
        let turn = usize::from(address.name.digest.0[0]) % self.reference_turns.len();
        let _turn = lock(&self.reference_turns[turn]);
        let Some(bucket) = &self.bucket else {
            let Some(new) = change(self.local_reference(address)?)? else { return Ok(None) };
            self.disk.write(address, &new.encode())?;
            self.announce(address);
            return Ok(Some(new));
        };
        for attempt in 1..=ATTEMPTS {
            let (old, version) = Bucket::wait(bucket.reference_to_change(address))?
                .map(|o| (o.value, o.version))
                .unzip();
            let Some(new) = change(old.flatten())? else { return Ok(None) };
            if Bucket::wait(bucket.replace_reference(address, version, &new))? {
                self.keep_copy(address, Some(&new));
                return Ok(Some(new));
            }
            std::thread::sleep(Duration::from_millis(fastrand::u64(..10 * attempt)));
        }
        Err(BucketError::Contended.into())
    }

    /// Says whether there was such a reference.
    pub(super) fn delete_reference(&self, address: &Address) -> CallResult<bool> {
        let mut existed = false;
        if let Some(bucket) = &self.bucket {
            existed = Bucket::wait(bucket.has(address))?;
            Bucket::wait(bucket.delete(vec![address.clone()]))?;
        }
        existed |= self.disk.remove(address) && self.bucket.is_none();
        self.announce(address);
        Ok(existed)
    }

    fn announce(&self, address: &Address) {
        if address.name.kind == Kind::Programs {
            self.choices.forget_all();
        }
        if address.name.kind == Kind::Tags {
            // This fails only if nobody is watching.
            let _ = self.tag_changes.send(address.clone());
        }
    }
}

impl Space {
    /// Deletes everything. In a bucket, the blobs are left to the collector.
    pub fn clear(&self) -> CallResult<()> {
        let store = &self.store;
        if let Some(bucket) = &store.bucket {
            let listed = Bucket::wait(bucket.list_references(Some(&self.namespace), None))?;
            Bucket::wait(bucket.delete(listed.into_iter().map(|(address, _)| address).collect()))?;
            // Last, so that a replica that sees this sees none of the others.
            let notice = self.address(Kind::Cleared, Default::default());
            store.update(&notice, |_| Ok(Some(Reference::Cleared(Time::now()))))?;
        }
        self.clear_disk()
    }

    pub(super) fn clear_disk(&self) -> CallResult<()> {
        let is_own = |namespace: &_, kind| *namespace == self.namespace && kind != Kind::Cleared;
        let mut addresses = self.store.disk.addresses(is_own);
        // References go first, so that an end halfway leaves none that names a missing blob.
        addresses.sort_unstable_by_key(|address| address.name.kind == Kind::Blobs);
        for address in addresses {
            self.store.disk.remove(&address);
            if address.name.kind == Kind::Tags {
                self.repin(&address)?;
                self.store.announce(&address);
            }
        }
        self.store.choices.forget_all();
        self.store.index.forget(&self.namespace);
        Ok(())
    }
}
