//! Where things lie in the data folder.
//!
//! ```text
//! store-v1/                   the name carries the format's version
//!   lock                      held by the one server that uses the folder
//!   incoming/                 files being written; emptied at each start
//!   index/GENERATION/         sled
//!   namespaces/NAME-HASH/KIND/DIGEST
//! ```

use std::{
    fs::TryLockError,
    io,
    path::{Path, PathBuf},
};

use preheat_proto::{Digest, Namespace};
use walkdir::{DirEntry, WalkDir};

use crate::{
    ServerError,
    locks::while_busy,
    store::{Address, Time},
};

pub(super) struct Folder {
    pub root: PathBuf,
    pub incoming: PathBuf,
    _lock: fs_err::File,
}

impl Folder {
    pub fn open(data: &Path, name: &str) -> Result<Self, ServerError> {
        let root = data.join(name);
        fs_err::create_dir_all(root.join("namespaces"))?;

        let lock = fs_err::File::create(root.join("lock"))?;
        let held = |error: &TryLockError| matches!(error, TryLockError::WouldBlock);
        while_busy(|| lock.file().try_lock(), held).map_err(|error| match error {
            TryLockError::WouldBlock => ServerError::DataInUse(data.into()),
            TryLockError::Error(error) => error.into(),
        })?;

        let incoming = root.join("incoming");
        fs_err::create_dir_all(&incoming)?;
        for unfinished in fs_err::read_dir(&incoming)? {
            fs_err::remove_file(unfinished?.path())?;
        }
        Ok(Self { root, incoming, _lock: lock })
    }

    pub fn of_namespace(&self, namespace: &Namespace) -> PathBuf {
        // The hash keeps `main` and `Main` apart on a file system that ignores case.
        let hash = Digest::of(namespace.as_str().as_bytes()).to_string();
        self.root.join(format!("namespaces/{namespace}-{}", &hash[..16]))
    }

    pub fn path(&self, Address { namespace, name }: &Address) -> PathBuf {
        self.of_namespace(namespace).join(format!("{}/{}", name.kind, name.digest))
    }

    /// Each blob and reference with its length and last use, oldest first. Other files are ignored.
    pub fn scan(&self) -> io::Result<Vec<(Address, u64, Time)>> {
        let (now, mut found) = (Time::now(), Vec::new());
        for entry in WalkDir::new(self.root.join("namespaces")).min_depth(3).max_depth(3) {
            let entry = entry?;
            if let Some(address) = self.address_of(&entry) {
                let metadata = entry.metadata()?;
                let used = Time::from(metadata.modified()?).min(now);
                found.push((address, metadata.len(), used));
            }
        }
        found.sort_unstable_by_key(|&(_, _, used)| used);
        Ok(found)
    }

    fn address_of(&self, entry: &DirEntry) -> Option<Address> {
        let mut parts = entry.path().iter().rev().map(|part| part.to_str());
        let (digest, kind, folder) = (parts.next()??, parts.next()??, parts.next()??);
        let address = Address::parse(folder.rsplit_once('-')?.0, kind, digest)?;
        (entry.file_type().is_file() && self.path(&address) == entry.path()).then_some(address)
    }
}
