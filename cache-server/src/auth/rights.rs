//! Rights on namespaces.

use std::{fmt, str::FromStr};

use preheat_proto::{InvalidNamespace, Namespace};
use serde::Deserialize;

/// Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Right {
    Read,
    Write,
    Admin,
}

impl fmt::Display for Right {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Read => "read",
            Self::Write => "write",
            Self::Admin => "admin",
        })
    }
}

/// A namespace's name, or the start of one and then `*`.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(String);

impl Pattern {
    pub(crate) fn matches(&self, namespace: &Namespace) -> bool {
        match self.0.strip_suffix('*') {
            Some(start) => namespace.as_str().starts_with(start),
            None => namespace.as_str() == self.0,
        }
    }

    pub(super) fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for Pattern {
    type Err = InvalidNamespace;

    fn from_str(text: &str) -> Result<Self, InvalidNamespace> {
        if text != "*" {
            text.strip_suffix('*').unwrap_or(text).parse::<Namespace>()?;
        }
        Ok(Self(text.into()))
    }
}

impl TryFrom<String> for Pattern {
    type Error = InvalidNamespace;

    fn try_from(text: String) -> Result<Self, InvalidNamespace> {
        text.parse()
    }
}

/// The namespaces on which a token has each right.
#[derive(Clone, Debug, Default)]
pub struct Grants {
    /// It may fetch and look up.
    pub read: Vec<Pattern>,
    /// It may also publish.
    pub write: Vec<Pattern>,
    /// It may make every call.
    pub admin: Vec<Pattern>,
}

impl Grants {
    pub(super) fn by_right(&self) -> [(Right, &[Pattern]); 3] {
        [(Right::Read, &self.read), (Right::Write, &self.write), (Right::Admin, &self.admin)]
    }

    /// The highest right on `namespace`.
    pub(super) fn on(&self, namespace: &Namespace) -> Option<Right> {
        let applies = |patterns: &[Pattern]| patterns.iter().any(|p| p.matches(namespace));
        self.by_right().into_iter().rfind(|(_, patterns)| applies(patterns)).map(|(right, _)| right)
    }
}
