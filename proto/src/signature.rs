//! What a builder signs: one statement that covers a manifest, and each of its payloads alone.
//!
//! ```text
//! statement = hash(namespace, engine id, root)     signed with Ed25519
//! root      = a hash tree over ( a leaf for each payload | a leaf for the unsigned manifest )
//! proof     = public key | signature | the siblings on the way from a payload's leaf to the root
//! ```
//! So a publish carries one signature whatever its size, and a server can answer a lookup with a
//! proof although it has no key. A parent hashes its two children in sorted order, which spares a
//! proof any positions. A node with no sibling moves up as it is.

use std::{fmt, str::FromStr};

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::{Digest, EngineId, Namespace, PayloadRef};

const PUBLIC_PREFIX: &str = "preheat-public-";

/// An Ed25519 public key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct PublicKey(pub [u8; 32]);

/// Text that is not a [`PublicKey`]. The message leaves the text out, as it may be a secret key.
#[derive(Debug, thiserror::Error)]
#[error("a public key is {PUBLIC_PREFIX:?} and then 64 hexadecimal digits")]
pub struct InvalidPublicKey;

impl FromStr for PublicKey {
    type Err = InvalidPublicKey;

    fn from_str(text: &str) -> Result<Self, InvalidPublicKey> {
        let digits = text.strip_prefix(PUBLIC_PREFIX).and_then(Digest::from_hex);
        digits.map(|bytes| Self(bytes.0)).ok_or(InvalidPublicKey)
    }
}

impl fmt::Display for PublicKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{PUBLIC_PREFIX}{}", Digest(self.0))
    }
}

/// A signature of a [`statement`], with the key that claims to have made it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Signature {
    /// The signer.
    pub key: PublicKey,
    /// Ed25519's own bytes.
    pub bytes: [u8; 64],
}

/// The message that is signed.
pub fn statement(namespace: &Namespace, engine: EngineId, root: Digest) -> Digest {
    let parts = [namespace.as_str().as_bytes(), &engine.0.0, &root.0];
    Digest::of_parts("preheat signed statement v1", &parts)
}

/// The signature in a payload's proof, and the root that it would have to cover.
pub fn follow_proof(entry: PayloadRef, proof: &[u8]) -> Option<(Signature, Digest)> {
    let (signature, siblings) = Signature::read_from_prefix(proof).ok()?;
    let siblings = <[Digest]>::ref_from_bytes(siblings).ok()?;
    Some((signature, siblings.iter().copied().fold(leaf(entry), parent)))
}

fn leaf(PayloadRef { source, payload }: PayloadRef) -> Digest {
    let parts = [&source.kind.0.to_le_bytes()[..], &source.hash.0, &payload.0];
    Digest::of_parts("preheat signed payload v1", &parts)
}

fn parent(one: Digest, other: Digest) -> Digest {
    Digest::of_parts("preheat signed pair v1", &[&one.min(other).0, &one.max(other).0])
}

/// The levels of a manifest's tree, from the leaves up.
pub(crate) struct Tree(Vec<Vec<Digest>>);

impl Tree {
    pub fn new(payloads: &[PayloadRef], unsigned_manifest: &[u8]) -> Self {
        let whole = Digest::of_parts("preheat signed manifest v1", &[unsigned_manifest]);
        let leaves: Vec<_> = payloads.iter().copied().map(leaf).chain([whole]).collect();
        let above = |level: &Vec<Digest>| {
            let parents = level.chunks(2).filter_map(|pair| pair.iter().copied().reduce(parent));
            (level.len() > 1).then(|| parents.collect())
        };
        Self(std::iter::successors(Some(leaves), above).collect())
    }

    pub fn root(&self) -> Digest {
        self.0[self.0.len() - 1][0]
    }

    pub fn proof(&self, signature: &Signature, position: usize) -> Vec<u8> {
        let levels = self.0.iter().enumerate();
        let siblings = levels.filter_map(|(height, level)| level.get((position >> height) ^ 1));
        signature.as_bytes().iter().copied().chain(siblings.flat_map(|node| node.0)).collect()
    }
}
