//! What Preheat's clients and server agree on: digests, keys and the `preheat.v1` protocol.

mod digest;
mod keys;

pub use digest::{Digest, DigestMismatch, Verified};
pub use keys::{
    EngineId, InvalidNamespace, Namespace, ProgramKey, ResolverId, SourceKey, SourceKind,
};
