//! What can be wrong with a message.

use std::io;

use super::limits::OverLimit;
use crate::{DigestMismatch, InvalidManifest, InvalidTagName};

/// The peer broke a rule of the protocol.
#[derive(Debug, thiserror::Error)]
pub enum WireError {
    /// A field that has no default is absent.
    #[error("{0} is missing")]
    Missing(&'static str),
    /// A digest is not 32 bytes long.
    #[error("{field} has {length} bytes, and a digest has 32")]
    DigestLength {
        /// What the digest was to name.
        field: &'static str,
        /// The length that it had.
        length: usize,
    },
    /// The parts of a stream do not fit together.
    #[error("{0}")]
    Inconsistent(&'static str),
    /// Compressed data is damaged, or larger than it may be.
    #[error("cannot decompress {what} of at most {limit} bytes: {cause}")]
    Decompress {
        /// What was compressed.
        what: &'static str,
        /// The room that it had.
        limit: usize,
        /// zstd's complaint.
        cause: io::Error,
    },
    /// Something is too large.
    #[error(transparent)]
    OverLimit(#[from] OverLimit),
    /// A blob is not what its header said.
    #[error(transparent)]
    Mismatch(#[from] DigestMismatch),
    /// A blob that was named as a manifest is not one.
    #[error(transparent)]
    Manifest(#[from] InvalidManifest),
    /// A tag cannot have this name.
    #[error(transparent)]
    TagName(#[from] InvalidTagName),
}
