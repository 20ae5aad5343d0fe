//! The local store, which many processes share with no daemon.
//!
//! ```text
//! v1/
//!   payloads/a/<key>     a payload, then its digest
//!   programs/<id>/       one entry file in one checkout: see `program.rs`
//!   loaders/<id>/        what a runtime has to put on disk in order to be loaded
//!   servers/<id>         its time is when that server last failed
//!   starts, starts.old   the latest starts: see `journal.rs`
//!   usage                an estimate of the size: see `usage.rs`
//!   trim.lock            held while trimming
//! ```
//!
//! Files appear by renaming and never change, and each is checked against a digest, so readers
//! take no lock and a crash leaves nothing but a miss.

mod catalog;
mod evicted;
mod files;
mod journal;
mod loaders;
mod program;
mod size_limit;
mod trim;
mod usage;

use std::{
    io,
    os::unix::fs::MetadataExt,
    path::{Path, PathBuf},
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering::Relaxed},
    },
};

use camino::Utf8Path;
use preheat_proto::{Digest, EngineId, Namespace, ResolverId, SourceKey, Verified};
use rustix::fs::{StatVfsMountFlags, statvfs};

pub use self::{
    catalog::{Catalog, Contents, StoredProgram},
    journal::Start,
    loaders::{LASTING_LOADER_FILE, baked_loader, loader_folder, note_loader_use},
};
pub(crate) use self::{
    files::Lock,
    program::{About, Day, Linked, ProgramFolder, Record},
    size_limit::append,
};
use self::{
    files::{Use, read_sealed, write_sealed},
    usage::Usage,
};
use crate::Config;

/// The room that a store's own folders take.
const EMPTY_STORE: u64 = 96 << 10;

/// A store, as one engine in one namespace sees it.
pub(crate) struct Store {
    folder: PathBuf,
    namespace: Namespace,
    engine: EngineId,
    growth: Growth,
    reading: Use,
}

/// What this process has written, and has yet to add to the store's [`Usage`].
#[derive(Clone, Default)]
struct Growth(Arc<AtomicU64>);

impl Growth {
    fn add(&self, length: usize) {
        self.0.fetch_add(usage::on_disk(length), Relaxed);
    }
}

/// The folder of this format version in the store that `config` names, or `None` if the cache is off.
fn open_store(config: &Config) -> io::Result<Option<PathBuf>> {
    let open = if config.read_only { open_baked } else { open_own };
    config.store.as_deref().map(open).transpose()
}

fn open_to_others(folder: &Path) -> io::Error {
    io::Error::other(format!("other users can write to {}", folder.display()))
}

/// To name a store that is only read is to trust its owner, but nobody else.
fn open_baked(folder: &Path) -> io::Result<PathBuf> {
    let folder = std::path::absolute(folder)?.join("v1");
    let is_mounted_read_only =
        || statvfs(&folder).is_ok_and(|mount| mount.f_flag.contains(StatVfsMountFlags::RDONLY));
    // Unlike its metadata, a folder's listing shows whether this user may read it.
    if fs_err::File::open(&folder)?.metadata()?.mode() & 0o022 != 0 && !is_mounted_read_only() {
        return Err(open_to_others(&folder));
    }
    Ok(folder)
}

/// Creates the store if need be. Refuses one that another user could put code into.
fn open_own(folder: &Path) -> io::Result<PathBuf> {
    let folder = std::path::absolute(folder)?.join("v1");
    let found = match fs_err::metadata(&folder) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => {
            files::create_private_folder(&folder)?;
            Usage::of(&folder).renew(|| EMPTY_STORE)?;
            fs_err::metadata(&folder)?
        }
        found => found?,
    };
    let is_trusted_owner = [0, rustix::process::geteuid().as_raw()].contains(&found.uid());
    if !is_trusted_owner || found.mode() & 0o022 != 0 {
        return Err(open_to_others(&folder));
    }
    Ok(folder)
}

fn name(
    purpose: &str,
    (namespace, engine): (&str, EngineId),
    first: &[u8],
    second: &[u8],
) -> String {
    Digest::of_parts(purpose, &[namespace.as_bytes(), &engine.0.0, first, second]).to_string()
}

fn payload_path(store: &Path, owner: (&str, EngineId), key: SourceKey) -> PathBuf {
    let name = name("preheat store payload", owner, &key.kind.0.to_le_bytes(), &key.hash.0);
    store.join("payloads").join(&name[..1]).join(name)
}

impl Store {
    /// `None` if the cache is off.
    pub fn open(config: &Config, engine: EngineId) -> io::Result<Option<Self>> {
        let (namespace, growth) = (config.partition(), Growth::default());
        let reading = if config.read_only { Use::Looking } else { Use::Real };
        Ok(open_store(config)?.map(|folder| Self { folder, namespace, engine, growth, reading }))
    }

    /// Accounts for what was written since the last call, and says if that calls for a trim.
    pub fn has_outgrown(&self, cap: u64) -> bool {
        let (usage, bytes) = (Usage::of(&self.folder), self.growth.0.swap(0, Relaxed));
        if bytes == 0 {
            return false;
        }
        usage.add(bytes);
        !usage.is_within(cap)
    }

    /// Brings the store under `cap`, if it may be over it. That takes a look at every file.
    pub fn trim(&self, cap: u64) -> io::Result<()> {
        trim::trim(&self.folder, cap)
    }

    fn payload_path(&self, key: SourceKey) -> PathBuf {
        payload_path(&self.folder, (self.namespace.as_str(), self.engine), key)
    }

    pub fn payload(&self, key: SourceKey) -> io::Result<Option<Verified>> {
        read_sealed(&self.payload_path(key), self.reading)
    }

    pub fn has_payload(&self, key: SourceKey) -> bool {
        self.payload_path(key).exists()
    }

    pub fn put_payload(&self, key: SourceKey, payload: &Verified) -> io::Result<()> {
        let path = self.payload_path(key);
        match read_sealed(&path, Use::Real) {
            Ok(Some(stored)) if stored.digest() == payload.digest() => Ok(()),
            _ => {
                self.growth.add(payload.len() + size_of::<Digest>());
                write_sealed(&path, payload)
            }
        }
    }

    pub fn program(&self, resolver: ResolverId, variant: &str, entry: &Utf8Path) -> ProgramFolder {
        let linking = [&resolver.0.0, variant.as_bytes()].concat();
        let owner = (self.namespace.as_str(), self.engine);
        let name = name("preheat store program", owner, &linking, entry.as_str().as_bytes());
        let folder = self.folder.join("programs").join(name);
        ProgramFolder::new(folder, (self.engine, resolver), (self.growth.clone(), self.reading))
    }

    /// The programs that differ from this one only in their root, each with the root that it has here.
    pub fn namesakes(&self, resolver: ResolverId, variant: &str, entry: &Utf8Path) -> Vec<Linked> {
        let namesake = |path: PathBuf| {
            let record = program::peek(&path).ok()??;
            let folder = self.program(resolver, variant, &record.about.entry);
            let root = record.root.moved(&record.about.entry, entry);
            let root = root.filter(|_| folder.path() == path)?;
            let mut linked = folder.open_from(record).ok()??;
            linked.record.root = root;
            Some(linked)
        };
        let folders = self.folder.join("programs").read_dir().into_iter().flatten().flatten();
        folders.filter_map(|folder| namesake(folder.path())).collect()
    }

    /// How long ago a server last failed any process on this host.
    #[cfg(feature = "remote")]
    pub fn since_failure(&self, server: Digest) -> Option<std::time::Duration> {
        let marker = self.folder.join("servers").join(server.to_string());
        marker.metadata().ok()?.modified().ok()?.elapsed().ok()
    }

    #[cfg(feature = "remote")]
    pub fn note_failure(&self, server: Digest) -> io::Result<()> {
        let marker = self.folder.join("servers").join(server.to_string());
        files::write_atomically(&marker, &[]).map(drop)
    }
}
