//! A module's file, as it was read for the compiler.

use std::sync::Arc;

use camino::Utf8Path;
use preheat_proto::SourceKey;

use super::{Check, Observation, check};
use crate::format::{Fact, Format};

/// A module that does not come from the image.
#[derive(Clone)]
pub struct Source {
    /// What its name and package say that it is.
    pub format: Format,
    /// Its text.
    pub text: Arc<str>,
    /// Whether the file starts with a byte order mark, which the text leaves out.
    pub has_bom: bool,
    pub(crate) file: Arc<Observation>,
    /// `None` if no facts can stand for the format, so that the module cannot be kept.
    pub(crate) format_facts: Option<Vec<Arc<Observation>>>,
}

impl Source {
    /// The file's real path.
    pub fn path(&self) -> &Utf8Path {
        &self.file.path
    }

    /// Whether the file still holds this source.
    pub fn is_current(&self) -> bool {
        check(&self.file.fact, self.path().as_str(), self.file.stamp) != Check::Fails
    }

    /// The key of its payload. `None` for JSON, for an excluded file, and when the cache is off.
    pub fn key(&self) -> Option<SourceKey> {
        let Fact::Content(hash) = self.file.fact else { return None };
        self.format.key(hash)
    }
}
