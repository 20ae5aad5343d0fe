//! Content addresses, and the proof that bytes match one.

use std::{fmt, ops::Deref};

use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// A BLAKE3 hash.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[derive(Serialize, Deserialize, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// Hashes `bytes`.
    pub fn of(bytes: &[u8]) -> Self {
        blake3::hash(bytes).into()
    }

    /// Hashes a list, such that no other list and no other `purpose` gives the same digest.
    pub fn of_parts(purpose: &str, parts: &[&[u8]]) -> Self {
        let mut hasher = blake3::Hasher::new_derive_key(purpose);
        for part in parts {
            hasher.update(&(part.len() as u64).to_le_bytes()).update(part);
        }
        hasher.finalize().into()
    }

    /// Reads the 64 hexadecimal digits that `Display` writes.
    pub fn from_hex(digits: &str) -> Option<Self> {
        blake3::Hash::from_hex(digits).ok().map(Self::from)
    }
}

impl From<blake3::Hash> for Digest {
    fn from(hash: blake3::Hash) -> Self {
        Self(hash.into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Bytes did not hash to the digest that named them.
#[derive(Debug, thiserror::Error)]
#[error("expected content with digest {expected}, found {found}")]
pub struct DigestMismatch {
    /// The digest that was asked for.
    pub expected: Digest,
    /// The digest of the bytes that arrived.
    pub found: Digest,
}

/// Bytes that this process has hashed. Nothing else is handed to an engine.
#[derive(Clone, PartialEq, Eq)]
pub struct Verified<B = Vec<u8>> {
    bytes: B,
    digest: Digest,
}

impl<B: AsRef<[u8]>> Verified<B> {
    /// Hashes bytes that this process made itself, and so has no need to check.
    pub fn made_here(bytes: B) -> Self {
        Self { digest: Digest::of(bytes.as_ref()), bytes }
    }

    /// Accepts bytes from a disk or the network if they hash to `expected`.
    pub fn check(bytes: B, expected: Digest) -> Result<Self, DigestMismatch> {
        let found = Digest::of(bytes.as_ref());
        if found == expected {
            Ok(Self { bytes, digest: found })
        } else {
            Err(DigestMismatch { expected, found })
        }
    }

    /// The digest of the bytes.
    pub fn digest(&self) -> Digest {
        self.digest
    }

    /// The bytes alone.
    pub fn into_inner(self) -> B {
        self.bytes
    }
}

impl<B: AsRef<[u8]>> Deref for Verified<B> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        self.bytes.as_ref()
    }
}

impl<B> fmt::Debug for Verified<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Verified").field(&self.digest).finish()
    }
}
