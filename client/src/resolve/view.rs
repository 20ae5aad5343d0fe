//! The resolver's only window on the file system.

use std::{io, sync::Arc};

use camino::Utf8Path;
use preheat_proto::Digest;

use crate::format::Entry;

/// What a file holds.
#[derive(Debug)]
pub struct FileContent {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// The digest of `bytes`.
    pub digest: Digest,
}

/// Answers the resolver's questions. One call may repeat a question, so a view should memoise.
pub trait FileView {
    /// `path` is absolute and normalised, and its parent is the real path of a directory.
    fn entry(&mut self, path: &Utf8Path) -> Entry;

    /// `path` is the real path of a regular file.
    fn read(&mut self, path: &Utf8Path) -> io::Result<Arc<FileContent>>;
}
