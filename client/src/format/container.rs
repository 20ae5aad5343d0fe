//! The framing that string tables, graphs and images share: sections that are read in place.
//!
//! ```text
//! magic      8 bytes
//! version    u32
//! count      u32
//! directory  count × (offset u64, length u64)
//! sections   each at a multiple of 16
//! ```
//!
//! Numbers are in the machine's byte order, which is part of every engine id.

use std::ops::Range;

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

const ALIGNMENT: usize = 16;

/// Stored bytes are not what their format promises.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed {what}: {problem}")]
pub struct Malformed {
    /// The kind of thing that was being read.
    pub what: &'static str,
    /// What is wrong with it.
    pub problem: &'static str,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    count: u32,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Extent {
    offset: u64,
    length: u64,
}

/// One version of one file format.
#[derive(Clone, Copy)]
pub(crate) struct Framing {
    pub what: &'static str,
    pub magic: [u8; 8],
    pub version: u32,
}

impl Framing {
    pub fn malformed(self, problem: &'static str) -> Malformed {
        Malformed { what: self.what, problem }
    }

    pub fn write(self, sections: &[&[u8]]) -> Vec<u8> {
        self.write_in_parts(&Vec::from_iter(sections.iter().map(std::slice::from_ref)))
    }

    /// Each section is a list of parts, which spares joining large ones first.
    pub fn write_in_parts(self, sections: &[&[&[u8]]]) -> Vec<u8> {
        let header =
            Header { magic: self.magic, version: self.version, count: sections.len() as u32 };
        let mut end = size_of::<Header>() + sections.len() * size_of::<Extent>();
        let extents: Vec<Extent> = sections
            .iter()
            .map(|section| {
                let offset = end.next_multiple_of(ALIGNMENT);
                let length: usize = section.iter().map(|part| part.len()).sum();
                end = offset + length;
                Extent { offset: offset as u64, length: length as u64 }
            })
            .collect();

        let mut bytes = Vec::with_capacity(end);
        bytes.extend_from_slice(header.as_bytes());
        bytes.extend_from_slice(extents.as_bytes());
        for (section, extent) in sections.iter().zip(&extents) {
            bytes.resize(extent.offset as usize, 0);
            section.iter().for_each(|part| bytes.extend_from_slice(part));
        }
        bytes
    }

    pub fn read(self, bytes: &[u8]) -> Result<Sections<'_>, Malformed> {
        let (header, rest) =
            Header::ref_from_prefix(bytes).map_err(|_| self.malformed("no header"))?;
        if header.magic != self.magic {
            return Err(self.malformed("wrong magic number"));
        }
        if header.version != self.version {
            return Err(self.malformed("another format version"));
        }
        let (extents, _) = <[Extent]>::ref_from_prefix_with_elems(rest, header.count as usize)
            .map_err(|_| self.malformed("truncated directory"))?;
        Ok(Sections { framing: self, bytes, extents })
    }
}

/// The sections of a file that have not been taken yet.
pub(crate) struct Sections<'a> {
    framing: Framing,
    bytes: &'a [u8],
    extents: &'a [Extent],
}

impl<'a> Sections<'a> {
    pub fn is_empty(&self) -> bool {
        self.extents.is_empty()
    }

    /// Takes the next section's place in the file.
    pub fn range(&mut self) -> Result<Range<usize>, Malformed> {
        let extent = self.extents.split_off_first();
        let extent = extent.ok_or(self.framing.malformed("a section is missing"))?;
        match extent.offset.checked_add(extent.length) {
            Some(end) if end <= self.bytes.len() as u64 => Ok(extent.offset as usize..end as usize),
            _ => Err(self.framing.malformed("truncated section")),
        }
    }

    /// Takes the next section as a `T`: one row, or a slice of them.
    pub fn take<T>(&mut self) -> Result<&'a T, Malformed>
    where
        T: FromBytes + KnownLayout + Immutable + ?Sized,
    {
        T::ref_from_bytes(&self.bytes[self.range()?])
            .map_err(|_| self.framing.malformed("a section does not hold whole rows"))
    }
}

/// A run of rows or bytes within a section.
#[derive(Clone, Copy, Debug, Default, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Span {
    start: u32,
    length: u32,
}

impl Span {
    /// Appends `items` to `section`, and says where they lie.
    pub fn append<T>(section: &mut Vec<T>, items: impl IntoIterator<Item = T>) -> Self {
        let start = section.len();
        section.extend(items);
        Self { start: start as u32, length: (section.len() - start) as u32 }
    }

    /// Like [`Span::append`], by one copy.
    pub fn append_bytes(section: &mut Vec<u8>, bytes: &[u8]) -> Self {
        let span = Self { start: section.len() as u32, length: bytes.len() as u32 };
        section.extend_from_slice(bytes);
        span
    }

    /// The span of `length` bytes that begins at `end`, which moves past it.
    pub(crate) fn after(end: &mut usize, length: usize) -> Self {
        let start = std::mem::replace(end, *end + length);
        Self { start: start as u32, length: length as u32 }
    }

    /// The indices that the span covers.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.start as usize + self.length as usize
    }
}
