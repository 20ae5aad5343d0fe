//! Node's own compile-cache folder: the only way to give Node's loader bytecode.
//!
//! ```text
//! name      CRC-32 of a kind byte and the module's URL or file name, in hexadecimal
//! content   a `Header`, then V8's bytecode
//! ```
//!
//! The format is private. Bytecode is collected only from an entry that is exactly as this file
//! would write it, and is kept under the id of that very Node, which tests the format before any
//! process relies on it. The folder is a derivative: an entry is compared with verified bytes each
//! time before Node reads it, since Node itself trusts a CRC-32 of the source.

use std::{fs, path::PathBuf};

use preheat_client::Syntax;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

const MAGIC: u32 = 0x8adf_dbb2;

/// What Node knows a source by.
#[derive(Clone, Copy)]
pub(crate) struct TextSum {
    length: u32,
    crc: u32,
}

impl TextSum {
    pub fn of(text: &str) -> Self {
        Self { length: text.len() as u32, crc: crc32fast::hash(text.as_bytes()) }
    }
}

#[derive(PartialEq, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Header {
    magic: u32,
    text_length: u32,
    bytecode_length: u32,
    text_crc: u32,
    bytecode_crc: u32,
}

impl Header {
    pub fn new(text: TextSum, bytecode: &[u8]) -> Self {
        Self {
            magic: MAGIC,
            text_length: text.length,
            bytecode_length: bytecode.len() as u32,
            text_crc: text.crc,
            bytecode_crc: crc32fast::hash(bytecode),
        }
    }
}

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

#[derive(Clone)]
pub(crate) struct Folder(pub PathBuf);

impl Folder {
    fn path(&self, name: Name) -> PathBuf {
        self.0.join(format!("{:08x}", name.0))
    }

    pub fn has(&self, name: Name) -> bool {
        self.path(name).exists()
    }

    /// Says whether the entry now holds these bytes. A torn write fails Node's check of the
    /// bytecode, so it needs no rename.
    pub fn offer(&self, name: Name, entry: &[u8]) -> bool {
        let path = self.path(name);
        fs::read(&path).is_ok_and(|found| found == entry) || fs::write(path, entry).is_ok()
    }

    pub fn withdraw(&self, name: Name) {
        // There is usually none.
        let _ = fs::remove_file(self.path(name));
    }

    /// The bytecode that Node wrote for `text`.
    pub fn collect(&self, name: Name, text: TextSum) -> Option<Vec<u8>> {
        let entry = fs::read(self.path(name)).ok()?;
        let (header, bytecode) = Header::read_from_prefix(&entry).ok()?;
        (header == Header::new(text, bytecode)).then(|| bytecode.to_vec())
    }
}
