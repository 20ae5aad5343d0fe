//! Program keys: a file for each, with a short list of its manifests.

use std::{
    cmp::Reverse,
    io::{self, Write},
    sync::{Arc, Mutex, PoisonError},
};

use preheat_proto::{Affinity, Digest, ProgramKey};
use serde::{Deserialize, Serialize};

use super::files::Files;

const MANIFESTS_PER_KEY: usize = 16;

/// Makes updates to one key take turns, without making all keys wait for each other.
#[derive(Default)]
pub(super) struct KeyLocks([Mutex<()>; 32]);

pub(crate) struct ProgramKeys {
    files: Files,
    locks: Arc<KeyLocks>,
}

/// A key's file, in postcard.
#[derive(Serialize, Deserialize)]
struct Record {
    /// The file's name is only a hash of this.
    key: ProgramKey,
    newest_first: Vec<Version>,
}

#[derive(Serialize, Deserialize)]
struct Version {
    affinity: Affinity,
    manifest: Digest,
}

impl ProgramKeys {
    pub(super) fn new(files: Files, locks: Arc<KeyLocks>) -> Self {
        Self { files, locks }
    }

    /// The key's manifests, best first.
    pub fn ranked(&self, key: &ProgramKey, wanted: &Affinity) -> io::Result<Vec<Digest>> {
        let mut versions = self.read(key)?;
        // The sort is stable, so the newest stays first among equals.
        versions.sort_by_key(|Version { affinity, .. }| {
            Reverse((affinity.lockfile == wanted.lockfile, affinity.entry == wanted.entry))
        });
        Ok(versions.iter().map(|version| version.manifest).collect())
    }

    /// Files a manifest, in place of any with the same affinity.
    pub fn insert(&self, key: ProgramKey, affinity: Affinity, manifest: Digest) -> io::Result<()> {
        let name = file_name(&key);
        let lock = &self.locks.0[usize::from(name.0[0]) % self.locks.0.len()];
        let _turn = lock.lock().unwrap_or_else(PoisonError::into_inner);

        let mut versions = self.read(&key)?;
        versions.retain(|version| version.affinity != affinity);
        versions.insert(0, Version { affinity, manifest });
        if versions.len() > MANIFESTS_PER_KEY {
            drop_least_useful(&mut versions);
        }

        let record = Record { key, newest_first: versions };
        let mut draft = self.files.draft()?;
        draft.write_all(&postcard::to_stdvec(&record).map_err(io::Error::other)?)?;
        // Unlike a blob, this replaces good data, which a power cut must not take with it.
        draft.as_file().sync_data()?;
        self.files.commit(draft, name)
    }

    /// A damaged file counts as empty, so that the next publish heals it.
    fn read(&self, key: &ProgramKey) -> io::Result<Vec<Version>> {
        let path = self.files.path(file_name(key));
        let bytes = match fs_err::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            bytes => bytes?,
        };
        match postcard::from_bytes::<Record>(&bytes) {
            Ok(record) if record.key == *key => Ok(record.newest_first),
            _ => {
                tracing::warn!("a program key counts as unknown: {} is damaged", path.display());
                Ok(Vec::new())
            }
        }
    }
}

/// Drops the oldest version of the lockfile that has the most, so that a run of edits on one
/// branch pushes out its own past and not the other branches.
fn drop_least_useful(newest_first: &mut Vec<Version>) {
    let crowd = |position: &usize| {
        let lockfile = newest_first[*position].affinity.lockfile;
        newest_first.iter().filter(|other| other.affinity.lockfile == lockfile).count()
    };
    // Of equals, `max_by_key` takes the last.
    if let Some(position) = (0..newest_first.len()).max_by_key(crowd) {
        newest_first.remove(position);
    }
}

fn file_name(ProgramKey { engine, resolver, package, entry }: &ProgramKey) -> Digest {
    let parts = [&engine.0.0, &resolver.0.0, package.as_bytes(), entry.as_bytes()];
    Digest::of_parts("preheat server program key v1", &parts)
}
