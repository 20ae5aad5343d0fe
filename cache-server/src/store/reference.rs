//! The small files that name blobs.
//!
//! ```text
//! a `Reference`, in postcard | the BLAKE3 hash of that
//! ```

use preheat_proto::{Affinity, Digest, EngineId, PayloadRef, ProgramKey, Tag};
use serde::{Deserialize, Serialize};

use super::time::Time;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum Reference {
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
}

/// Payloads that were published without a manifest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Entries {
    pub engine: EngineId,
    pub published: Time,
    /// Each with its proof.
    pub list: Vec<(PayloadRef, Vec<u8>)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Version {
    pub affinity: Affinity,
    pub manifest: Digest,
    pub published: Time,
    /// When it was last fetched, roughly. It is kept up only in a bucket.
    pub used: Time,
}

/// A part of a reference that is kept or evicted as a whole.
pub(super) struct Root<'a> {
    pub content: Content<'a>,
    pub published: Time,
    /// `None` if it is pinned.
    pub used: Option<Time>,
}

pub(super) enum Content<'a> {
    Manifest(Digest),
    Entries(&'a Entries),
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
            |digest, published, used| Root { content: Content::Manifest(digest), published, used };
        match self {
            Self::Cleared(_) | Self::Empty(_) => Vec::new(),
            Self::Entries(entries @ Entries { published, .. }) => {
                let content = Content::Entries(entries);
                vec![Root { content, published: *published, used: Some(*published) }]
            }
            Self::Program { newest_first, .. } => newest_first
                .iter()
                .map(|v| manifest(v.manifest, v.published, Some(v.used)))
                .collect(),
            // A tag is no new word on which payload a source has, so any publish outranks it.
            Self::Tag(tag) => {
                tag.programs.iter().map(|p| manifest(p.manifest, Time::default(), None)).collect()
            }
        }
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
