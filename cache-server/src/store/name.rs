//! What a stored thing is called, on the disk and in the bucket alike.

use std::fmt;

use preheat_proto::{Digest, Namespace};

/// Each kind has a folder of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Kind {
    Blobs,
    Cleared,
    Entries,
    Programs,
    Tags,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Name {
    pub kind: Kind,
    /// Of a blob's content, or of what a reference is found by.
    pub digest: Digest,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Address {
    pub namespace: Namespace,
    pub name: Name,
}

impl Address {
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
