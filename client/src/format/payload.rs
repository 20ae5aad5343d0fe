//! One source's bytecode, usable at any path and in any program.
//!
//! ```text
//! magic    "PHPAYLD" and a version byte
//! body     `Payload`, in postcard's encoding
//! ```

use std::sync::Arc;

use preheat_proto::{EngineId, SourceKey, Verified};
use serde::{Deserialize, Serialize};

use super::{Interface, Malformed};

const MAGIC: &[u8] = b"PHPAYLD\x01";

/// A file's bytes as the text that Node would compile. Payloads refer to offsets in this text.
pub(crate) fn text_of(bytes: &[u8]) -> Arc<str> {
    // The lossy conversion is several times slower, even on a valid text.
    let text = str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes), Into::into);
    text.strip_prefix('\u{feff}').unwrap_or(&text).into()
}

/// A payload's parts. Only the engine knows what `code` holds.
#[derive(Debug, Serialize, Deserialize)]
pub struct Payload<'a> {
    /// The engine that compiled it.
    pub engine: EngineId,
    /// What it was compiled from.
    pub source: SourceKey,
    /// Its imports and exports.
    pub interface: Interface,
    /// The strings that `code` refers to, in its own numbering.
    #[serde(borrow)]
    pub strings: Vec<&'a serde_bytes::Bytes>,
    /// The engine's part.
    #[serde(with = "serde_bytes")]
    pub code: &'a [u8],
}

impl<'a> Payload<'a> {
    /// The bytes that are stored and sent.
    pub fn encode(&self) -> Verified {
        let mut bytes = Vec::with_capacity(self.code.len() * 2);
        bytes.extend_from_slice(MAGIC);
        Verified::made_here(postcard::to_extend(self, bytes).expect("a vector takes any value"))
    }

    /// Reads a payload, provided that `engine` made it from `source`.
    pub fn decode(
        bytes: &'a Verified,
        engine: EngineId,
        source: SourceKey,
    ) -> Result<Self, Malformed> {
        let malformed = |problem| Malformed { what: "payload", problem };
        let body = bytes.strip_prefix(MAGIC).ok_or(malformed("another format"))?;
        let payload: Self = postcard::from_bytes(body).map_err(|_| malformed("truncated"))?;
        if payload.engine != engine {
            Err(malformed("made by another engine"))
        } else if payload.source != source {
            Err(malformed("made from another source"))
        } else if !payload.interface.is_consistent() {
            Err(malformed("an import or export names no request"))
        } else {
            Ok(payload)
        }
    }
}
