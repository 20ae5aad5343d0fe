//! The data folder. Everything here blocks, and so runs off the async threads.
//!
//! ```text
//! store-v1/                   the name carries the format's version
//!   lock                      held by the one server that uses the folder
//!   incoming/                 files being written; emptied at each start
//!   index/                    sled: (namespace, engine id, source) to payload digest
//!   namespaces/NAME-HASH/
//!     blobs/AB/DIGEST         a blob's content
//!     programs/AB/KEY-HASH    a program key and its manifests
//! ```

mod blobs;
mod files;
mod payloads;
mod programs;
mod upload;

use std::{
    fs::TryLockError,
    io,
    path::{Path, PathBuf},
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use preheat_proto::{Digest, Namespace};

pub(crate) use self::{blobs::BlobFiles, upload::Upload};
use self::{
    files::Files,
    payloads::PayloadIndex,
    programs::{KeyLocks, ProgramKeys},
};
use crate::ServerError;

const FORMAT_FOLDER: &str = "store-v1";
const INDEX_CACHE_BYTES: u64 = 64 << 20;

/// An open data folder.
pub(crate) struct Store {
    namespaces: PathBuf,
    incoming: PathBuf,
    index: sled::Db,
    key_locks: Arc<KeyLocks>,
    _lock: fs_err::File,
}

/// One namespace's part of the store. A call is given nothing else, so it can see nothing else.
pub(crate) struct Space {
    pub blobs: BlobFiles,
    pub payloads: PayloadIndex,
    pub programs: ProgramKeys,
    /// Keeps the folder locked for as long as a call may write to it.
    _store: Arc<Store>,
}

impl Store {
    pub fn open(data: &Path) -> Result<Self, ServerError> {
        let root = data.join(FORMAT_FOLDER);
        fs_err::create_dir_all(&root)?;

        let lock = fs_err::File::create(root.join("lock"))?;
        let held = |error: &TryLockError| matches!(error, TryLockError::WouldBlock);
        while_busy(|| lock.file().try_lock(), held).map_err(|error| match error {
            TryLockError::WouldBlock => ServerError::DataInUse(data.into()),
            TryLockError::Error(error) => error.into(),
        })?;

        let incoming = root.join("incoming");
        if incoming.exists() {
            fs_err::remove_dir_all(&incoming)?;
        }
        fs_err::create_dir(&incoming)?;

        let path = root.join("index");
        let config = sled::Config::new().path(&path).cache_capacity(INDEX_CACHE_BYTES);
        // This is how sled reports its own lock, which can outlive ours by a moment.
        let held = |error: &sled::Error| matches!(error, sled::Error::Io(io) if io.kind() == io::ErrorKind::Other);
        let index = while_busy(|| config.open(), held)
            .map_err(|source| ServerError::Index { path, source })?;

        let namespaces = root.join("namespaces");
        Ok(Self { namespaces, incoming, index, key_locks: Arc::default(), _lock: lock })
    }

    pub fn space(self: &Arc<Self>, namespace: &Namespace) -> Space {
        // The hash keeps `main` and `Main` apart on a file system that ignores case.
        let hash = Digest::of(namespace.as_str().as_bytes()).to_string();
        let folder = self.namespaces.join(format!("{namespace}-{}", &hash[..16]));
        let files = |kind| Files::new(folder.join(kind), self.incoming.clone());
        Space {
            blobs: BlobFiles::new(files("blobs")),
            payloads: PayloadIndex::new(self.index.clone(), namespace.clone()),
            programs: ProgramKeys::new(files("programs"), self.key_locks.clone()),
            _store: self.clone(),
        }
    }
}

/// Retries briefly: a server that was just killed holds its locks and its port while it dies.
pub(crate) fn while_busy<T, E>(
    mut attempt: impl FnMut() -> Result<T, E>,
    is_busy: impl Fn(&E) -> bool,
) -> Result<T, E> {
    let give_up = Instant::now() + Duration::from_secs(2);
    loop {
        match attempt() {
            Err(error) if is_busy(&error) && Instant::now() < give_up => {
                thread::sleep(Duration::from_millis(10));
            }
            result => return result,
        }
    }
}
