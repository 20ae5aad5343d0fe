//! One generation of the index, in sled.
//!
//! ```text
//! NAMESPACE "/e" engine id | source kind | source hash  ->  written | payload | proof
//! NAMESPACE "/m" digest | written                       ->  nothing: it marks a list as indexed
//! "/"                                                   ->  its size when it had just been filled
//! ```
//! Numbers are big-endian. No namespace holds a `/`, so each has a prefix of its own.

use std::{
    io,
    ops::Bound,
    panic::{AssertUnwindSafe, catch_unwind},
    path::{Path, PathBuf},
    sync::Arc,
};

use preheat_proto::{Digest, EngineId, Namespace, SourceKey};
use walkdir::WalkDir;

use crate::{
    locks::while_busy,
    store::{Address, Time},
};

const CACHE_BYTES: u64 = 64 << 20;
const FIRST_SIZE: &[u8] = b"/";

#[derive(Clone)]
pub(super) struct Table {
    db: sled::Db,
    pub path: Arc<Path>,
    /// When it was created, or 1970 if that was before this start.
    pub began: Time,
}

#[derive(Clone)]
pub(crate) struct Key(Vec<u8>);

pub(crate) struct Entry {
    pub written: Time,
    pub payload: Digest,
    pub proof: Vec<u8>,
}

impl Key {
    pub fn of_source(namespace: &Namespace, engine: EngineId, source: SourceKey) -> Self {
        let (name, kind) = (namespace.as_str().as_bytes(), source.kind.0.to_be_bytes());
        Self([name, b"/e", &engine.0.0, &kind, &source.hash.0].concat())
    }

    /// The key whose presence says that the entries of a manifest or a list have been indexed.
    pub fn mark(list: &Address, written: Time) -> Self {
        let name = list.namespace.as_str().as_bytes();
        Self([name, b"/m", &list.name.digest.0, &written.0.to_be_bytes()].concat())
    }

    pub fn namespace(&self) -> Option<Namespace> {
        str::from_utf8(self.0.split(|&byte| byte == b'/').next()?).ok()?.parse().ok()
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl Entry {
    pub fn len(&self) -> usize {
        size_of::<Time>() + size_of::<Digest>() + self.proof.len()
    }

    fn encode(&self) -> Vec<u8> {
        [&self.written.0.to_be_bytes()[..], &self.payload.0, &self.proof].concat()
    }

    fn decode(bytes: &[u8]) -> Option<Self> {
        let (written, rest) = bytes.split_first_chunk()?;
        let (payload, proof) = rest.split_first_chunk()?;
        let written = Time(u64::from_be_bytes(*written));
        Some(Self { written, payload: Digest(*payload), proof: proof.into() })
    }
}

/// sled panics on some kinds of damage.
fn guarded<T>(work: impl FnOnce() -> sled::Result<T>) -> io::Result<T> {
    let result = catch_unwind(AssertUnwindSafe(work));
    result.map_err(|_| io::Error::other("sled panicked"))?.map_err(io::Error::from)
}

pub(super) fn size_of_folder(folder: &Path) -> u64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|e| e.metadata().ok());
    files.map(|file| file.len().next_multiple_of(4096)).sum()
}

impl Table {
    pub fn open(path: PathBuf, began: Time) -> io::Result<Self> {
        let config = sled::Config::new().path(&path).cache_capacity(CACHE_BYTES);
        // This is how sled reports its own lock, which can outlive ours by a moment.
        let is_held = |error: &sled::Error| error.to_string().contains("could not acquire lock");
        let db = guarded(|| while_busy(|| config.open(), is_held))?;
        Ok(Self { db, path: path.into(), began })
    }

    pub fn size(&self) -> u64 {
        size_of_folder(&self.path)
    }

    pub fn get(&self, key: &Key) -> io::Result<Option<Entry>> {
        Ok(guarded(|| self.db.get(&key.0))?.and_then(|value| Entry::decode(&value)))
    }

    pub fn has(&self, key: &Key) -> io::Result<bool> {
        guarded(|| self.db.contains_key(&key.0))
    }

    /// Those of `entries` that differ from what is here, and are no older.
    pub fn changes<'a>(&self, entries: &'a [(Key, Entry)]) -> io::Result<Vec<&'a (Key, Entry)>> {
        let mut changes = Vec::new();
        for pair @ (key, new) in entries {
            let supersedes = |old: Entry| {
                old.written <= new.written && (old.payload, &old.proof) != (new.payload, &new.proof)
            };
            changes.extend(self.get(key)?.is_none_or(supersedes).then_some(pair));
        }
        Ok(changes)
    }

    /// After a crash sled has a prefix of what was written, so a mark never lacks its entries.
    pub fn write(&self, entries: &[&(Key, Entry)], mark: Option<&Key>) -> io::Result<()> {
        guarded(|| {
            for (key, entry) in entries {
                self.db.insert(&key.0, entry.encode())?;
            }
            mark.map(|mark| self.db.insert(&mark.0, &[])).transpose()?;
            self.db.flush().map(drop)
        })
    }

    pub fn remove_all(&self, namespace: &Namespace) -> io::Result<()> {
        guarded(|| {
            for key in self.db.scan_prefix(format!("{namespace}/")).keys() {
                self.db.remove(key?)?;
            }
            self.db.flush().map(drop)
        })
    }

    /// The next `count` entries, without the marks.
    pub fn entries_after(&self, key: Option<&Key>, count: usize) -> io::Result<Vec<(Key, Entry)>> {
        let start = key.map_or(Bound::Unbounded, |key| Bound::Excluded(&key.0[..]));
        let entry = |(key, value): (sled::IVec, sled::IVec)| {
            Some((Key(key.to_vec()), Entry::decode(&value)?))
        };
        let pairs = self.db.range::<&[u8], _>((start, Bound::Unbounded));
        guarded(|| pairs.filter_map(|pair| pair.map(entry).transpose()).take(count).collect())
    }

    pub fn check(&self) -> io::Result<()> {
        guarded(|| self.db.iter().try_for_each(|pair| pair.map(drop)))
    }

    pub fn first_size(&self) -> io::Result<u64> {
        let value = guarded(|| self.db.get(FIRST_SIZE))?;
        Ok(value.and_then(|value| (*value).try_into().ok()).map_or(0, u64::from_be_bytes))
    }

    pub fn set_first_size(&self) -> io::Result<()> {
        let bytes = self.size();
        guarded(|| self.db.insert(FIRST_SIZE, &bytes.to_be_bytes()).and_then(|_| self.db.flush()))?;
        Ok(())
    }
}
