//! Between the generated messages and the types that the rest of Preheat uses.

use super::{WireError, limits, v1};
use crate::{
    Affinity, Digest, EngineId, PayloadRef, ProgramKey, ResolverId, SourceKey, SourceKind, Tag,
    TaggedProgram,
};

/// Reads a digest. `field` names it in the error.
pub fn digest(field: &'static str, bytes: &[u8]) -> Result<Digest, WireError> {
    bytes.try_into().map(Digest).map_err(|_| WireError::DigestLength { field, length: bytes.len() })
}

/// Reads a digest that may be left empty.
pub fn optional_digest(field: &'static str, bytes: &[u8]) -> Result<Option<Digest>, WireError> {
    (!bytes.is_empty()).then(|| digest(field, bytes)).transpose()
}

/// Reads a nested message that must be present.
pub fn required<M, T>(field: &'static str, message: Option<M>) -> Result<T, WireError>
where
    T: TryFrom<M, Error = WireError>,
{
    message.ok_or(WireError::Missing(field))?.try_into()
}

impl From<Digest> for Vec<u8> {
    fn from(digest: Digest) -> Self {
        digest.0.into()
    }
}

impl From<SourceKey> for v1::SourceKey {
    fn from(key: SourceKey) -> Self {
        Self { kind: key.kind.0, hash: key.hash.into() }
    }
}

impl TryFrom<v1::SourceKey> for SourceKey {
    type Error = WireError;

    fn try_from(key: v1::SourceKey) -> Result<Self, WireError> {
        Ok(Self { kind: SourceKind(key.kind), hash: digest("a source hash", &key.hash)? })
    }
}

impl From<PayloadRef> for v1::PayloadEntry {
    fn from(entry: PayloadRef) -> Self {
        Self { source: Some(entry.source.into()), payload: entry.payload.into(), proof: Vec::new() }
    }
}

impl TryFrom<v1::PayloadEntry> for PayloadRef {
    type Error = WireError;

    fn try_from(entry: v1::PayloadEntry) -> Result<Self, WireError> {
        Ok(Self {
            source: required("an entry's source", entry.source)?,
            payload: digest("an entry's payload", &entry.payload)?,
        })
    }
}

impl From<&ProgramKey> for v1::ProgramKey {
    fn from(key: &ProgramKey) -> Self {
        Self {
            engine: key.engine.0.into(),
            resolver: key.resolver.0.into(),
            package: key.package.clone(),
            entry: key.entry.clone(),
        }
    }
}

impl TryFrom<v1::ProgramKey> for ProgramKey {
    type Error = WireError;

    fn try_from(key: v1::ProgramKey) -> Result<Self, WireError> {
        limits::NAME.check(key.package.len().max(key.entry.len()) as u64)?;
        Ok(Self {
            engine: EngineId(digest("the engine id", &key.engine)?),
            resolver: ResolverId(digest("the resolver id", &key.resolver)?),
            package: key.package,
            entry: key.entry,
        })
    }
}

impl From<&Affinity> for v1::Affinity {
    fn from(affinity: &Affinity) -> Self {
        Self {
            lockfile: affinity.lockfile.map(Vec::from).unwrap_or_default(),
            entry: affinity.entry.into(),
        }
    }
}

impl TryFrom<v1::Affinity> for Affinity {
    type Error = WireError;

    fn try_from(affinity: v1::Affinity) -> Result<Self, WireError> {
        Ok(Self {
            lockfile: optional_digest("the lockfile's hash", &affinity.lockfile)?,
            entry: digest("the entry's hash", &affinity.entry)?,
        })
    }
}

impl From<&TaggedProgram> for v1::TaggedProgram {
    fn from(TaggedProgram { key, affinity, manifest }: &TaggedProgram) -> Self {
        Self {
            key: Some(key.into()),
            affinity: Some(affinity.into()),
            manifest: (*manifest).into(),
        }
    }
}

impl TryFrom<v1::TaggedProgram> for TaggedProgram {
    type Error = WireError;

    fn try_from(program: v1::TaggedProgram) -> Result<Self, WireError> {
        Ok(Self {
            key: required("the program key", program.key)?,
            affinity: required("the affinity", program.affinity)?,
            manifest: digest("the manifest's digest", &program.manifest)?,
        })
    }
}

impl From<&Tag> for v1::Tag {
    fn from(Tag { name, programs, updated_us }: &Tag) -> Self {
        let programs = programs.iter().map(Into::into).collect();
        Self { name: name.to_string(), programs, updated_us: *updated_us }
    }
}

impl TryFrom<v1::Tag> for Tag {
    type Error = WireError;

    fn try_from(tag: v1::Tag) -> Result<Self, WireError> {
        Ok(Self {
            name: tag.name.try_into()?,
            programs: tag.programs.into_iter().map(TryInto::try_into).collect::<Result<_, _>>()?,
            updated_us: tag.updated_us,
        })
    }
}
