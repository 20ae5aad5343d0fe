//! The list of everything that one version of a program is linked from.
//!
//! ```text
//! "PHMF" | version: u32 | engine id | resolver id | graph | strings | count: u32
//! count × ( source kind: u32 | source hash | payload )
//! public key | signature     only in version 2, which is a signed version 1
//! ```
//! Numbers are little-endian and digests are 32 bytes. Every field has a fixed width, so a
//! manifest has exactly one encoding, and with it exactly one digest.

use serde::{Deserialize, Serialize};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, little_endian::U32};

use crate::{
    Digest, EngineId, PayloadRef, ResolverId, Signature, SourceKey, SourceKind, signature::Tree,
};

const MAGIC: [u8; 4] = *b"PHMF";
const UNSIGNED: u32 = 1;
const SIGNED: u32 = 2;

/// Names all the blobs that an image is linked from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    /// The engine that the payloads are for.
    pub engine: EngineId,
    /// The settings that the graph was resolved under.
    pub resolver: ResolverId,
    /// The digest of the prelinked graph.
    pub graph: Digest,
    /// The digest of the string table.
    pub strings: Digest,
    /// The payloads, in an order that the publisher chooses.
    pub payloads: Vec<PayloadRef>,
    /// The builder's signature over [`Self::root`]. Decoding does not check it.
    pub signature: Option<Signature>,
}

/// The hashes by which the manifests under one program key are ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Affinity {
    /// The hash of the project's lockfile, if it has one.
    pub lockfile: Option<Digest>,
    /// The hash of the entry's source.
    pub entry: Digest,
}

/// Bytes that are not a [`Manifest`].
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum InvalidManifest {
    /// The bytes are something else altogether.
    #[error("the bytes do not start as a manifest does")]
    NotAManifest,
    /// Another release of Preheat wrote the manifest.
    #[error("the manifest has format version {0}, and this build reads up to {SIGNED}")]
    Version(u32),
    /// Bytes are missing or left over.
    #[error("the manifest's length, {0} bytes, does not fit the list that it declares")]
    Length(usize),
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Prefix {
    magic: [u8; 4],
    version: U32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    engine: Digest,
    resolver: Digest,
    graph: Digest,
    strings: Digest,
    count: U32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Entry {
    kind: U32,
    source: Digest,
    payload: Digest,
}

impl Manifest {
    /// The length of the encoding of an unsigned manifest with this many payloads.
    pub const fn encoded_len(payloads: usize) -> usize {
        size_of::<Prefix>() + size_of::<Header>() + payloads * size_of::<Entry>()
    }

    /// The one encoding of this manifest. It keeps the order of [`Self::payloads`].
    pub fn encode(&self) -> Vec<u8> {
        self.encode_with(self.signature.as_ref())
    }

    /// The hash that a signature covers. It depends on every other field.
    pub fn root(&self) -> Digest {
        self.tree().root()
    }

    /// Each payload, with the proof that the signature covers it. Unsigned, each proof is empty.
    pub fn entries(&self) -> impl Iterator<Item = (PayloadRef, Vec<u8>)> {
        let signed = self.signature.map(|signature| (self.tree(), signature));
        self.payloads.iter().enumerate().map(move |(position, &entry)| {
            let proof = signed.as_ref().map(|(tree, signature)| tree.proof(signature, position));
            (entry, proof.unwrap_or_default())
        })
    }

    fn tree(&self) -> Tree {
        Tree::new(&self.payloads, &self.encode_with(None))
    }

    fn encode_with(&self, signature: Option<&Signature>) -> Vec<u8> {
        let Self { engine, resolver, graph, strings, payloads, signature: _ } = self;
        let version = if signature.is_some() { SIGNED } else { UNSIGNED };
        let header = Header {
            engine: engine.0,
            resolver: resolver.0,
            graph: *graph,
            strings: *strings,
            count: U32::new(payloads.len() as u32),
        };
        let mut bytes = Vec::with_capacity(Self::encoded_len(payloads.len()));
        bytes.extend_from_slice(Prefix { magic: MAGIC, version: version.into() }.as_bytes());
        bytes.extend_from_slice(header.as_bytes());
        for &PayloadRef { source, payload } in payloads {
            let entry = Entry { kind: source.kind.0.into(), source: source.hash, payload };
            bytes.extend_from_slice(entry.as_bytes());
        }
        bytes.extend_from_slice(signature.map_or(&[], Signature::as_bytes));
        bytes
    }

    /// Reads what [`Self::encode`] wrote, allocating no more than the input's length.
    pub fn decode(bytes: &[u8]) -> Result<Self, InvalidManifest> {
        let (prefix, rest) = Prefix::ref_from_prefix(bytes)
            .ok()
            .filter(|(prefix, _)| prefix.magic == MAGIC)
            .ok_or(InvalidManifest::NotAManifest)?;
        let length = || InvalidManifest::Length(bytes.len());
        let (rest, signature) = match prefix.version.get() {
            UNSIGNED => (rest, None),
            SIGNED => {
                let (rest, signature) = Signature::read_from_suffix(rest).map_err(|_| length())?;
                (rest, Some(signature))
            }
            other => return Err(InvalidManifest::Version(other)),
        };
        let (header, rest) = Header::ref_from_prefix(rest).map_err(|_| length())?;
        let entries = <[Entry]>::ref_from_bytes_with_elems(rest, header.count.get() as usize)
            .map_err(|_| length())?;
        let payloads = entries.iter().map(|entry| PayloadRef {
            source: SourceKey { kind: SourceKind(entry.kind.get()), hash: entry.source },
            payload: entry.payload,
        });
        Ok(Self {
            engine: EngineId(header.engine),
            resolver: ResolverId(header.resolver),
            graph: header.graph,
            strings: header.strings,
            payloads: payloads.collect(),
            signature,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn manifest() -> Manifest {
        let payloads = [3u8, 1, 2].map(|n| PayloadRef {
            source: SourceKey { kind: SourceKind(n.into()), hash: Digest([n; 32]) },
            payload: Digest([!n; 32]),
        });
        Manifest {
            engine: EngineId(Digest([10; 32])),
            resolver: ResolverId(Digest([11; 32])),
            graph: Digest([12; 32]),
            strings: Digest([13; 32]),
            payloads: payloads.into(),
            signature: None,
        }
    }

    #[test]
    fn the_encoding_is_the_documented_one() {
        let mut expected = b"PHMF\x01\0\0\0".to_vec();
        expected.extend([[10; 32], [11; 32], [12; 32], [13; 32]].concat());
        expected.extend([3, 0, 0, 0]);
        for n in [3u8, 1, 2] {
            expected.extend([&[n, 0, 0, 0][..], &[n; 32], &[!n; 32]].concat());
        }
        assert_eq!(manifest().encode(), expected);
        assert_eq!(Manifest::decode(&expected), Ok(manifest()));
    }

    #[test]
    fn every_truncation_and_a_trailing_byte_are_refused() {
        let mut bytes = manifest().encode();
        for length in 0..bytes.len() {
            assert!(Manifest::decode(&bytes[..length]).is_err(), "{length} bytes");
        }
        bytes.push(0);
        assert_eq!(Manifest::decode(&bytes), Err(InvalidManifest::Length(bytes.len())));
    }

    #[test]
    fn a_changed_byte_is_refused_or_gives_a_manifest_with_that_very_encoding() {
        for position in 0..Manifest::encoded_len(3) {
            let mut bytes = manifest().encode();
            bytes[position] ^= 0xff;
            if let Ok(decoded) = Manifest::decode(&bytes) {
                assert_eq!(decoded.encode(), bytes);
            }
        }
    }

    #[test]
    fn another_version_is_named() {
        assert_eq!(Manifest::decode(b"PHMF\x03\0\0\0"), Err(InvalidManifest::Version(3)));
    }

    const SIGNATURE: Signature = Signature { key: crate::PublicKey([7; 32]), bytes: [8; 64] };

    #[test]
    fn a_signature_follows_the_list_and_the_root_covers_every_byte_before_it() {
        let signed = Manifest { signature: Some(SIGNATURE), ..manifest() };
        let (unsigned, bytes) = (manifest().encode(), signed.encode());
        assert_eq!(bytes, [b"PHMF\x02", &unsigned[5..], &[7; 32], &[8; 64]].concat());
        assert_eq!(Manifest::decode(&bytes).as_ref(), Ok(&signed));
        assert_eq!(signed.root(), manifest().root());
        for position in 0..unsigned.len() {
            let mut changed = bytes.clone();
            changed[position] ^= 1;
            assert!(!Manifest::decode(&changed).is_ok_and(|other| other.root() == signed.root()));
        }
        assert!((0..bytes.len()).all(|length| Manifest::decode(&bytes[..length]).is_err()));
    }

    #[test]
    fn at_every_size_each_proof_leads_its_own_payload_to_the_root_and_no_other() {
        let entry = |n: u8| PayloadRef { payload: Digest([n; 32]), ..manifest().payloads[0] };
        for count in 1..=18 {
            let payloads = (0..count).map(entry).collect();
            let signed = Manifest { payloads, signature: Some(SIGNATURE), ..manifest() };
            let covered = Some((SIGNATURE, signed.root()));
            assert_eq!(signed.entries().count(), count.into());
            for (own, proof) in signed.entries() {
                assert_eq!(crate::follow_proof(own, &proof), covered);
                assert_ne!(crate::follow_proof(entry(99), &proof), covered);
                assert_eq!(crate::follow_proof(own, &proof[1..]), None);
            }
        }
    }
}
