//! This runtime's sections of an image, in order, and the rows in them.

use preheat_client::{Image, Ordinal, Slot, Span};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// A [`Placement`] for each module.
pub const PLACEMENTS: usize = 0;
/// The atom of each ordinal, as `u32`, or 0 for a string that is not an identifier.
pub const ATOMS: usize = 1;
/// `c/atoms.c` draws this section and the next.
pub const ATOM_TABLE: usize = 2;
pub const STRING_RECORDS: usize = 3;
/// A [`LinkRow`] for each direct link.
pub const LINKS: usize = 4;
/// The variables that only direct links refer to, as `u32`.
pub const HIDDEN: usize = 5;
/// Each module's code, drawn in `c/code.h`. Then, for those with direct links, a copy without.
pub const CODE: usize = 6;
/// Each module's line tables, which only stack traces read.
pub const LINES: usize = 7;

/// How many names one direct link can stand for. It is `PH_MAX_LINK_DEPTH` in C.
pub const MAX_LINK_DEPTH: usize = 3;

/// Where a module's code lies.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Placement {
    pub weight: u64,
    pub code: u32,
    /// The same as `code`, unless that has direct links.
    pub code_without_links: u32,
    pub length: u32,
    pub lines: u32,
    pub root: u32,
    pub links: Span,
    pub hidden: Span,
    pub awaits: u16,
    pub is_present: u16,
}

/// One direct link: reading `names` through the import at position `import` leads to `target`.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct LinkRow {
    pub import: u32,
    /// Padded with [`Ordinal::NONE`].
    pub names: [Ordinal; MAX_LINK_DEPTH],
    /// The graph's module whose namespace a callee gets as `this`.
    pub holder: u32,
    pub target: Slot,
}

impl LinkRow {
    pub fn names(&self) -> impl Iterator<Item = Ordinal> {
        self.names.into_iter().take_while(|&name| name != Ordinal::NONE)
    }
}

pub fn rows<Row: FromBytes + Immutable>(image: &Image, section: usize) -> &[Row] {
    <[Row]>::ref_from_bytes(image.engine_section(section)).expect("the linker wrote whole rows")
}
