//! Files that appear whole or not at all.

use std::{
    fs::{DirBuilder, File, Metadata, TryLockError},
    io::{self, Read, Write},
    os::unix::fs::DirBuilderExt,
    path::Path,
    time::{Duration, SystemTime},
};

use preheat_proto::{Digest, Verified};
use serde::{Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

use crate::os::size_limit;

const LOCK_POLL: Duration = Duration::from_millis(2);
/// A file's time says when it was last used, this precisely, so that most reads write nothing.
const USE_RESOLUTION: Duration = Duration::from_secs(3600);

/// Released when it is dropped, or when the process dies.
pub(crate) struct Lock(#[expect(dead_code, reason = "closing it unlocks it")] File);

impl Lock {
    /// Waits for the lock at `path`, for as long as `keep_waiting` says so.
    pub(super) fn take(path: &Path, keep_waiting: impl Fn() -> bool) -> io::Result<Option<Self>> {
        let file = fs_err::File::create(path)?.into_file();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Some(Self(file))),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if keep_waiting() => std::thread::sleep(LOCK_POLL),
                Err(TryLockError::WouldBlock) => return Ok(None),
            }
        }
    }
}

pub(super) fn age(found: &Metadata) -> Duration {
    found.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

pub(super) fn note_use(file: &File, found: &Metadata) {
    if age(found) > USE_RESOLUTION {
        // A store that cannot be written is not trimmed either.
        let _ = file.set_modified(SystemTime::now());
    }
}

pub(crate) fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot create {}: {error}", folder.display()))
    })
}

pub(super) fn write_atomically(path: &Path, parts: &[&[u8]]) -> io::Result<File> {
    size_limit::check(parts.iter().map(|part| part.len() as u64).sum())?;
    let folder = path.parent().expect("store paths have a folder");
    let mut file = match NamedTempFile::new_in(folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            create_private_folder(folder)?;
            NamedTempFile::new_in(folder)?
        }
        file => file?,
    };
    parts.iter().try_for_each(|part| file.write_all(part))?;
    Ok(file.persist(path)?)
}

/// Writes bytes, followed by their digest.
pub(super) fn write_sealed(path: &Path, bytes: &Verified) -> io::Result<()> {
    write_atomically(path, &[bytes, &bytes.digest().0]).map(drop)
}

/// Whether a read puts off the file's removal.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Counted,
    Uncounted,
}

/// `None` if there is no such file, and an error if it is damaged.
pub(super) fn read_sealed(path: &Path, kind: Use) -> io::Result<Option<Verified>> {
    let mut file = match fs_err::File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        file => file?,
    };
    let found = file.metadata()?;
    if kind == Use::Counted {
        note_use(file.file(), &found);
    }
    let mut bytes = vec![0; found.len() as usize];
    file.read_exact(&mut bytes)?;
    let (body, digest) = bytes.split_last_chunk().ok_or_else(|| damaged(path))?;
    let (length, digest) = (body.len(), Digest(*digest));
    bytes.truncate(length);
    Verified::check(bytes, digest).map(Some).map_err(|_| damaged(path))
}

pub(super) fn write_value(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
    write_sealed(path, &Verified::made_here(bytes))
}

pub(super) fn read_value<T: DeserializeOwned>(path: &Path, kind: Use) -> io::Result<Option<T>> {
    let decode = |bytes: Verified| postcard::from_bytes(&bytes).map_err(|_| damaged(path));
    read_sealed(path, kind)?.map(decode).transpose()
}

fn damaged(path: &Path) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{} is damaged", path.display()))
}
