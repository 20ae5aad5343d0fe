//! What a graph assumes of the file system, and how that is checked.

mod file_system;
mod freshness;
mod observer;
mod stamp;
mod status;

use std::{
    fs::File,
    io::{self, Read},
};

use camino::Utf8PathBuf;
use preheat_proto::Digest;
use rustix::fs::{AtFlags, FileType, Mode, OFlags};

use self::status::stamp_at;
pub(crate) use self::{
    file_system::FileSystem, freshness::Freshness, observer::Observer, stamp::Stamp, status::Status,
};
use crate::resolve::Entry;

/// The largest file that is loaded as a module or a `package.json`.
const MAX_FILE_BYTES: u64 = 512 << 20;

/// Something that is true of a path in every checkout that a graph fits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// What `lstat` finds there.
    Is(Entry),
    /// It is a regular file with this hash.
    Content(Digest),
}

/// A fact that was seen to hold.
#[derive(Debug)]
pub(crate) struct Observation {
    pub path: Utf8PathBuf,
    pub fact: Fact,
    /// While the file keeps this stamp, the fact still holds.
    pub stamp: Option<Stamp>,
}

/// The result of checking a fact.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Fails,
    /// With the stamp that spares the next check, if there is one to be trusted.
    Holds(Option<Stamp>),
}

impl Fact {
    /// Checks the fact for `path`. A file that still has the
    /// `known` stamp is not opened.
    pub fn check(&self, path: &str, known: Option<Stamp>) -> Verdict {
        let holds = match self {
            Self::Is(expected) => entry_at(path) == *expected,
            Self::Content(hash) => {
                if known.is_some() && stamp_at(path) == known {
                    return Verdict::Holds(known);
                }
                match hash_at(path) {
                    Ok((found, stamp)) if found == *hash => return Verdict::Holds(stamp),
                    _ => false,
                }
            }
        };
        if holds { Verdict::Holds(None) } else { Verdict::Fails }
    }
}

/// What is at `path`. Anything that cannot be a module, such as a socket, counts as absent.
fn entry_at(path: &str) -> Entry {
    let found = rustix::fs::statat(rustix::fs::CWD, path, AtFlags::SYMLINK_NOFOLLOW);
    match found.ok().map(|stat| FileType::from_raw_mode(stat.st_mode)) {
        Some(FileType::RegularFile) => Entry::File,
        Some(FileType::Directory) => Entry::Directory,
        Some(FileType::Symlink) => rustix::fs::readlinkat(rustix::fs::CWD, path, Vec::new())
            .ok()
            .and_then(|target| target.into_string().ok())
            .map_or(Entry::Absent, Entry::Link),
        _ => Entry::Absent,
    }
}

/// A regular file and its length. The stamp is taken first, so a write during a read outdates it.
fn open_at(path: &str) -> io::Result<(File, usize, Option<Stamp>)> {
    // Without NONBLOCK, a pipe in the file's place would hang the open.
    let flags = OFlags::RDONLY | OFlags::CLOEXEC | OFlags::NOFOLLOW | OFlags::NONBLOCK;
    let file = File::from(rustix::fs::openat(rustix::fs::CWD, path, flags, Mode::empty())?);
    let Status { is_file, size, stamp } = Status::of(&file)?;
    if !is_file {
        return Err(io::Error::other("it is not a regular file"));
    }
    if size > MAX_FILE_BYTES {
        return Err(io::Error::other(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok((file, size as usize, stamp.and_then(Stamp::if_settled)))
}

pub(crate) fn read_at(path: &str) -> io::Result<(Vec<u8>, Option<Stamp>)> {
    let (file, length, stamp) = open_at(path)?;
    Ok((read_to_end(file, length)?, stamp))
}

fn read_to_end(file: File, likely_length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(likely_length + 1);
    file.take(MAX_FILE_BYTES).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A container does this for every source, so it spares the read that would only find the end.
fn hash_at(path: &str) -> io::Result<(Digest, Option<Stamp>)> {
    let (mut file, length, stamp) = open_at(path)?;
    if stamp.is_none() {
        // Nothing vouches for the length either.
        return Ok((Digest::of(&read_to_end(file, length)?), None));
    }
    let mut bytes = vec![0; length];
    file.read_exact(&mut bytes)?;
    Ok((Digest::of(&bytes), stamp))
}

/// Waits, briefly, until the file at `path` can be given a stamp, if it ever can.
pub(crate) fn wait_until_settled(path: &str) {
    if let Some(stamp) = stamp_at(path) {
        stamp.wait_until_settled();
    }
}
