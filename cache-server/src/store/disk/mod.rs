//! The data folder: files that appear whole or not at all, and stay within the cap and the quotas.
//!
//! Room is made before a file is written, so the cap holds at every moment.

mod blobs;
mod folder;
mod ledger;
mod references;

use std::{
    io::{self, Write},
    os::unix::fs::MetadataExt,
    path::PathBuf,
    sync::{Arc, Mutex, MutexGuard, OnceLock, Weak, atomic::Ordering::Relaxed},
    time::SystemTime,
};

use preheat_proto::{
    Digest, DigestMismatch, Namespace,
    grpc::{WireError, v1},
};
use tempfile::NamedTempFile;

pub(crate) use self::blobs::Blob;
use self::{
    folder::Folder,
    ledger::{Ledger, cost},
};
use super::{Address, Counts, Kind, Observer, StoreResult, Time, address::Name};
use crate::{Config, Quota, ServerError, locks::lock};

pub(crate) struct Disk {
    folder: Folder,
    pub cap: u64,
    quotas: Vec<Quota>,
    ledger: Mutex<Ledger>,
    /// Held while a file is renamed or removed, so that the ledger and the folder agree. A read
    /// needs only the ledger, which is never held while the disk is waited for.
    changing: Mutex<()>,
    /// Each of these locks stands for a share of the references.
    updating: [Mutex<()>; 32],
    observer: OnceLock<Weak<dyn Observer>>,
    pub counts: Arc<Counts>,
}

/// A file that is being written, with its room. It is deleted unless it is committed.
pub(crate) struct Draft {
    file: NamedTempFile,
    hasher: blake3::Hasher,
    room: Room,
}

/// Bytes that are reserved in the ledger until this is dropped.
struct Room {
    disk: Arc<Disk>,
    namespace: Namespace,
    bytes: u64,
}

/// Keeps blobs from being evicted until it is dropped, even those that are stored later.
pub(crate) struct Pin {
    disk: Arc<Disk>,
    namespace: Namespace,
    blobs: Vec<Digest>,
}

impl Disk {
    /// Opens the folder `name` within the data folder.
    pub(super) fn open(
        config: &Config,
        name: &str,
        quotas: &[Quota],
        counts: Arc<Counts>,
    ) -> Result<Arc<Self>, ServerError> {
        let cap = config.storage.checked_max_size()?;
        let folder = Folder::open(&config.data, name)?;
        let mut ledger = Ledger::default();
        for (address, length, used) in folder.scan()? {
            ledger.insert(&address, cost(length), used);
        }
        let (ledger, quotas) = (ledger.into(), quotas.into());
        let (changing, updating, observer) = Default::default();
        Ok(Arc::new(Self { folder, cap, quotas, ledger, changing, updating, observer, counts }))
    }

    pub fn set_observer(&self, observer: Weak<dyn Observer>) {
        self.observer.get_or_init(|| observer);
    }

    pub(super) fn notify(&self, tell: impl FnOnce(&dyn Observer)) {
        if let Some(observer) = self.observer.get().and_then(Weak::upgrade) {
            tell(&*observer);
        }
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    pub fn index_folder(&self) -> PathBuf {
        self.folder.root.join("index")
    }

    pub fn used_bytes(&self) -> u64 {
        self.ledger().total()
    }

    pub fn usage(&self, namespace: &Namespace) -> v1::StatsResponse {
        self.ledger().usage(namespace)
    }

    pub fn contains(&self, address: &Address) -> bool {
        self.ledger().contains(address)
    }

    pub fn addresses(&self, wanted: impl Fn(&Namespace, Kind) -> bool) -> Vec<Address> {
        self.ledger().addresses(wanted)
    }

    /// This does not count as a use.
    fn open_file(&self, address: &Address) -> io::Result<Option<fs_err::File>> {
        let path = self.folder.path(address);
        match fs_err::File::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                // Someone may have deleted it by hand.
                if self.contains(address) {
                    self.remove_if(address, || !path.exists());
                }
                Ok(None)
            }
            file => file.map(Some),
        }
    }

    /// Moves blobs to the end of the order of eviction, in the order given.
    pub fn mark_used(&self, namespace: &Namespace, blobs: &[Digest]) {
        let (now, mut ledger) = (Time::now(), self.ledger());
        blobs.iter().for_each(|&digest| ledger.mark_used(namespace, Name::blob(digest), now));
    }

    pub fn mark_reference_used(&self, address: &Address) {
        self.ledger().mark_used(&address.namespace, address.name, Time::now());
    }

    /// Writes recent uses into the files' modification times, so that no read has to.
    pub fn save_uses(&self) {
        let unsaved = std::mem::take(&mut self.ledger().unsaved_uses);
        for address in unsaved {
            let file = std::fs::File::open(self.folder.path(&address));
            // At worst the next start takes the file for older than it is.
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        }
    }

    /// Protects a blob from eviction until it is released, or until the hold expires.
    pub(super) fn hold(&self, namespace: &Namespace, digest: Digest) {
        let _no_eviction = lock(&self.changing);
        self.ledger().hold(namespace, Name::blob(digest), true);
    }

    pub fn release(&self, namespace: &Namespace, blobs: &[Digest]) {
        let mut ledger = self.ledger();
        blobs.iter().for_each(|&digest| ledger.hold(namespace, Name::blob(digest), false));
    }

    pub fn pin(self: &Arc<Self>, namespace: &Namespace, blobs: Vec<Digest>) -> Pin {
        let (_no_eviction, mut ledger) = (lock(&self.changing), self.ledger());
        blobs.iter().for_each(|&digest| ledger.pin(namespace, Name::blob(digest), 1));
        Pin { disk: self.clone(), namespace: namespace.clone(), blobs }
    }

    /// Refuses bytes that would not fit even if all that can be evicted were.
    pub(super) fn check_room(&self, namespace: &Namespace, bytes: u64) -> StoreResult<()> {
        let ledger = self.ledger();
        if let Some(quota) = Quota::of(&self.quotas, namespace) {
            ledger.next_over_quota(namespace, bytes, quota)?;
        }
        ledger.next_over_cap(bytes, self.cap).map(drop)
    }

    /// Starts a file, unless `length` bytes could never fit. Others are evicted only for what is
    /// written, since a client may state a length and then send nothing.
    pub fn draft(self: &Arc<Self>, namespace: &Namespace, length: u64) -> StoreResult<Draft> {
        let mut room = Room { disk: self.clone(), namespace: namespace.clone(), bytes: 0 };
        self.check_room(namespace, cost(length))?;
        room.grow_to(0)?;
        let file = NamedTempFile::new_in(&self.folder.incoming)?;
        Ok(Draft { file, hasher: blake3::Hasher::new(), room })
    }

    /// Moves a draft into place, over any file that has the name.
    pub(super) fn commit(&self, mut draft: Draft, name: Name, is_held: bool) -> io::Result<()> {
        let address = Address { namespace: draft.room.namespace.clone(), name };
        let path = self.folder.path(&address);
        let _changing = lock(&self.changing);
        if let Err(failed) = draft.file.persist(&path) {
            fs_err::create_dir_all(path.parent().expect("a file's path has a folder"))?;
            failed.file.persist(path)?;
        }
        let mut ledger = self.ledger();
        let bytes = std::mem::take(&mut draft.room.bytes);
        ledger.unreserve(&address.namespace, bytes);
        ledger.insert(&address, bytes, Time::now());
        if is_held {
            ledger.hold(&address.namespace, name, true);
        }
        Ok(())
    }

    /// Stores an uploaded blob if it hashes to `expected`, and holds it.
    pub fn commit_upload(&self, draft: Draft, expected: Digest) -> StoreResult<()> {
        let found = draft.digest();
        if found != expected {
            return Err(WireError::from(DigestMismatch { expected, found }).into());
        }
        Ok(self.commit(draft, Name::blob(expected), true)?)
    }

    /// Says whether there was such a file.
    pub(super) fn remove(&self, address: &Address) -> bool {
        let existed = self.remove_if(address, || true);
        self.notify(|observer| observer.changed(address));
        existed
    }

    /// Removes a file that turned out damaged, unless a writer has replaced it since it was opened.
    fn remove_damaged(&self, address: &Address, file: &fs_err::File) {
        let inodes = || Some([file.metadata().ok()?, self.folder.path(address).metadata().ok()?]);
        if self.remove_if(address, || inodes().is_some_and(|[old, now]| old.ino() == now.ino())) {
            tracing::warn!("{address} is damaged on the disk, and was dropped");
            self.counts.damaged.fetch_add(1, Relaxed);
        }
    }

    fn remove_if(&self, address: &Address, condition: impl FnOnce() -> bool) -> bool {
        let _changing = lock(&self.changing);
        condition() && self.unlink(address).is_some()
    }

    /// Gives the room that the file took. The caller holds `changing`.
    fn unlink(&self, address: &Address) -> Option<u64> {
        // The file goes first, as a draft may take its room once the ledger shows that as free.
        if let Err(error) = fs_err::remove_file(self.folder.path(address))
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::error!("{error}");
        }
        let bytes = self.ledger().remove(address);
        if self.ledger().close_if_empty(&address.namespace) {
            let _ = fs_err::remove_dir_all(self.folder.of_namespace(&address.namespace));
        }
        bytes
    }

    /// Sets the room that the index takes. The next trim or draft evicts to make that room.
    pub fn set_overhead(&self, bytes: u64) {
        self.ledger().overhead = bytes;
    }

    /// Evicts until the folder is within its cap, or nothing more can be evicted.
    pub fn trim_to_cap(&self) {
        let _changing = lock(&self.changing);
        if let Err(error) = self.make_room(None, 0) {
            tracing::warn!("the disk stays over its cap: {error}");
        }
    }

    /// Like [`Self::trim_to_cap`], and for each quota first, which may have been lowered.
    pub fn trim(&self) {
        let namespaces = self.ledger().namespaces();
        for namespace in namespaces {
            let _changing = lock(&self.changing);
            // A namespace that is full of pins is told so at its next write.
            let _ = self.make_room(Some(&namespace), 0);
        }
        self.trim_to_cap();
    }

    /// Reserves `bytes` if they fit. Otherwise gives the next file to evict for them.
    fn reserve(&self, namespace: Option<&Namespace>, bytes: u64) -> StoreResult<Option<Address>> {
        let quota = namespace.and_then(|name| Some((name, Quota::of(&self.quotas, name)?)));
        let mut ledger = self.ledger();
        let over_quota = quota.map(|(name, quota)| ledger.next_over_quota(name, bytes, quota));
        let next = match over_quota.transpose()?.flatten() {
            None => ledger.next_over_cap(bytes, self.cap)?,
            next => next,
        };
        if let Some(namespace) = namespace.filter(|_| next.is_none() && bytes > 0) {
            ledger.reserve(namespace, bytes);
        }
        Ok(next)
    }

    /// Evicts until it can reserve `bytes`. The caller holds `changing`.
    fn make_room(&self, namespace: Option<&Namespace>, bytes: u64) -> StoreResult<()> {
        while let Some(next) = self.reserve(namespace, bytes)? {
            self.counts.evicted_files.fetch_add(1, Relaxed);
            self.counts.evicted_bytes.fetch_add(self.unlink(&next).unwrap_or(0), Relaxed);
        }
        Ok(())
    }
}

impl Draft {
    /// Evicts other files if need be.
    pub fn write(&mut self, bytes: &[u8]) -> StoreResult<()> {
        self.room.grow_to(self.hasher.count() + bytes.len() as u64)?;
        self.hasher.update(bytes);
        Ok(self.file.write_all(bytes)?)
    }

    /// The hash of what was written.
    pub fn digest(&self) -> Digest {
        self.hasher.finalize().into()
    }

    /// Gives back what was written.
    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        fs_err::read(self.file.path())
    }
}

impl Room {
    fn grow_to(&mut self, length: u64) -> StoreResult<()> {
        let more = cost(length).saturating_sub(self.bytes);
        if more > 0 && self.disk.reserve(Some(&self.namespace), more)?.is_some() {
            let _changing = lock(&self.disk.changing);
            self.disk.make_room(Some(&self.namespace), more)?;
        }
        self.bytes += more;
        Ok(())
    }
}

impl Drop for Room {
    fn drop(&mut self) {
        if self.bytes > 0 {
            let mut ledger = self.disk.ledger();
            ledger.unreserve(&self.namespace, self.bytes);
            ledger.close_if_empty(&self.namespace);
        }
    }
}

impl Drop for Pin {
    fn drop(&mut self) {
        let mut ledger = self.disk.ledger();
        self.blobs.iter().for_each(|&digest| ledger.pin(&self.namespace, Name::blob(digest), -1));
        ledger.close_if_empty(&self.namespace);
    }
}
