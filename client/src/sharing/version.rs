//! One version of one program, in the form in which it travels.

use std::{
    collections::HashSet,
    sync::{Arc, Mutex},
    time::Duration,
};

use preheat_proto::{Digest, Manifest, PayloadRef, TaggedProgram, Verified};

use crate::{
    program::{Payloads, ServerVersion},
    remote::{FetchedProgram, ProgramBlobs, Remote, RemoteError, Replaced},
    store::Store,
};

/// One version of one program, with all that it is linked from but its sources.
pub struct ProgramVersion {
    /// How a tag names it.
    pub tagged: TaggedProgram,
    pub(super) blobs: ProgramBlobs,
    pub(super) payloads: Payloads,
}

impl ProgramVersion {
    /// The number of distinct sources that it has bytecode for.
    pub fn modules(&self) -> usize {
        self.payloads.len()
    }

    /// Whether `other` names bytecode for each of its sources.
    pub(super) fn is_covered_by(&self, other: &ProgramBlobs) -> bool {
        let Ok(manifest) = Manifest::decode(&other.manifest) else { return false };
        let sources: HashSet<_> = manifest.payloads.iter().map(|entry| entry.source).collect();
        self.payloads.keys().all(|source| sources.contains(source))
    }

    /// Publishes it under its key, unless the server's version is another than `seen`.
    pub(super) fn replace(
        &self,
        seen: Option<Digest>,
        base: Option<&ProgramBlobs>,
        remote: &Remote,
        deadline: Duration,
    ) -> Result<Replaced, RemoteError> {
        let load = |wanted: &PayloadRef| self.payloads.get(&wanted.source).map(|p| (**p).clone());
        let place = (&self.tagged.key, &self.tagged.affinity);
        remote.replace_program(place, seen, &self.blobs, base, &load, deadline)
    }
}

pub(super) fn split(program: FetchedProgram) -> (ProgramBlobs, Payloads) {
    let FetchedProgram { manifest, graph, strings, payloads } = program;
    let payloads = payloads.into_iter().map(|(key, payload)| (key, Arc::new(payload)));
    (ProgramBlobs { manifest, graph, strings }, payloads.collect())
}

/// Fetches a version that a publish is about to replace. `None` if it is lost or not trusted.
pub(super) fn fetch_if_trusted(
    remote: &Remote,
    version: &TaggedProgram,
    has: &(dyn Fn(&PayloadRef) -> bool + Sync),
    deadline: Duration,
) -> Result<Option<(ProgramBlobs, Payloads)>, RemoteError> {
    match remote.fetch_tagged(version, has, deadline) {
        Err(RemoteError::Untrusted(_)) => Ok(None),
        found => Ok(found?.map(split)),
    }
}

pub(super) fn server_version(server: Digest, blobs: ProgramBlobs) -> ServerVersion {
    let [manifest, graph, strings] =
        [blobs.manifest, blobs.graph, blobs.strings].map(Verified::into_inner);
    ServerVersion { server, manifest, graph, strings }
}

pub(super) fn blobs_of(version: ServerVersion) -> ProgramBlobs {
    let [manifest, graph, strings] =
        [version.manifest, version.graph, version.strings].map(Verified::made_here);
    ProgramBlobs { manifest, graph, strings }
}

/// Tells a fetch which payloads the store has, and holds them so that each is read once.
pub(super) struct LocalPayloads<'a>(Option<&'a Store>, Mutex<Payloads>);

impl<'a> LocalPayloads<'a> {
    pub fn new(store: Option<&'a Store>) -> Self {
        Self(store, Mutex::default())
    }

    pub fn has(&self, wanted: &PayloadRef) -> bool {
        let found = self.0.and_then(|store| store.payload(wanted.source).unwrap_or_default());
        let found = found.filter(|payload| payload.digest() == wanted.payload);
        let mut held = self.1.lock().expect("nothing panics under this lock");
        found.map(|payload| held.insert(wanted.source, Arc::new(payload))).is_some()
    }

    pub fn into_payloads(self) -> Payloads {
        self.1.into_inner().expect("nothing panics under this lock")
    }
}
