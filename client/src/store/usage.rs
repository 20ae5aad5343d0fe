//! A running estimate of the store's size, so that a save need not measure it.
//!
//! The file `usage` is a list of little-endian `u64`s: the last measurement, and then what each
//! writer has added since. Appends this small are atomic, so writers take no lock.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::files::write_atomically;
use crate::os::size_limit;

/// An estimate misses what engines write by themselves, so it is trusted for this many additions.
const MOST_ADDITIONS: usize = 256;
const BLOCK: u64 = 4096;

pub(super) struct Usage(PathBuf);

/// The room that a file of this length takes.
pub(super) fn on_disk(length: usize) -> u64 {
    (length as u64).next_multiple_of(BLOCK)
}

impl Usage {
    pub fn of(store: &Path) -> Self {
        Self(store.join("usage"))
    }

    /// Where there is no estimate, a measurement is due, which will count these bytes.
    pub fn add(&self, bytes: u64) {
        if let Ok(file) = fs_err::File::options().append(true).open(&self.0) {
            let _ = size_limit::append(file.file(), &bytes.to_le_bytes());
        }
    }

    /// Whether the store is known to be within `cap`.
    pub fn is_within(&self, cap: u64) -> bool {
        self.amounts().is_some_and(|amounts| amounts.len() <= MOST_ADDITIONS && sum(amounts) <= cap)
    }

    /// Replaces the estimate by what `measure` gives, plus what is added in the meantime.
    pub fn renew(&self, measure: impl FnOnce() -> u64) -> io::Result<()> {
        let before = self.amounts().map_or(0, |amounts| amounts.len());
        let measured = measure();
        let meanwhile = self.amounts().into_iter().flatten().skip(before);
        write_atomically(&self.0, &[&sum(meanwhile.chain([measured])).to_le_bytes()]).map(drop)
    }

    fn amounts(&self) -> Option<Vec<u64>> {
        let bytes = fs_err::read(&self.0).ok()?;
        let (amounts @ [_, ..], []) = bytes.as_chunks() else { return None };
        Some(amounts.iter().copied().map(u64::from_le_bytes).collect())
    }
}

fn sum(amounts: impl IntoIterator<Item = u64>) -> u64 {
    amounts.into_iter().fold(0, u64::saturating_add)
}
