//! Names for sets of manifests.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::{Affinity, Digest, ProgramKey};

/// What a tag is called, such as `production` or `release/1.2`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct TagName(String);

/// A name that cannot be a [`TagName`].
#[derive(Debug, thiserror::Error)]
#[error(
    "{0:?} is not a tag's name: use 1 to 128 letters, digits or -_./:@+, starting with a letter or digit"
)]
pub struct InvalidTagName(String);

/// A set of manifests that the server keeps whole.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag {
    /// Its name within the namespace.
    pub name: TagName,
    /// No two have the same key.
    pub programs: Vec<TaggedProgram>,
    /// When it was last set, in microseconds since 1970.
    pub updated_us: u64,
}

/// One version of a program.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TaggedProgram {
    /// Which program it is.
    pub key: ProgramKey,
    /// The checkout that it was built from.
    pub affinity: Affinity,
    /// The digest of its manifest.
    pub manifest: Digest,
}

impl TagName {
    /// The name.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl TryFrom<String> for TagName {
    type Error = InvalidTagName;

    fn try_from(name: String) -> Result<Self, InvalidTagName> {
        let valid = name.len() <= 128
            && name.starts_with(|first: char| first.is_ascii_alphanumeric())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_./:@+".contains(&byte));
        // The error travels in a header, which a name of any length would not fit.
        if valid { Ok(Self(name)) } else { Err(InvalidTagName(name.chars().take(160).collect())) }
    }
}

impl FromStr for TagName {
    type Err = InvalidTagName;

    fn from_str(name: &str) -> Result<Self, InvalidTagName> {
        name.to_owned().try_into()
    }
}

impl fmt::Display for TagName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
