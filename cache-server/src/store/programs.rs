//! Program keys, each with a short list of its manifests.

use std::{cell::Cell, cmp::Reverse, collections::HashSet, mem::take, sync::Mutex};

use preheat_proto::{
    Affinity, Digest, ProgramKey,
    grpc::{
        Bitmap,
        v1::{ProgramParts, PublishProgramResponse},
    },
};

use super::{
    Condition, Space, Store,
    manifests::{Choice, blobs_of},
    name::{Address, Kind},
    reference::{Reference, Version},
    time::Time,
};
use crate::{busy::lock, error::CallResult};

const MANIFESTS_PER_KEY: usize = 16;

/// The keys and manifests whose use the bucket has yet to be told of.
#[derive(Default)]
pub(super) struct Fetched(Mutex<HashSet<(Address, Digest)>>);

fn versions(reference: Option<Reference>) -> Vec<Version> {
    match reference {
        Some(Reference::Program { newest_first, .. }) => newest_first,
        _ => Vec::new(),
    }
}

impl Space {
    fn key_address(&self, ProgramKey { engine, resolver, package, entry }: &ProgramKey) -> Address {
        let parts = [&engine.0.0, &resolver.0.0, package.as_bytes(), entry.as_bytes()];
        self.address(Kind::Programs, Digest::of_parts("preheat server program key v1", &parts))
    }

    /// The key's best manifest that can still be linked.
    pub fn best_manifest(&self, key: &ProgramKey, wanted: &Affinity) -> CallResult<Option<Choice>> {
        let (store, address) = (&self.store, self.key_address(key));
        let mut versions = versions(store.reference(&address)?);
        // The sort is stable, so the newest stays first among equals.
        versions.sort_by_key(|Version { affinity, .. }| {
            Reverse((affinity.lockfile == wanted.lockfile, affinity.entry == wanted.entry))
        });
        let best = versions.iter().find_map(|v| Some((v, self.linkable(v.manifest)?)));
        let Some((version, choice)) = best else { return Ok(None) };
        store.disk.touch(&self.namespace, [address.name]);
        if store.bucket.as_ref().is_some_and(|bucket| version.used.age() > bucket.use_resolution())
        {
            lock(&store.fetched.0).insert((address, version.manifest));
        }
        Ok(Some(choice))
    }

    /// Files a manifest in place of any with the same affinity, or says what has to come first.
    pub fn publish_program(
        &self,
        key: &ProgramKey,
        affinity: Affinity,
        digest: Digest,
        condition: &Condition,
    ) -> CallResult<PublishProgramResponse> {
        let Some(manifest) = self.manifest_for(key, digest)? else {
            return Ok(PublishProgramResponse { manifest_missing: true, ..Default::default() });
        };
        let blobs = blobs_of(digest, &manifest);
        let lacking = self.hold(&blobs)?;
        if !lacking.is_empty() {
            let mut payloads = Bitmap::default();
            let entries = manifest.payloads.iter().enumerate();
            payloads.extend(entries.filter(|(_, e)| lacking.contains(&e.payload)).map(|(n, _)| n));
            let [graph, strings, manifest_missing] =
                [manifest.graph, manifest.strings, digest].map(|blob| lacking.contains(&blob));
            let missing = Some(ProgramParts { graph, strings, payloads: payloads.0 });
            return Ok(PublishProgramResponse { manifest_missing, missing, ..Default::default() });
        }

        let now = Time::now();
        let version = Version { affinity, manifest: digest, published: now, used: now };
        let conflict = Cell::new(None);
        let filed = self.store.update(&self.key_address(key), |old| {
            let old = versions(old);
            let current = old.iter().find(|old| old.affinity == affinity).map(|old| old.manifest);
            conflict.set(current.filter(|&current| !condition.lets_replace(current, digest)));
            let newest_first = with_version(old, version.clone());
            let new = Reference::Program { key: key.clone(), newest_first };
            Ok(conflict.get().is_none().then_some(new))
        });
        if let Some(current) = conflict.get() {
            self.release(&blobs);
            return Ok(PublishProgramResponse { conflict: current.into(), ..Default::default() });
        }
        let pinned = filed.and_then(|_| self.heal_pins(digest));
        let indexed = pinned.and_then(|()| self.index_manifest(digest, &manifest, now));
        self.release(&blobs);
        indexed.map(|()| PublishProgramResponse { published: true, ..Default::default() })
    }
}

impl Store {
    /// Tells the bucket, and so the collector, which programs are still in use.
    pub(super) fn report_fetches(&self) -> CallResult<()> {
        let fetched = take(&mut *lock(&self.fetched.0));
        for (address, manifest) in fetched {
            self.update(&address, |mut reference| {
                let Some(Reference::Program { newest_first, .. }) = &mut reference else {
                    return Ok(None);
                };
                let fetched = newest_first.iter_mut().filter(|v| v.manifest == manifest);
                fetched.for_each(|version| version.used = Time::now());
                Ok(reference)
            })?;
        }
        Ok(())
    }
}

/// When the list is full, the oldest version of the lockfile that has the most goes, so that a run
/// of edits on one branch pushes out its own past and not the other branches.
fn with_version(mut newest_first: Vec<Version>, new: Version) -> Vec<Version> {
    newest_first.retain(|version| version.affinity != new.affinity);
    newest_first.insert(0, new);
    let crowd = |position: &usize| {
        let lockfile = newest_first[*position].affinity.lockfile;
        newest_first.iter().filter(|other| other.affinity.lockfile == lockfile).count()
    };
    // Of equals, `max_by_key` takes the last.
    if newest_first.len() > MANIFESTS_PER_KEY
        && let Some(position) = (0..newest_first.len()).max_by_key(crowd)
    {
        newest_first.remove(position);
    }
    newest_first
}
