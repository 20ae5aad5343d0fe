//! Node's own compile-cache folder, for what only Node can compile, such as transformed TypeScript.
//!
//! An entry's name is the CRC-32 of a kind byte and the module's URL or file name. Node alone writes
//! and reads the entries, and trusts a CRC-32 of the source, so they are removed when a file changes.

use std::{fs, path::PathBuf};

use preheat_client::Syntax;

/// An entry's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Name(u32);

impl Name {
    fn of_kind(kind: u8, name: &str) -> Self {
        let mut crc = crc32fast::Hasher::new();
        crc.update(&[kind]);
        crc.update(name.as_bytes());
        Self(crc.finalize())
    }

    /// `name` is an ES module's URL, or a CommonJS module's file name.
    pub fn of(syntax: Syntax, name: &str) -> Self {
        Self::of_kind((syntax == Syntax::Module).into(), name)
    }

    /// The entries in which Node may keep a TypeScript file with its types removed.
    pub fn of_stripped(name: &str) -> [Self; 3] {
        [2, 3, 4].map(|kind| Self::of_kind(kind, name))
    }
}

pub(crate) struct Folder(pub PathBuf);

impl Folder {
    fn path(&self, name: Name) -> PathBuf {
        self.0.join(format!("{:08x}", name.0))
    }

    pub fn has(&self, name: Name) -> bool {
        self.path(name).exists()
    }

    pub fn remove(&self, name: Name) {
        // There is usually none.
        let _ = fs::remove_file(self.path(name));
    }
}
