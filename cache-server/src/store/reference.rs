//! References: the small files that name blobs, and so keep them findable.
//!
//! ```text
//! a `Reference`, in postcard | the BLAKE3 hash of that
//! ```

use std::collections::BTreeMap;

use preheat_proto::{Affinity, Digest, EngineId, Manifest, PayloadRef, ProgramKey, Tag};
use serde::{Deserialize, Serialize};

use super::time::Time;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Reference {
    /// Tells replicas to forget what they have cached of the namespace.
    Cleared(Time),
    Entries(Entries),
    Program {
        key: ProgramKey,
        newest_first: Vec<Version>,
    },
    Tag(Tag),
    /// The collector has evicted all that it held, and will delete it.
    Empty(Time),
    Artifact(Artifact),
}

/// A result of another tool.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Artifact {
    pub blob: Digest,
    pub size: u64,
    /// When it was written or last fetched, roughly. Only a bucket's collector needs it.
    pub used: Time,
    /// What the tool said of it, and gets back with it.
    pub notes: BTreeMap<String, String>,
}

/// Payload entries that a client sent without a manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Entries {
    pub engine: EngineId,
    pub written: Time,
    /// Each entry, with the proof that a signature covers it, which may be empty.
    pub list: Vec<(PayloadRef, Vec<u8>)>,
}

/// One of the manifests under a program key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Version {
    pub affinity: Affinity,
    pub manifest: Digest,
    pub published: Time,
    /// When it was last fetched, roughly. Only a bucket's collector needs it.
    pub used: Time,
}

/// A part of a reference that is kept or evicted as a whole.
pub(crate) struct Root<'a> {
    pub target: Target<'a>,
    pub written: Time,
    /// `None` for a tag, which is never evicted.
    pub used: Option<Time>,
}

pub(crate) enum Target<'a> {
    Manifest(Digest),
    Entries(&'a Entries),
    Blob(Digest),
}

/// All the blobs of a program. The payloads come first, and so are evicted first, because the
/// program can still be linked without some of them.
pub(crate) fn blobs_of(digest: Digest, manifest: &Manifest) -> Vec<Digest> {
    let payloads = manifest.payloads.iter().map(|entry| entry.payload);
    payloads.chain([manifest.graph, manifest.strings, digest]).collect()
}

impl Reference {
    pub fn encode(&self) -> Vec<u8> {
        let mut bytes = postcard::to_stdvec(self).expect("a vector takes any value");
        bytes.extend(Digest::of(&bytes).0);
        bytes
    }

    /// `None` if the bytes are damaged.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let (body, hash) = bytes.split_last_chunk()?;
        (Digest::of(body).0 == *hash).then(|| postcard::from_bytes(body).ok())?
    }

    pub fn roots(&self) -> Vec<Root<'_>> {
        let manifest =
            |digest, written, used| Root { target: Target::Manifest(digest), written, used };
        match self {
            Self::Cleared(_) | Self::Empty(_) => Vec::new(),
            &Self::Artifact(Artifact { blob, used, .. }) => {
                vec![Root { target: Target::Blob(blob), written: used, used: Some(used) }]
            }
            Self::Entries(entries) => {
                let written = entries.written;
                vec![Root { target: Target::Entries(entries), written, used: Some(written) }]
            }
            Self::Program { newest_first, .. } => newest_first
                .iter()
                .map(|v| manifest(v.manifest, v.published, Some(v.used)))
                .collect(),
            // Tags count as oldest, so that tagging an old build does not replace newer entries.
            Self::Tag(tag) => {
                tag.programs.iter().map(|p| manifest(p.manifest, Time::default(), None)).collect()
            }
        }
    }

    /// Records a use of the root that names `blob`, and says whether there is one.
    pub fn mark_used(&mut self, blob: Digest) -> bool {
        let uses = match self {
            Self::Artifact(artifact) if artifact.blob == blob => vec![&mut artifact.used],
            Self::Program { newest_first, .. } => {
                let versions = newest_first.iter_mut().filter(|version| version.manifest == blob);
                versions.map(|version| &mut version.used).collect()
            }
            _ => Vec::new(),
        };
        let is_named = !uses.is_empty();
        uses.into_iter().for_each(|used| *used = Time::now());
        is_named
    }

    /// What is left without the roots that were last used at or before `time`.
    pub fn used_after(mut self, time: Time) -> Self {
        if let Self::Program { newest_first, .. } = &mut self {
            newest_first.retain(|version| version.used > time);
        }
        let is_kept = |root: &Root| root.used.is_none_or(|used| used > time);
        if self.roots().iter().any(is_kept) { self } else { Self::Empty(Time::now()) }
    }
}
