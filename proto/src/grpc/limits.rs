//! The protocol's limits. The `.proto` files and `docs/server.md` state the same numbers.

use crate::{Digest, Manifest, Signature};

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// One encoded message.
pub const MESSAGE: Limit = Limit { of: "bytes in a message", max: MIB };
/// The data of one batch of blobs, once decompressed.
pub const BATCH: Limit = Limit { of: "bytes in a decompressed batch", max: 512 * KIB };
/// One blob.
pub const BLOB: Limit = Limit { of: "bytes in a blob", max: 256 * MIB };
/// A delta, its base and its result, each of which is held in memory.
pub const DELTA: Limit = Limit { of: "bytes in a delta, its base or its result", max: 32 * MIB };
/// The part of a list that is in one message.
pub const MESSAGE_ITEMS: Limit = Limit { of: "items in a message", max: 4096 };
/// A whole list.
pub const LIST_ITEMS: Limit = Limit { of: "items in a list", max: 1_000_000 };
/// A manifest, which is a list of payloads.
pub const MANIFEST: Limit = Limit {
    of: "bytes in a manifest",
    max: Manifest::encoded_len(LIST_ITEMS.max) + size_of::<Signature>(),
};
/// A payload's proof, which has a digest for each level of the largest manifest's tree.
pub const PROOF: Limit =
    Limit { of: "bytes in a proof", max: size_of::<Signature>() + 20 * size_of::<Digest>() };
/// The package name or the entry path of a program key.
pub const NAME: Limit = Limit { of: "bytes in a package name or entry path", max: 4 * KIB };
/// The programs of one tag.
pub const TAG_PROGRAMS: Limit = Limit { of: "programs in a tag", max: 1024 };
/// One encoded tag.
pub const TAG: Limit = Limit { of: "bytes in a tag", max: 512 * KIB };

/// The most that there may be of something.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    /// What is counted, such as "bytes in a blob".
    pub of: &'static str,
    /// The largest amount that is allowed.
    pub max: usize,
}

/// A [`Limit`] was passed.
#[derive(Debug, thiserror::Error)]
#[error("{found} {} are over the limit of {}", limit.of, limit.max)]
pub struct OverLimit {
    limit: Limit,
    found: u64,
}

impl Limit {
    /// Refuses an amount over the limit.
    pub fn check(self, found: u64) -> Result<(), OverLimit> {
        if found <= self.max as u64 { Ok(()) } else { Err(OverLimit { limit: self, found }) }
    }
}

/// Counts the items of a list that arrives in several messages.
#[derive(Debug, Default)]
pub struct ListLength(usize);

impl ListLength {
    /// Adds one message's items, and gives the position of the first.
    pub fn add(&mut self, items: usize) -> Result<usize, OverLimit> {
        MESSAGE_ITEMS.check(items as u64)?;
        let first = self.0;
        self.0 += items;
        LIST_ITEMS.check(self.0 as u64)?;
        Ok(first)
    }
}
