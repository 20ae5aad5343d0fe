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

use super::{Space, name::Address};
use crate::{busy::lock, error::CallResult};

/// How long one check of a manifest and its tables serves the fetches that overlap with it.
const CHECK_LASTS: Duration = Duration::from_secs(1);

/// Those that fetches are using, so that a fleet's worth of them costs as much as one.
#[derive(Default)]
pub(super) struct OpenManifests(Mutex<HashMap<Address, (Instant, Weak<Manifest>)>>);

impl OpenManifests {
    fn get(&self, address: &Address) -> Option<Arc<Manifest>> {
        let open = lock(&self.0);
        open.get(address).filter(|(checked, _)| checked.elapsed() < CHECK_LASTS)?.1.upgrade()
    }

    fn insert(&self, address: Address, manifest: &Arc<Manifest>) {
        let mut open = lock(&self.0);
        open.retain(|_, (_, manifest)| manifest.strong_count() > 0);
        open.insert(address, (Instant::now(), Arc::downgrade(manifest)));
    }

    pub fn forget_all(&self) {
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
    pub fn linkable(&self, digest: Digest) -> Option<Arc<Manifest>> {
        let address = self.blob_address(digest);
        if let Some(manifest) = self.store.manifests.get(&address) {
            return Some(manifest);
        }
        let manifest = Arc::new(missing_on_failure(self.manifest(digest))?);
        for table in [manifest.graph, manifest.strings] {
            missing_on_failure(self.get_blob(table))?;
        }
        self.note_use(blobs_of(digest, &manifest));
        self.store.manifests.insert(address, &manifest);
        Some(manifest)
    }
}

fn missing_on_failure<T>(found: CallResult<Option<T>>) -> Option<T> {
    found.inspect_err(|error| error.log_as_miss()).ok()?
}
