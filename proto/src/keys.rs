//! The names under which payloads and programs are found.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::Digest;

/// All that decides whether bytecode is valid: engine, build, architecture, flags and format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct EngineId(pub Digest);

/// All settings that decide where a specifier leads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ResolverId(pub Digest);

/// How a source is compiled, such as "ES module". Only clients give the numbers a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceKind(pub u32);

/// Together with an [`EngineId`], finds a payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SourceKey {
    /// How the source is compiled.
    pub kind: SourceKind,
    /// The hash of the source file's bytes.
    pub hash: Digest,
}

/// A source, and the payload that was compiled from it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PayloadRef {
    /// What was compiled.
    pub source: SourceKey,
    /// The digest of the result.
    pub payload: Digest,
}

/// Within a [`Namespace`], finds a program from any checkout of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProgramKey {
    /// The engine that runs the program.
    pub engine: EngineId,
    /// The settings that its graph was resolved under.
    pub resolver: ResolverId,
    /// The name of the entry's package. Empty if it has none.
    pub package: String,
    /// The entry's path within that package, with `/` between its parts.
    pub entry: String,
}

impl ProgramKey {
    /// Stands for the two ids of an engine that has not started yet.
    pub const UNKNOWN_IDS: (EngineId, ResolverId) =
        (EngineId(Digest([0; 32])), ResolverId(Digest([0; 32])));

    /// Its engine id and resolver id.
    pub fn ids(&self) -> (EngineId, ResolverId) {
        (self.engine, self.resolver)
    }
}

/// A part of a server that shares nothing with the others.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Namespace(String);

/// A name that cannot be a [`Namespace`].
#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a namespace: use 1 to 64 letters, digits, '-', '_' or '.', starting with a letter or digit"
)]
pub struct InvalidNamespace(String);

impl Namespace {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Default for Namespace {
    fn default() -> Self {
        Self("default".into())
    }
}

impl FromStr for Namespace {
    type Err = InvalidNamespace;

    fn from_str(name: &str) -> Result<Self, InvalidNamespace> {
        let valid = name.len() <= 64
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte));
        if valid { Ok(Self(name.into())) } else { Err(InvalidNamespace(name.into())) }
    }
}

impl fmt::Display for Namespace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
