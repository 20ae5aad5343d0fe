//! One version of one program, in the form in which it travels.

use std::collections::HashSet;

use preheat_proto::{Manifest, TaggedProgram};

use super::Payloads;
use crate::remote::ProgramBlobs;

/// One version of one program, with all that it is linked from but its sources.
pub struct Parcel {
    /// How a tag names it.
    pub tagged: TaggedProgram,
    pub(crate) blobs: ProgramBlobs,
    pub(crate) payloads: Payloads,
}

impl Parcel {
    /// The number of distinct sources that it has bytecode for.
    pub fn modules(&self) -> usize {
        self.payloads.len()
    }

    /// Whether `other` names bytecode for each of its sources.
    pub(crate) fn is_covered_by(&self, other: &ProgramBlobs) -> bool {
        let Ok(manifest) = Manifest::decode(&other.manifest) else { return false };
        let sources: HashSet<_> = manifest.payloads.iter().map(|entry| entry.source).collect();
        self.payloads.keys().all(|source| sources.contains(source))
    }
}
