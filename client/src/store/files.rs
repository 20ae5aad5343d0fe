//! Files that appear whole or not at all.

use std::{
    fs::{DirBuilder, File},
    io::{self, Write},
    os::unix::fs::DirBuilderExt,
    path::Path,
};

use preheat_proto::{Digest, Verified};
use serde::{Serialize, de::DeserializeOwned};
use tempfile::NamedTempFile;

pub(super) fn create_private_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(folder).map_err(|error| {
        io::Error::new(error.kind(), format!("cannot create {}: {error}", folder.display()))
    })
}

pub(super) fn write_atomically(path: &Path, parts: &[&[u8]]) -> io::Result<File> {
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

/// `None` if there is no such file, and an error if it is damaged.
pub(super) fn read_sealed(path: &Path) -> io::Result<Option<Verified>> {
    let mut bytes = match fs_err::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        bytes => bytes?,
    };
    let (body, digest) = bytes.split_last_chunk().ok_or_else(|| damaged(path))?;
    let (length, digest) = (body.len(), Digest(*digest));
    bytes.truncate(length);
    Verified::check(bytes, digest).map(Some).map_err(|_| damaged(path))
}

pub(super) fn write_value(path: &Path, value: &impl Serialize) -> io::Result<()> {
    let bytes = postcard::to_stdvec(value).map_err(io::Error::other)?;
    write_sealed(path, &Verified::made_here(bytes))
}

pub(super) fn read_value<T: DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
    let decode = |bytes: Verified| postcard::from_bytes(&bytes).map_err(|_| damaged(path));
    read_sealed(path)?.map(decode).transpose()
}

fn damaged(path: &Path) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, format!("{} is damaged", path.display()))
}
