//! The index's folders, and their share of the disk.

use std::{io, path::PathBuf, sync::Arc};

use super::table::{Entry, Key, Table, size_of_folder};
use crate::store::{Disk, Time};

/// What sled may add to its files for any write, however small, and the folders around them.
pub(super) const SLACK: u64 = 1 << 20;
/// What it adds for each byte of an entry, at a generous guess.
const AMPLIFICATION: u64 = 3;
/// A generation takes at most the cap divided by this.
const SHARE: u64 = 3;

pub(super) struct Generations(pub Arc<Disk>);

impl Generations {
    fn all(&self) -> impl Iterator<Item = (Option<u64>, PathBuf)> {
        let entries = self.0.index_folder().read_dir().into_iter().flatten().flatten();
        entries.map(|entry| (entry.file_name().to_string_lossy().parse().ok(), entry.path()))
    }

    fn most_bytes(&self) -> u64 {
        self.0.cap / SHARE
    }

    /// Opens the oldest generation, since a newer one is from a rebuild that was cut short. Gives
    /// `None` if it is damaged, or too large for a cap that has been lowered.
    pub fn open_oldest(&self) -> Option<Table> {
        let (_, path) = self.all().filter(|(number, _)| number.is_some()).min()?;
        if size_of_folder(&path) > self.most_bytes() + SLACK {
            return None;
        }
        let opened = Table::open(path, Time::default());
        opened.inspect_err(|error| tracing::warn!("the index will be rebuilt: {error}")).ok()
    }

    pub fn create(&self) -> io::Result<Table> {
        self.check_free_space(SLACK)?;
        let number = self.all().filter_map(|(number, _)| number).max().unwrap_or(0) + 1;
        Table::open(self.0.index_folder().join(number.to_string()), Time::now())
    }

    pub fn remove_all_but(&self, kept: Option<&Table>) {
        // In case something else has taken the folder's place.
        let _ = fs_err::remove_file(self.0.index_folder());
        for (_, path) in self.all().filter(|(_, path)| kept.is_none_or(|it| *it.path != **path)) {
            // What stays still counts against the cap, and the next start tries again.
            let _ = fs_err::remove_dir_all(&path).or_else(|_| fs_err::remove_file(&path));
        }
    }

    /// Says whether `changes` fit the table's share. Entries that are older than the table may fill
    /// only half of that, so that a rebuild always leaves room for new ones.
    pub fn make_room(
        &self,
        table: &Table,
        changes: &[&(Key, Entry)],
        is_recent: bool,
    ) -> io::Result<bool> {
        let bytes: u64 = changes.iter().map(|(key, entry)| (key.len() + entry.len()) as u64).sum();
        let fits = bytes == 0 || table.size() + bytes <= self.most_bytes() >> u8::from(!is_recent);
        let growth = if fits { bytes * AMPLIFICATION } else { 0 };
        self.evict_for(growth);
        self.check_free_space(growth + SLACK).map(|()| fits)
    }

    /// Once a write has failed sled refuses reads too, so it must never meet a full disk.
    fn check_free_space(&self, bytes: u64) -> io::Result<()> {
        let folder = self.0.index_folder();
        let disk = rustix::fs::statvfs(folder.parent().expect("the index lies in the store"))?;
        let fits = disk.f_bavail * disk.f_frsize >= bytes;
        fits.then_some(()).ok_or(io::ErrorKind::StorageFull.into())
    }

    /// Counts the index against the cap, with `growth` that is about to come.
    pub fn charge(&self, growth: u64) {
        self.0.set_overhead(size_of_folder(&self.0.index_folder()) + growth + SLACK);
    }

    /// Like [`Self::charge`], and evicts as much as that takes.
    pub fn evict_for(&self, growth: u64) {
        self.charge(growth);
        self.0.trim_to_cap();
    }
}
