//! Manifests, which are the only blobs that the server reads.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
    time::{Duration, Instant},
};

use preheat_proto::{
    Digest, Manifest, ProgramKey,
    grpc::{WireError, limits},
};

use super::Space;
use crate::{busy::lock, error::CallResult};

/// How long one choice, with its check of the manifest and the tables, serves other fetches.
const CHOICE_LASTS: Duration = Duration::from_secs(1);

/// A manifest that a fetch is to be sent, and its digest.
pub(crate) type Choice = Arc<(Digest, Manifest)>;

/// Those that fetches are using, by what they asked, so that a fleet's worth costs as much as one.
#[derive(Default)]
pub(crate) struct Choices(Mutex<HashMap<Digest, Made>>);

type Made = (Instant, Weak<(Digest, Manifest)>);

impl Choices {
    /// This does not wait for the disk.
    pub fn get(&self, question: Digest) -> Option<Choice> {
        let open = lock(&self.0);
        open.get(&question).filter(|(made, _)| made.elapsed() < CHOICE_LASTS)?.1.upgrade()
    }

    pub fn insert(&self, question: Digest, choice: &Choice) {
        let mut open = lock(&self.0);
        open.retain(|_, (_, choice)| choice.strong_count() > 0);
        open.insert(question, (Instant::now(), Arc::downgrade(choice)));
    }

    pub(super) fn forget_all(&self) {
        lock(&self.0).clear();
    }
}

/// A manifest's own digest and all that it names. What is of no use alone comes last.
pub(super) fn blobs_of(digest: Digest, manifest: &Manifest) -> Vec<Digest> {
    let payloads = manifest.payloads.iter().map(|entry| entry.payload);
    payloads.chain([manifest.graph, manifest.strings, digest]).collect()
}

impl Space {
    pub(super) fn manifest(&self, digest: Digest) -> CallResult<Option<Manifest>> {
        let Some(blob) = self.get_blob(digest)? else { return Ok(None) };
        limits::MANIFEST.check(blob.header.size)?;
        Ok(Some(Manifest::decode(&blob.read()?)?))
    }

    /// Like [`Self::manifest`], for one that is about to be filed under `key`.
    pub(super) fn manifest_for(
        &self,
        key: &ProgramKey,
        digest: Digest,
    ) -> CallResult<Option<Manifest>> {
        let manifest = self.manifest(digest)?;
        if manifest.as_ref().is_some_and(|m| (m.engine, m.resolver) != (key.engine, key.resolver)) {
            let fault = "the manifest's engine id and resolver id are not the key's";
            return Err(WireError::Inconsistent(fault).into());
        }
        Ok(manifest)
    }

    /// A manifest, if its graph and string table are there too. This is a use of all its blobs,
    /// also of those that this client has, since the next may lack them.
    pub fn linkable(&self, digest: Digest) -> Option<Choice> {
        let manifest = missing_on_failure(self.manifest(digest))?;
        for table in [manifest.graph, manifest.strings] {
            missing_on_failure(self.get_blob(table))?;
        }
        self.note_use(blobs_of(digest, &manifest));
        Some(Arc::new((digest, manifest)))
    }

    pub fn choices(&self) -> &Choices {
        &self.store.choices
    }
}

fn missing_on_failure<T>(found: CallResult<Option<T>>) -> Option<T> {
    found.inspect_err(|error| error.log_as_miss()).ok()?
}
