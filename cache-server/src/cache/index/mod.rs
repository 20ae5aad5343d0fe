//! The index from a source to its payload. It only repeats what the references say.
//!
//! Its files grow with every change, and it keeps entries whose blobs are gone. So once it has
//! doubled, is full or has failed, it is rebuilt: a new generation is filled beside it, newest
//! entries first, and takes its place.

mod generations;
mod table;

use std::{
    io,
    sync::{
        Arc, Mutex, RwLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use preheat_proto::Namespace;

pub(super) use self::table::{Entry, Key};
use self::{
    generations::{Generations, SLACK},
    table::Table,
};
use crate::{
    locks::lock,
    store::{Address, Disk, Time},
};

/// How many entries are copied to a new generation at a time. Writers wait meanwhile.
const COPY_STEP: usize = 1024;

pub(super) struct Index {
    generations: Generations,
    /// `None` while the disk is too full for one.
    current: RwLock<Option<Table>>,
    /// The generation that is being filled. Writers hold this lock, and write to both.
    next: Mutex<Option<Table>>,
    has_failed: AtomicBool,
    is_full: AtomicBool,
}

impl Index {
    pub fn open(disk: Arc<Disk>) -> Self {
        let generations = Generations(disk);
        let current = generations.open_oldest();
        generations.remove_all_but(current.as_ref());
        let current = current.or_else(|| generations.create().ok());
        generations.charge(0);
        let (next, has_failed, is_full) = Default::default();
        Self { generations, current: current.into(), next, has_failed, is_full }
    }

    fn current(&self) -> Option<Table> {
        self.current.read().expect("nothing panics under this lock").clone()
    }

    fn replace_current(&self, table: Table) {
        *self.current.write().expect("nothing panics under this lock") = Some(table);
    }

    /// A failure of sled leads to misses and a rebuild, and never fails a call.
    fn tolerate<T>(&self, result: io::Result<T>) -> Option<T> {
        let note = |error: &_| {
            if !self.has_failed.swap(true, Relaxed) {
                tracing::warn!("the index will be rebuilt: {error}");
            }
        };
        result.inspect_err(note).ok()
    }

    pub fn get(&self, key: &Key) -> Option<Entry> {
        self.tolerate(self.current()?.get(key))?
    }

    /// Whether the newest generation has `mark`, and so has the entries that it stands for.
    pub fn has_mark(&self, mark: &Key) -> bool {
        let table = lock(&self.next).clone().or_else(|| self.current());
        table.and_then(|table| self.tolerate(table.has(mark))).unwrap_or(false)
    }

    /// Records each entry over any older one, and then `mark`. Waits for the disk once.
    pub fn insert(&self, entries: &[(Key, Entry)], written: Time, mark: &Key) -> io::Result<()> {
        let next = lock(&self.next);
        for table in self.current().iter().chain(&*next) {
            let Some(mut changes) = self.tolerate(table.changes(entries)) else { continue };
            let is_recent = written >= table.began;
            if !self.generations.make_room(table, &changes, is_recent)? {
                changes.clear();
                let is_newest = next.as_ref().is_none_or(|next| std::ptr::eq(next, table));
                self.is_full.fetch_or(is_recent && is_newest, Relaxed);
            }
            self.tolerate(table.write(&changes, Some(mark)));
        }
        self.generations.evict_for(0);
        Ok(())
    }

    pub fn clear(&self, namespace: &Namespace) {
        let next = lock(&self.next);
        for table in self.current().iter().chain(&*next) {
            self.tolerate(table.remove_all(namespace));
        }
        self.generations.evict_for(0);
    }

    /// Reads everything, so that damage is found before a lookup meets it.
    pub fn check(&self) {
        if let Some(table) = self.current() {
            self.tolerate(table.check());
        }
    }

    pub fn needs_rebuild(&self) -> bool {
        let has_doubled = |table: Table| {
            let first = self.tolerate(table.first_size());
            first.is_none_or(|first| table.size() > 2 * first + SLACK)
        };
        self.has_failed.load(Relaxed)
            || self.is_full.load(Relaxed)
            || self.current().is_none_or(has_doubled)
    }

    /// Makes a new generation. `refill` has to insert the entries of all references. Other entries
    /// are copied from the old generation if their payload is `wanted`.
    pub fn rebuild(
        &self,
        refill: impl FnOnce(),
        wanted: impl Fn(&Address) -> bool,
    ) -> io::Result<()> {
        let new = self.generations.create()?;
        let has_failed = self.has_failed.swap(false, Relaxed);
        let old = self.current().filter(|_| !has_failed);
        let mut next = lock(&self.next);
        // Writes may fill the new generation before it is done, and then it needs a rebuild too.
        self.is_full.store(false, Relaxed);
        match old {
            Some(_) => *next = Some(new.clone()),
            // With no old generation, lookups use the new one while it is being filled.
            None => self.replace_current(new.clone()),
        }
        drop(next);

        refill();
        let copied = old.map_or(Ok(()), |old| self.copy(&old, &new, wanted));
        let filled = copied.and_then(|()| new.set_first_size());
        let mut next = lock(&self.next);
        if let Some(new) = next.take().filter(|_| filled.is_ok()) {
            self.replace_current(new);
        }
        self.is_full.fetch_or(filled.is_err(), Relaxed);
        self.generations.remove_all_but(self.current().as_ref());
        self.generations.evict_for(0);
        filled
    }

    fn copy(&self, old: &Table, new: &Table, wanted: impl Fn(&Address) -> bool) -> io::Result<()> {
        let mut after = None;
        loop {
            let _no_writer = lock(&self.next);
            let step = old.entries_after(after.as_ref(), COPY_STEP);
            let mut entries = self.tolerate(step).unwrap_or_default();
            let Some((last, _)) = entries.last() else { return Ok(()) };
            after = Some(last.clone());
            entries.retain(|(key, entry)| {
                key.namespace().is_some_and(|of| wanted(&Address::blob(&of, entry.payload)))
            });
            let changes = new.changes(&entries)?;
            if !self.generations.make_room(new, &changes, false)? {
                return Ok(());
            }
            new.write(&changes, None)?;
        }
    }
}
