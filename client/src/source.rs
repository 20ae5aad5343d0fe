//! A module's file, as it was read for the compiler.

use std::sync::Arc;

use camino::Utf8Path;
use preheat_proto::{SourceKey, SourceKind};

use crate::{
    facts::{Fact, Observation, Verdict},
    resolve::Format,
};

/// How a format is compiled. JSON is not.
pub(crate) fn source_kind(format: Format) -> Option<SourceKind> {
    match format {
        Format::Module => Some(SourceKind(1)),
        Format::CommonJs => Some(SourceKind(2)),
        Format::Ambiguous => Some(SourceKind(3)),
        Format::Other => Some(SourceKind(4)),
        Format::Json => None,
    }
}

/// A file's bytes as the text that Node would compile. Payloads refer to offsets in this text.
pub(crate) fn text_of(bytes: &[u8]) -> Arc<str> {
    let text = String::from_utf8_lossy(bytes);
    text.strip_prefix('\u{feff}').unwrap_or(&text).into()
}

/// A module that takes the ordinary path.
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
        self.file.fact.check(self.path().as_str(), self.file.stamp) != Verdict::Fails
    }

    /// The key of its payload. `None` for JSON, for an excluded file, and when the cache is off.
    pub fn key(&self) -> Option<SourceKey> {
        let Fact::Content(hash) = self.file.fact else { return None };
        Some(SourceKey { kind: source_kind(self.format)?, hash })
    }
}
