//! Seeded blobs and programs.

#![allow(missing_docs, reason = "their names say what they are")]

use std::{collections::HashMap, time::Duration};

use preheat_client::remote::{
    FetchedProgram, OtherPrograms, ProgramBlobs, Remote, RemoteError, Replaced, SigningKey,
};
use preheat_proto::{
    Affinity, Digest, EngineId, Manifest, PayloadRef, ProgramKey, ResolverId, SourceKey,
    SourceKind, TagName, TaggedProgram, Verified,
};

/// A deadline that no working call meets.
pub const PATIENT: Duration = Duration::from_secs(120);
pub const ENGINE: EngineId = EngineId(Digest([1; 32]));
pub const RESOLVER: ResolverId = ResolverId(Digest([2; 32]));
pub const AFFINITY: Affinity = affinity(1, 1);

pub const fn affinity(lockfile: u8, entry: u8) -> Affinity {
    Affinity { lockfile: Some(Digest([lockfile; 32])), entry: Digest([entry; 32]) }
}

pub fn key() -> ProgramKey {
    ProgramKey {
        engine: ENGINE,
        resolver: RESOLVER,
        package: "app".into(),
        entry: "main.js".into(),
    }
}

/// Bytes that do not compress.
pub fn blob(seed: u64, size: usize) -> Verified {
    let mut bytes = vec![0; size];
    blake3::Hasher::new().update(&seed.to_le_bytes()).finalize_xof().fill(&mut bytes);
    Verified::made_here(bytes)
}

pub fn source(seed: u64) -> SourceKey {
    SourceKey { kind: SourceKind(1), hash: Digest::of(&seed.to_le_bytes()) }
}

/// A source with a tiny payload for each seed.
pub fn modules(seeds: impl IntoIterator<Item = u64>) -> Vec<(SourceKey, Verified)> {
    sized_modules(seeds, 24)
}

pub fn sized_modules(
    seeds: impl IntoIterator<Item = u64>,
    size: usize,
) -> Vec<(SourceKey, Verified)> {
    seeds.into_iter().map(|seed| (source(seed), blob(seed, size))).collect()
}

pub fn name(tag: &str) -> TagName {
    tag.parse().unwrap()
}

pub fn sources(modules: &[(SourceKey, Verified)]) -> Vec<SourceKey> {
    modules.iter().map(|(source, _)| *source).collect()
}

pub struct Program {
    pub key: ProgramKey,
    pub blobs: ProgramBlobs,
    pub modules: Vec<(SourceKey, Verified)>,
}

impl Program {
    /// Like a real graph, this one holds the hash of each source.
    pub fn new(modules: Vec<(SourceKey, Verified)>) -> Self {
        let graph = Verified::made_here(modules.iter().flat_map(|(s, _)| s.hash.0).collect());
        let strings = blob(u64::MAX, 20_000);
        let entries = modules
            .iter()
            .map(|(source, blob)| PayloadRef { source: *source, payload: blob.digest() });
        let manifest = Manifest {
            engine: ENGINE,
            resolver: RESOLVER,
            graph: graph.digest(),
            strings: strings.digest(),
            payloads: entries.collect(),
            signature: None,
        };
        let manifest = Verified::made_here(manifest.encode());
        Self { key: key(), blobs: ProgramBlobs { manifest, graph, strings }, modules }
    }

    pub fn named(mut self, entry: &str) -> Self {
        self.key.entry = entry.into();
        self
    }

    /// For the default namespace.
    pub fn signed(mut self, key: &SigningKey) -> Self {
        let mut manifest = Manifest::decode(&self.blobs.manifest).unwrap();
        key.sign(&Default::default(), &mut manifest);
        self.blobs.manifest = Verified::made_here(manifest.encode());
        self
    }

    pub fn digest(&self) -> Digest {
        self.blobs.manifest.digest()
    }

    pub fn publish(&self, remote: &Remote) {
        self.publish_with(remote, AFFINITY, None).unwrap();
    }

    pub fn publish_with(
        &self,
        remote: &Remote,
        affinity: Affinity,
        base: Option<&Program>,
    ) -> Result<(), RemoteError> {
        let store: HashMap<_, _> = self.modules.iter().map(|(_, b)| (b.digest(), b)).collect();
        let load = |entry: &PayloadRef| store.get(&entry.payload).copied().cloned();
        let base = base.map(|base| &base.blobs);
        remote.publish_program(&self.key, &affinity, &self.blobs, base, &load, PATIENT)
    }

    /// Publishes it in place of no other version than `seen`.
    pub fn replace(&self, remote: &Remote, seen: Option<Digest>) -> Replaced {
        let store: HashMap<_, _> = self.modules.iter().map(|(_, b)| (b.digest(), b)).collect();
        let load = |entry: &PayloadRef| store.get(&entry.payload).copied().cloned();
        let place = (&self.key, &AFFINITY);
        remote.replace_program(place, seen, &self.blobs, None, &load, PATIENT).unwrap()
    }

    pub fn tagged(&self) -> TaggedProgram {
        TaggedProgram { key: self.key.clone(), affinity: AFFINITY, manifest: self.digest() }
    }

    pub fn tag(&self, remote: &Remote, tag: &str) {
        remote.set_tag(&name(tag), &[self.tagged()], OtherPrograms::Drop, PATIENT).unwrap();
    }

    /// Whichever version its key has.
    pub fn fetch(&self, remote: &Remote) -> Option<FetchedProgram> {
        remote.fetch_program(&self.key, &AFFINITY, None, &|_| false, PATIENT).unwrap()
    }

    #[track_caller]
    pub fn assert_served_by(&self, remote: &Remote) {
        self.assert_is(self.fetch(remote));
    }

    #[track_caller]
    pub fn assert_tagged(&self, remote: &Remote, tag: &str) {
        let tag = remote.tag(&name(tag), PATIENT).unwrap().expect("the server has the tag");
        assert_eq!(tag.programs, [self.tagged()]);
        self.assert_is(remote.fetch_tagged(&tag.programs[0], &|_| false, PATIENT).unwrap());
    }

    #[track_caller]
    fn assert_is(&self, fetched: Option<FetchedProgram>) {
        let fetched = fetched.expect("the server has the program");
        assert_eq!(fetched.manifest, self.blobs.manifest);
        assert_eq!(fetched.graph, self.blobs.graph);
        assert_eq!(fetched.strings, self.blobs.strings);
        assert!(fetched.payloads == self.modules, "the payloads differ");
    }
}

/// Fetches as a machine with an empty store does.
pub fn fetch(remote: &Remote, affinity: Affinity) -> Option<FetchedProgram> {
    remote.fetch_program(&key(), &affinity, None, &|_| false, PATIENT).unwrap()
}

pub fn lookup(remote: &Remote, sources: &[SourceKey]) -> Vec<(SourceKey, Verified)> {
    remote.lookup_payloads(ENGINE, sources, PATIENT).unwrap()
}
