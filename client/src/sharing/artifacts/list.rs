//! The keys that runs with one configuration have used, so that the next can ask for all at once.
//!
//! A list travels as a program without payloads: its graph is the entries, and its string table
//! names the namespace that wrote it. So it is signed, and can be replaced on a condition. It is only
//! a hint. A wrong one costs misses.
//!
//! A namespace that reads through would hide the other's list with one of its own, and never see
//! what is added there. So it writes its additions under a second name.

use std::time::Duration;

use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use preheat_proto::{Affinity, Digest, Manifest, ProgramKey, SourceKey, SourceKind, Verified};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use crate::{
    facts::read_at,
    link::Day,
    program::ProgramCache,
    remote::{ProgramBlobs, Remote, RemoteError, SigningKey},
    sharing::scope::Scope,
};

/// A run fetches every entry for the text that a file has, so these are few.
const MOST_FOR_A_TEXT: usize = 8;
const MOST_FOR_A_FILE: usize = 32;
const MOST_ENTRIES: usize = 100_000;
pub(super) const AFFINITY: Affinity = Affinity { lockfile: None, entry: Digest([0; 32]) };

pub(super) fn source_key(key: Digest) -> SourceKey {
    SourceKey { kind: SourceKind(0), hash: key }
}

pub(super) fn root_of(cache: &ProgramCache) -> &Utf8Path {
    cache.id.entry.parent().unwrap_or(&cache.id.entry)
}

pub(super) fn hash_of(path: &Utf8Path) -> Option<Digest> {
    read_at(path.as_str()).ok().map(|(bytes, _)| Digest::of(&bytes))
}

/// How an artifact is put on a list.
pub struct Listing<'a> {
    /// The list's name. Runs that can use the same artifacts give the same one.
    pub list: Digest,
    /// The artifact's key.
    pub key: Digest,
    /// The key of another in the store, which is published and fetched with it.
    pub needs: Digest,
    /// The real path of what it was made from. Others fetch it only while they have that file as it is now.
    pub file: &'a Utf8Path,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub key: Digest,
    /// The key of an artifact that it is of no use without. Many may need the same one.
    pub needs: Digest,
    /// What it was made from: a path below the root, and that file's hash.
    pub file: (Utf8PathBuf, Digest),
    pub last_used: Day,
}

impl Entry {
    /// `None` if the file is gone, or is not below the root.
    pub fn new(&Listing { key, needs, file, .. }: &Listing, root: &Utf8Path) -> Option<Self> {
        let file = (file.strip_prefix(root).ok()?.into(), hash_of(file)?);
        Some(Self { key, needs, file, last_used: Day::today() })
    }

    /// Its own and the one that it needs.
    pub fn keys(&self) -> [SourceKey; 2] {
        [self.key, self.needs].map(source_key)
    }

    /// Whether the server may hear of its file.
    pub fn is_within(&self, scope: &Scope, root: &Utf8Path) -> bool {
        let (path, _) = &self.file;
        path.components().all(|part| matches!(part, Utf8Component::Normal(_)))
            && scope.allows(&root.join(path))
    }
}

/// `newest_first` within the limits, with each key once.
pub(super) fn bounded(mut newest_first: Vec<Entry>, today: Day) -> Vec<Entry> {
    let (mut keys, mut texts, mut files) =
        (FxHashSet::default(), FxHashMap::default(), FxHashMap::default());
    let has_room = |count: &mut usize, most| {
        *count += 1;
        *count <= most
    };
    newest_first.retain(|Entry { key, file, last_used, .. }| {
        !last_used.is_forgotten(today)
            && keys.insert(*key)
            && has_room(texts.entry(file.clone()).or_default(), MOST_FOR_A_TEXT)
            && has_room(files.entry(file.0.clone()).or_default(), MOST_FOR_A_FILE)
    });
    newest_first.truncate(MOST_ENTRIES);
    newest_first
}

/// What the server has under one name.
pub(super) struct Lists {
    /// Where this namespace writes.
    pub key: ProgramKey,
    /// What is there now, with its entries.
    pub base: Option<ProgramBlobs>,
    pub own: Vec<Entry>,
    /// The entries of the namespace that this one reads through to.
    pub inherited: Vec<Entry>,
    /// Why a list was left unread, if no trusted key had signed it.
    pub untrusted: Option<RemoteError>,
    pub exchanges: u64,
}

impl Lists {
    pub fn fetch(
        remote: &Remote,
        cache: &ProgramCache,
        name: Digest,
        deadline: Duration,
    ) -> Result<Self, RemoteError> {
        let (engine, resolver) = (cache.id.engine, cache.id.resolver);
        let key = ProgramKey { engine, resolver, package: String::new(), entry: name.to_string() };
        let (own, inherited) = Default::default();
        let mut lists = Self { key, base: None, own, inherited, untrusted: None, exchanges: 0 };
        lists.fetch_own(remote, deadline)?;
        let namespace = cache.config.namespace.as_str();
        if lists.base.as_ref().is_some_and(|base| base.strings[..] != *namespace.as_bytes()) {
            lists.inherited = std::mem::take(&mut lists.own);
            lists.key.package = namespace.into();
            lists.fetch_own(remote, deadline)?;
        }
        Ok(lists)
    }

    fn fetch_own(&mut self, remote: &Remote, deadline: Duration) -> Result<(), RemoteError> {
        self.exchanges += 1;
        let found = match remote.fetch_whole(&self.key, &AFFINITY, None, deadline) {
            Err(error @ RemoteError::Untrusted(_)) => {
                self.untrusted = Some(error);
                None
            }
            found => found?,
        };
        self.base = found.map(|it| ProgramBlobs {
            manifest: it.manifest,
            graph: it.graph,
            strings: it.strings,
        });
        // A malformed list is simply replaced.
        let entries = self.base.as_ref().and_then(|it| postcard::from_bytes(&it.graph).ok());
        self.own = bounded(entries.unwrap_or_default(), Day::today());
        Ok(())
    }
}

pub(super) fn encode(
    cache: &ProgramCache,
    entries: &[Entry],
    signer: Option<&SigningKey>,
) -> ProgramBlobs {
    let namespace = &cache.config.namespace;
    let graph = postcard::to_stdvec(entries).expect("a vector takes any value");
    let [graph, strings] = [graph, namespace.as_str().into()].map(Verified::made_here);
    let mut manifest = Manifest {
        engine: cache.id.engine,
        resolver: cache.id.resolver,
        graph: graph.digest(),
        strings: strings.digest(),
        payloads: Vec::new(),
        signature: None,
    };
    signer.iter().for_each(|signer| signer.sign(namespace, &mut manifest));
    ProgramBlobs { manifest: Verified::made_here(manifest.encode()), graph, strings }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(key: u8, path: &str, text: u8) -> Entry {
        let file = (path.into(), Digest([text; 32]));
        Entry { key: Digest([key; 32]), needs: Digest::default(), file, last_used: Day(100) }
    }

    #[test]
    fn a_file_that_is_edited_often_pushes_out_only_its_own_oldest_entries() {
        let edits = (0..50).map(|n| entry(n, "edited.ts", n));
        let dependents = (50..70).map(|n| entry(n, "dependent.ts", 0));
        let calm = entry(99, "calm.ts", 0);
        let all = edits.clone().chain(dependents.clone()).chain([calm.clone(), calm.clone()]);
        let kept = edits.take(32).chain(dependents.take(8)).chain([calm]);
        assert_eq!(bounded(all.collect(), Day(100)), Vec::from_iter(kept));
    }

    #[test]
    fn an_entry_that_no_run_uses_for_a_month_drops_out() {
        assert_eq!(bounded(vec![entry(1, "a.ts", 1)], Day(130)).len(), 1);
        assert_eq!(bounded(vec![entry(1, "a.ts", 1)], Day(131)), []);
    }
}
