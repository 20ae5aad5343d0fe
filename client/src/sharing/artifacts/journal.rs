//! What has yet to be published, as lines of JSON in the store.
//!
//! A tool may kill its workers. Each artifact is written down as it is made, so none is lost.

use std::{
    io,
    path::PathBuf,
    time::{Duration, Instant},
};

use preheat_proto::Digest;
use serde::{Deserialize, Serialize};

use super::list::Entry;
use crate::{os::size_limit, program::ProgramCache, store::Lock};

/// Others hold the lock for one write.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Serialize, Deserialize)]
pub(super) struct Pending {
    pub list: Digest,
    pub entry: Entry,
    /// Whether it was just made, so that whatever the server has under its key is to be replaced.
    pub is_new: bool,
}

fn path(cache: &ProgramCache) -> PathBuf {
    cache.folder.path().join("unpublished")
}

fn lock(cache: &ProgramCache) -> io::Result<Lock> {
    let began = Instant::now();
    cache.folder.lock(|| began.elapsed() < PATIENCE)?.ok_or(io::ErrorKind::TimedOut.into())
}

pub(super) fn is_empty(cache: &ProgramCache) -> bool {
    !path(cache).metadata().is_ok_and(|found| found.len() > 0)
}

pub(super) fn add(cache: &ProgramCache, pending: &[Pending]) -> io::Result<()> {
    let mut lines = Vec::new();
    for one in pending {
        // Before the line, so that one which was cut short does not spoil the next.
        lines.push(b'\n');
        serde_json::to_writer(&mut lines, one)?;
    }
    let _lock = lock(cache)?;
    let file = fs_err::File::options().create(true).append(true).open(path(cache))?;
    size_limit::append(file.file(), &lines)
}

/// What waits, the newest first, and its length for [`remove`].
pub(super) fn read(cache: &ProgramCache) -> io::Result<(Vec<Pending>, usize)> {
    let _lock = lock(cache)?;
    let bytes = if is_empty(cache) { Vec::new() } else { fs_err::read(path(cache))? };
    let lines = bytes.rsplit(|&byte| byte == b'\n');
    Ok((lines.filter_map(|line| serde_json::from_slice(line).ok()).collect(), bytes.len()))
}

/// Removes what [`read`] gave, and keeps what was added since.
pub(super) fn remove(cache: &ProgramCache, length: usize) -> io::Result<()> {
    let _lock = lock(cache)?;
    let bytes = fs_err::read(path(cache))?;
    fs_err::write(path(cache), bytes.get(length..).unwrap_or_default())
}
