//! What a stored thing is called, on the disk and in the bucket alike.

use std::fmt;

use preheat_proto::{Digest, Namespace};

/// Blobs, or one kind of reference. Each has a folder of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Kind {
    Artifacts,
    Blobs,
    Cleared,
    Entries,
    Programs,
    Tags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    pub kind: Kind,
    /// The hash of a blob's content, or of the key that a reference is found by.
    pub digest: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Address {
    pub namespace: Namespace,
    pub name: Name,
}

impl Kind {
    /// Whether a server has to know all references of this kind. Those of artifacts are many, and
    /// are only read one at a time, by their keys.
    pub fn is_listed(self) -> bool {
        !matches!(self, Self::Artifacts | Self::Blobs)
    }
}

impl Name {
    pub fn blob(digest: Digest) -> Self {
        Self { kind: Kind::Blobs, digest }
    }
}

impl Address {
    pub fn new(namespace: &Namespace, kind: Kind, digest: Digest) -> Self {
        Self { namespace: namespace.clone(), name: Name { kind, digest } }
    }

    pub fn blob(namespace: &Namespace, digest: Digest) -> Self {
        Self::new(namespace, Kind::Blobs, digest)
    }

    pub fn parse(namespace: &str, kind: &str, digest: &str) -> Option<Self> {
        let name = Name { kind: kind.parse().ok()?, digest: Digest::from_hex(digest)? };
        Some(Self { namespace: namespace.parse().ok()?, name })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}/{}", self.namespace, self.name.kind, self.name.digest)
    }
}
