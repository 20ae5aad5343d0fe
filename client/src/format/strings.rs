//! A program's distinct strings, each once and numbered.
//!
//! ```text
//! lengths  u32 per string
//! bytes    the strings, one after the other
//! ```
//!
//! Lengths travel, rather than offsets, so that a new string leaves the rest of the table as it
//! was. An image stores the offsets. Strings are UTF-8, apart from the lone surrogates that a
//! JavaScript literal may hold.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::{Framing, Malformed};

const FRAMING: Framing = Framing { what: "string table", magic: *b"PHSTRING", version: 1 };

/// A string's number in its program's table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(transparent)]
pub struct Ordinal(pub(crate) u32);

impl Ordinal {
    /// Stands for no string.
    pub const NONE: Self = Self(u32::MAX);

    /// The number, for indexing an engine's own tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// A string table, read in place.
#[derive(Clone, Copy)]
pub struct StringTable<'a> {
    /// Where each string starts, and then where the last one ends.
    pub(crate) offsets: &'a [u32],
    pub(crate) bytes: &'a [u8],
}

impl<'a> StringTable<'a> {
    /// How many strings there are.
    pub fn count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Every string, by ordinal.
    pub fn iter(self) -> impl ExactSizeIterator<Item = &'a [u8]> {
        self.offsets.windows(2).map(move |ends| &self.bytes[ends[0] as usize..ends[1] as usize])
    }

    /// A string that a graph refers to, where checking that it is text would be wasted.
    pub(crate) fn bytes(&self, ordinal: Ordinal) -> &'a [u8] {
        &self.bytes
            [self.offsets[ordinal.index()] as usize..self.offsets[ordinal.index() + 1] as usize]
    }

    /// A path, specifier or name, unless the ordinal does not lead to text.
    pub(crate) fn checked_text(&self, ordinal: Ordinal) -> Option<&'a str> {
        let ends = self.offsets.get(ordinal.index()..ordinal.index() + 2)?;
        str::from_utf8(&self.bytes[ends[0] as usize..ends[1] as usize]).ok()
    }

    /// A path, specifier or name that a graph refers to.
    pub fn text(&self, ordinal: Ordinal) -> &'a str {
        self.checked_text(ordinal).expect("linking checked the graph's ordinals")
    }
}

/// A table as it travels, checked and given offsets.
pub(crate) struct DecodedStrings<'a> {
    offsets: Vec<u32>,
    bytes: &'a [u8],
}

impl<'a> DecodedStrings<'a> {
    pub fn new(encoded: &'a [u8]) -> Result<Self, Malformed> {
        let mut sections = FRAMING.read(encoded)?;
        let (lengths, bytes): (&[u32], &[u8]) = (sections.take()?, sections.take()?);
        let mut offsets = vec![0];
        let mut end = 0u32;
        for &length in lengths {
            end = end.checked_add(length).ok_or(FRAMING.malformed("the lengths overflow"))?;
            offsets.push(end);
        }
        if end as usize != bytes.len() {
            return Err(FRAMING.malformed("the lengths do not add up"));
        }
        Ok(Self { offsets, bytes })
    }

    pub fn table(&self) -> StringTable<'_> {
        StringTable { offsets: &self.offsets, bytes: self.bytes }
    }
}

/// Numbers strings in the order of their first use.
#[derive(Default)]
pub(crate) struct Interner<'a>(IndexSet<&'a [u8], FxBuildHasher>);

impl<'a> Interner<'a> {
    pub fn intern(&mut self, string: &'a (impl AsRef<[u8]> + ?Sized)) -> Ordinal {
        Ordinal(self.0.insert_full(string.as_ref()).0 as u32)
    }

    pub fn find(&self, string: &[u8]) -> Option<Ordinal> {
        self.0.get_index_of(string).map(|index| Ordinal(index as u32))
    }

    /// Indexes an existing table, which must not hold a string twice.
    pub fn of(table: StringTable<'a>) -> Result<Self, Malformed> {
        let strings: IndexSet<_, _> = table.iter().collect();
        if strings.len() != table.count() {
            return Err(FRAMING.malformed("a string is listed twice"));
        }
        Ok(Self(strings))
    }

    pub fn encode(&self) -> Vec<u8> {
        let lengths: Vec<u32> = self.0.iter().map(|string| string.len() as u32).collect();
        let strings: Vec<&[u8]> = self.0.iter().copied().collect();
        FRAMING.write(&[lengths.as_bytes(), &strings.concat()])
    }
}
