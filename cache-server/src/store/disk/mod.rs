//! Files that appear whole or not at all, and that stay within the cap and the quotas.
//!
//! Room is made before a file is written, so the cap holds at every moment.

mod folder;
mod ledger;

use std::{
    io::{self, Write},
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, atomic::Ordering::Relaxed},
    time::SystemTime,
};

use preheat_proto::{Digest, Namespace};
use tempfile::NamedTempFile;

pub(crate) use self::ledger::{NoRoom, Usage};
use self::{
    folder::Folder,
    ledger::{Ledger, cost},
};
use super::{
    Counts,
    name::{Address, Kind, Name},
    time::Time,
};
use crate::{Quota, ServerError, StorageConfig, busy::lock, error::CallResult};

pub(super) struct Disk {
    folder: Folder,
    cap: u64,
    quotas: Vec<Quota>,
    ledger: Mutex<Ledger>,
    /// Held while a file is renamed or removed, so that the ledger and the folder agree. A read
    /// needs only the ledger, which is never held while the disk is waited for.
    changing: Mutex<()>,
    counts: Arc<Counts>,
}

/// A file that is being written, with its room. It is deleted unless it is committed.
pub(super) struct Draft {
    pub file: NamedTempFile,
    room: Room,
}

struct Room {
    disk: Arc<Disk>,
    namespace: Namespace,
    bytes: u64,
}

/// Keeps blobs from being evicted for as long as it lasts, even those that are yet to come.
pub(super) struct Pin {
    disk: Arc<Disk>,
    namespace: Namespace,
    blobs: Vec<Digest>,
}

fn blob(digest: Digest) -> Name {
    Name { kind: Kind::Blobs, digest }
}

impl Disk {
    pub fn open(
        data: &Path,
        name: &str,
        storage: &StorageConfig,
        quotas: Vec<Quota>,
        counts: &Arc<Counts>,
    ) -> Result<Self, ServerError> {
        let cap = storage.checked_max_size()?;
        let folder = Folder::open(data, name)?;
        let mut ledger = Ledger::default();
        for found in folder.scan()? {
            ledger.insert(&found.address, cost(found.length), found.used);
        }
        let (ledger, changing, counts) = (ledger.into(), Mutex::default(), counts.clone());
        Ok(Self { folder, cap, quotas, ledger, changing, counts })
    }

    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        lock(&self.ledger)
    }

    pub fn index_folder(&self) -> PathBuf {
        self.folder.root.join("index")
    }

    pub fn total_usage(&self) -> (u64, u64) {
        (self.ledger().total(), self.cap)
    }

    pub fn usage(&self, namespace: &Namespace) -> Usage {
        Usage { quota: Quota::of(&self.quotas, namespace), ..self.ledger().usage(namespace) }
    }

    pub fn contains(&self, address: &Address) -> bool {
        self.ledger().contains(address)
    }

    pub fn addresses(&self, wanted: impl Fn(&Namespace, Kind) -> bool) -> Vec<Address> {
        self.ledger().addresses(wanted)
    }

    /// This does not count as a use.
    pub fn open_file(&self, address: &Address) -> io::Result<Option<fs_err::File>> {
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

    /// Notes that files were used, in this order.
    pub fn touch(&self, namespace: &Namespace, names: impl IntoIterator<Item = Name>) {
        let (now, mut ledger) = (Time::now(), self.ledger());
        names.into_iter().for_each(|name| ledger.touch(namespace, name, now));
    }

    /// Writes recent uses into the files' times, which no read should wait for.
    pub fn stamp_uses(&self) {
        let unstamped = std::mem::take(&mut self.ledger().unstamped);
        for address in unstamped {
            let file = std::fs::File::open(self.folder.path(&address));
            // At worst the next start takes the file for older than it is.
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
        }
    }

    pub fn touch_blobs(&self, namespace: &Namespace, blobs: impl IntoIterator<Item = Digest>) {
        self.touch(namespace, blobs.into_iter().map(blob));
    }

    /// Spares a blob from eviction until it is released, or its publish has clearly been given up.
    pub fn hold(&self, namespace: &Namespace, digest: Digest) {
        let _no_eviction = lock(&self.changing);
        self.ledger().hold(namespace, blob(digest), true);
    }

    pub fn release(&self, namespace: &Namespace, blobs: impl IntoIterator<Item = Digest>) {
        let mut ledger = self.ledger();
        for digest in blobs {
            ledger.hold(namespace, blob(digest), false);
        }
    }

    pub fn pin(self: &Arc<Self>, namespace: &Namespace, blobs: Vec<Digest>) -> Pin {
        let (_no_eviction, mut ledger) = (lock(&self.changing), self.ledger());
        blobs.iter().for_each(|&digest| ledger.pin(namespace, blob(digest), 1));
        Pin { disk: self.clone(), namespace: namespace.clone(), blobs }
    }

    /// Refuses bytes that would not fit even if all that can be evicted were.
    pub fn check_fit(&self, namespace: &Namespace, bytes: u64) -> Result<(), NoRoom> {
        let ledger = self.ledger();
        if let Some(quota) = Quota::of(&self.quotas, namespace) {
            ledger.victim_of_quota(namespace, bytes, quota)?;
        }
        ledger.victim_of_cap(bytes, self.cap).map(drop)
    }

    /// Starts a file of at most `length` bytes, evicting others if need be.
    pub fn draft(self: &Arc<Self>, namespace: &Namespace, length: u64) -> CallResult<Draft> {
        let bytes = cost(length);
        let changing = lock(&self.changing);
        self.make_room(Some(namespace), bytes)?;
        self.ledger().reserve(namespace, bytes);
        drop(changing);
        let room = Room { disk: self.clone(), namespace: namespace.clone(), bytes };
        Ok(Draft { file: NamedTempFile::new_in(&self.folder.incoming)?, room })
    }

    /// Moves a draft into place, over any file that has the name.
    pub fn commit(&self, mut draft: Draft, name: Name, is_held: bool) -> io::Result<()> {
        let address = Address { namespace: draft.room.namespace.clone(), name };
        let path = self.folder.path(&address);
        let _changing = lock(&self.changing);
        fs_err::create_dir_all(path.parent().expect("a file's path has a folder"))?;
        draft.file.persist(path)?;
        let mut ledger = self.ledger();
        let bytes = std::mem::take(&mut draft.room.bytes);
        ledger.unreserve(&address.namespace, bytes);
        ledger.insert(&address, bytes, Time::now());
        if is_held {
            ledger.hold(&address.namespace, name, true);
        }
        Ok(())
    }

    /// Replaces a small file, such that a power cut leaves either the old one or the new.
    pub fn write(self: &Arc<Self>, address: &Address, bytes: &[u8]) -> CallResult<()> {
        let mut draft = self.draft(&address.namespace, bytes.len() as u64)?;
        draft.file.write_all(bytes)?;
        draft.file.as_file().sync_data()?;
        Ok(self.commit(draft, address.name, false)?)
    }

    /// Says whether there was such a file.
    pub fn remove(&self, address: &Address) -> bool {
        self.remove_if(address, || true)
    }

    /// Removes a file that turned out damaged, unless a writer has replaced it since it was opened.
    pub fn remove_damaged(&self, address: &Address, file: &fs_err::File) {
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
        let bytes = self.ledger().remove(address);
        if let Err(error) = fs_err::remove_file(self.folder.path(address))
            && error.kind() != io::ErrorKind::NotFound
        {
            tracing::error!("{error}");
        }
        if self.ledger().close_if_empty(&address.namespace) {
            let _ = fs_err::remove_dir_all(self.folder.of_namespace(&address.namespace));
        }
        bytes
    }

    /// Sets the room that the index takes. The next [`Self::trim`] or draft makes up for it.
    pub fn set_overhead(&self, bytes: u64) {
        self.ledger().overhead = bytes;
    }

    /// Evicts what it can of all that is past the cap.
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

    /// The caller holds `changing`.
    fn make_room(&self, namespace: Option<&Namespace>, bytes: u64) -> Result<(), NoRoom> {
        let quota = namespace.and_then(|name| Some((name, Quota::of(&self.quotas, name)?)));
        loop {
            let ledger = self.ledger();
            let over_quota = quota.map(|(name, quota)| ledger.victim_of_quota(name, bytes, quota));
            let victim = match over_quota.transpose()?.flatten() {
                None => ledger.victim_of_cap(bytes, self.cap)?,
                victim => victim,
            };
            drop(ledger);
            let Some(victim) = victim else { return Ok(()) };
            self.counts.evicted.files.fetch_add(1, Relaxed);
            self.counts.evicted.bytes.fetch_add(self.unlink(&victim).unwrap_or(0), Relaxed);
        }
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
        self.blobs.iter().for_each(|&digest| ledger.pin(&self.namespace, blob(digest), -1));
        ledger.close_if_empty(&self.namespace);
    }
}
