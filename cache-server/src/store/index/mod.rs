//! The index from a source to its payload. It only repeats what the references say.
//!
//! Its files grow with every change, and it keeps entries whose blobs are gone. So once it has
//! doubled, or has failed, it is renewed: a new generation is filled beside it and takes its place.

mod entries;
mod table;

use std::{
    io,
    path::PathBuf,
    sync::{
        Arc, Mutex, RwLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use preheat_proto::{Digest, Namespace};
use walkdir::WalkDir;

use self::table::{Entry, Key, Table};
use super::disk::Disk;
use crate::busy::lock;

/// What sled may add to its files for any write, however small, and the folders around them.
const SLACK: u64 = 1 << 20;
/// What it adds for each byte of an entry, at a generous guess.
const AMPLIFICATION: u64 = 3;
/// Entries copied to a new generation while writers wait.
const COPY_STEP: usize = 4096;

pub(super) struct Index {
    disk: Arc<Disk>,
    /// `None` until a renewal replaces one that could not be opened.
    current: RwLock<Option<Table>>,
    /// The generation that is being filled. Writers hold this lock, and write to both.
    next: Mutex<Option<Table>>,
    has_failed: AtomicBool,
}

impl Index {
    /// Opens the oldest generation, as any newer one is unfinished.
    pub fn open(disk: Arc<Disk>) -> Self {
        let oldest = generations(&disk).into_iter().min_by_key(|(number, _)| *number);
        let current = oldest.and_then(|(_, path)| {
            Table::open(path).inspect_err(|e| tracing::warn!("the index will be rebuilt: {e}")).ok()
        });
        let (next, has_failed) = Default::default();
        let index = Self { disk, current: current.into(), next, has_failed };
        index.remove_other_generations();
        if index.current().is_none()
            && let Some(table) = index.tolerate(index.new_generation())
        {
            index.replace_current(table);
        }
        index.disk.set_overhead(index.size() + SLACK);
        index
    }

    fn current(&self) -> Option<Table> {
        self.current.read().expect("nothing panics under this lock").clone()
    }

    fn replace_current(&self, table: Table) {
        *self.current.write().expect("nothing panics under this lock") = Some(table);
    }

    /// A failure of sled costs misses and a renewal, and never a call.
    fn tolerate<T>(&self, result: io::Result<T>) -> Option<T> {
        let note = |error: &_| {
            if !self.has_failed.swap(true, Relaxed) {
                tracing::warn!("the index will be rebuilt: {error}");
            }
        };
        result.inspect_err(note).ok()
    }

    fn get(&self, key: &Key) -> Option<Entry> {
        self.tolerate(self.current()?.get(key))?
    }

    /// Whether `mark` is set in the generation that will last.
    fn is_marked(&self, mark: &Key) -> bool {
        let table = lock(&self.next).clone().or_else(|| self.current());
        table.and_then(|table| self.tolerate(table.has(mark))).unwrap_or(false)
    }

    /// Records each entry over any older one, and then `mark`. Waits for the disk once.
    fn insert(&self, entries: &[(Key, Entry)], mark: &Key) -> io::Result<()> {
        let next = lock(&self.next);
        for table in self.current().iter().chain(&*next) {
            let Some(changes) = self.tolerate(table.changes(entries)) else { continue };
            self.make_room(&changes)?;
            self.tolerate(table.write(&changes, Some(mark)));
        }
        self.measure();
        Ok(())
    }

    pub fn forget(&self, namespace: &Namespace) {
        let next = lock(&self.next);
        for table in self.current().iter().chain(&*next) {
            self.tolerate(table.remove_all(namespace));
        }
        self.measure();
    }

    fn make_room(&self, changes: &[&(Key, Entry)]) -> io::Result<()> {
        let bytes: usize = changes.iter().map(|(key, entry)| key.len() + entry.len()).sum();
        let growth = bytes as u64 * AMPLIFICATION + SLACK;
        self.disk.set_overhead(self.size() + growth);
        self.disk.trim_to_cap();
        self.check_free_space(growth)
    }

    /// Once a write has failed sled refuses reads too, so it must never meet a full disk.
    fn check_free_space(&self, bytes: u64) -> io::Result<()> {
        let folder = self.disk.index_folder();
        let disk = rustix::fs::statvfs(folder.parent().expect("the index lies in the store"))?;
        let fits = disk.f_bavail * disk.f_frsize >= bytes;
        fits.then_some(()).ok_or(io::ErrorKind::StorageFull.into())
    }

    fn size(&self) -> u64 {
        size_of(self.disk.index_folder())
    }

    fn measure(&self) {
        self.disk.set_overhead(self.size() + SLACK);
        self.disk.trim_to_cap();
    }

    /// Reads everything, so that damage is found before a lookup meets it.
    pub fn check(&self) {
        if let Some(table) = self.current() {
            self.tolerate(table.check());
        }
    }

    pub fn needs_renewal(&self) -> bool {
        let Some(table) = self.current().filter(|_| !self.has_failed.load(Relaxed)) else {
            return true;
        };
        self.tolerate(table.first_size())
            .is_none_or(|first| size_of(table.path()) > 2 * first + SLACK)
    }

    /// Keeps the entries that are `wanted`. Then `refill` has to insert what the references say.
    pub fn renew(
        &self,
        wanted: impl Fn(Namespace, Digest) -> bool,
        refill: impl FnOnce(),
    ) -> io::Result<()> {
        let new = self.new_generation()?;
        let has_failed = self.has_failed.swap(false, Relaxed);
        let old = self.current().filter(|_| !has_failed);
        match old {
            Some(_) => *lock(&self.next) = Some(new.clone()),
            // A part of the new one serves lookups better than nothing does.
            None => self.replace_current(new.clone()),
        }

        let filled = old.map_or(Ok(()), |old| self.copy(&old, &new, wanted)).and_then(|()| {
            refill();
            new.set_first_size(size_of(new.path()))
        });
        let mut next = lock(&self.next);
        if let Some(new) = next.take().filter(|_| filled.is_ok()) {
            self.replace_current(new);
        }
        self.remove_other_generations();
        self.measure();
        filled
    }

    fn new_generation(&self) -> io::Result<Table> {
        self.check_free_space(SLACK)?;
        let number = generations(&self.disk).iter().map(|(number, _)| number + 1).max();
        Table::open(self.disk.index_folder().join(number.unwrap_or(1).to_string()))
    }

    fn copy(
        &self,
        old: &Table,
        new: &Table,
        wanted: impl Fn(Namespace, Digest) -> bool,
    ) -> io::Result<()> {
        let mut after = None;
        loop {
            let _no_writer = lock(&self.next);
            let step = old.entries_after(after.as_ref(), COPY_STEP);
            let mut entries = self.tolerate(step).unwrap_or_default();
            let Some((last, _)) = entries.last() else { return Ok(()) };
            after = Some(last.clone());
            entries
                .retain(|(key, entry)| key.namespace().is_some_and(|n| wanted(n, entry.payload)));
            let changes = new.changes(&entries)?;
            self.make_room(&changes)?;
            new.write(&changes, None)?;
        }
    }

    fn remove_other_generations(&self) {
        let current = self.current();
        // In case something else has taken the folder's place.
        let _ = fs_err::remove_file(self.disk.index_folder());
        let all = self.disk.index_folder().read_dir().into_iter().flatten().flatten();
        for path in all.map(|entry| entry.path()) {
            if current.as_ref().is_none_or(|table| table.path() != path) {
                // What stays still counts against the cap, and the next start tries again.
                let _ = fs_err::remove_dir_all(&path).or_else(|_| fs_err::remove_file(&path));
            }
        }
    }
}

fn generations(disk: &Disk) -> Vec<(u64, PathBuf)> {
    let entries = disk.index_folder().read_dir().into_iter().flatten().flatten();
    entries.filter_map(|e| Some((e.file_name().to_str()?.parse().ok()?, e.path()))).collect()
}

fn size_of(folder: impl AsRef<std::path::Path>) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|e| e.metadata().ok());
    files.map(|file| file.len().next_multiple_of(4096)).sum()
}
