//! The linked executable: one immutable file that every process maps read-only.
//!
//! ```text
//! identity        the engine id and the resolver id
//! string offsets  u32 per string, and one more
//! graph           as it travels
//! texts           per module: where its source lies, or that the image lacks the module
//! string bytes
//! sources         every module's text
//! engine…         whatever the engine's linker made: code, debug data, its own tables
//! ```
//!
//! Within each section, modules lie in the graph's order. Sources lie apart, so that an engine which
//! needs them only for errors does not page them in.
//!
//! To touch a mapped page that its file no longer has is SIGBUS. On NFS or FUSE, that takes no more
//! than another host linking a new image, so there each process reads a copy of its own.

#![allow(unsafe_code, reason = "mapping a file")]

use std::{
    fs::File,
    io::{self, Read},
    ops::Range,
    slice,
};

use memmap2::{Mmap, MmapMut, MmapOptions};
use preheat_proto::{Digest, EngineId, ResolverId, Verified};
use serde::{Deserialize, Serialize};
use twox_hash::XxHash3_128;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::{Framing, Graph, Malformed, ModuleId, Span, StringTable};
use crate::os::{FileSystem, Stamp, Status};

const FRAMING: Framing = Framing { what: "image", magic: *b"PHIMAGE\0", version: 1 };

/// Spans are 32 bits wide.
const MAX_SECTION_BYTES: usize = u32::MAX as usize;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Identity {
    engine: Digest,
    resolver: Digest,
}

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Text {
    is_present: u32,
    span: Span,
}

/// Shows that a file is the image which was linked from verified parts: it is the very file, or a
/// whole copy.
///
/// A container has to check its copy on every start, and the digest would cost a tenth of a short
/// one. A checksum is enough, since whoever could forge an image could also rewrite its seal.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Seal {
    /// The default, if the file had none.
    stamp: Stamp,
    checksum: u128,
}

impl Seal {
    /// For a file with this stamp, into which `bytes` were written.
    pub fn new(stamp: Option<Stamp>, bytes: &Verified) -> Self {
        Self { stamp: stamp.unwrap_or_default(), checksum: XxHash3_128::oneshot(bytes) }
    }
}

/// Why a file cannot be used as an image.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ImageError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("the image does not have the checksum that its record gives")]
    Damaged,
    #[error(transparent)]
    Malformed(#[from] Malformed),
}

struct Parts<'a> {
    graph: Graph<'a>,
    graph_bytes: &'a [u8],
    texts: &'a [Text],
    sources: &'a [u8],
    engine_sections: Vec<Range<usize>>,
}

self_cell::self_cell!(
    struct Mapped {
        owner: Mmap,
        #[covariant]
        dependent: Parts,
    }
);

/// A mapped image that is known to be as it was linked. There is no other way to get one.
pub struct Image {
    /// `None` if the bytes are a copy in this process's memory.
    file: Option<File>,
    mapped: Mapped,
    seal: Seal,
}

impl Image {
    /// Lays out an image. A module without a text is one that the image lacks.
    pub(crate) fn write(
        (engine, resolver): (EngineId, ResolverId),
        strings: StringTable,
        graph: &[u8],
        texts: &[Option<&str>],
        engine_sections: &[Vec<u8>],
    ) -> Result<Verified, Malformed> {
        let sources = Vec::from_iter(texts.iter().flatten().map(|text| text.as_bytes()));
        let mut length = 0;
        let texts: Vec<Text> = (texts.iter())
            .map(|text| Text {
                is_present: text.is_some().into(),
                span: Span::after(&mut length, text.unwrap_or_default().len()),
            })
            .collect();
        let identity = Identity { engine: engine.0, resolver: resolver.0 };
        let before = [
            identity.as_bytes(),
            strings.offsets.as_bytes(),
            graph,
            texts.as_bytes(),
            strings.bytes,
        ];
        let after = Vec::from_iter(engine_sections.iter().map(Vec::as_slice));
        let lengths = before.iter().chain(&after).map(|section| section.len());
        if lengths.chain([length]).any(|length| length > MAX_SECTION_BYTES) {
            return Err(FRAMING.malformed("a section is larger than 4 GiB"));
        }
        let [before, after] = [&before[..], &after].map(|all| all.iter().map(slice::from_ref));
        let sections = Vec::from_iter(before.chain([&sources[..]]).chain(after));
        Ok(Verified::made_here(FRAMING.write_in_parts(&sections)))
    }

    /// Maps or copies `file`. It is read through unless it still has the stamp in its seal.
    pub(crate) fn open(
        file: File,
        (engine, resolver): (EngineId, ResolverId),
        seal: Seal,
    ) -> Result<Self, ImageError> {
        let Status { size, stamp, .. } = Status::of(&file)?;
        let (map, file) = if FileSystem::of(&file).keeps_mapped_files() {
            // SAFETY: images are read-only files in a folder whose owner is trusted, and are replaced
            // by renaming, never by writing, so the mapped bytes do not change.
            (unsafe { MmapOptions::new().len(size as usize).map(&file) }?, Some(file))
        } else {
            (copy_of(file, size as usize)?.make_read_only()?, None)
        };
        if stamp != Some(seal.stamp) && XxHash3_128::oneshot(&map) != seal.checksum {
            return Err(ImageError::Damaged);
        }
        let mapped = Mapped::try_new(map, |map| {
            let mut sections = FRAMING.read(map)?;
            let identity: &Identity = sections.take()?;
            if (identity.engine, identity.resolver) != (engine.0, resolver.0) {
                return Err(FRAMING.malformed("linked for another engine or resolver"));
            }
            let (offsets, graph_bytes) = (sections.take()?, sections.take()?);
            let (texts, bytes, sources) = (sections.take()?, sections.take()?, sections.take()?);
            let graph = Graph::read_linked(graph_bytes, StringTable { offsets, bytes })?;
            let mut engine_sections = Vec::new();
            while !sections.is_empty() {
                engine_sections.push(sections.range()?);
            }
            Ok(Parts { graph, graph_bytes, texts, sources, engine_sections })
        })?;
        Ok(Self { file, mapped, seal: Seal { stamp: stamp.unwrap_or(seal.stamp), ..seal } })
    }

    /// The prelinked graph.
    pub fn graph(&self) -> &Graph<'_> {
        &self.mapped.borrow_dependent().graph
    }

    /// The length of the file.
    pub fn size(&self) -> u64 {
        self.mapped.borrow_owner().len() as u64
    }

    /// Whether this is the address of one of its bytes.
    pub fn has_address(&self, address: *const u8) -> bool {
        self.mapped.borrow_owner().as_ptr_range().contains(&address)
    }

    pub(crate) fn graph_bytes(&self) -> &[u8] {
        self.mapped.borrow_dependent().graph_bytes
    }

    /// It differs from the one that opened the image if the file has another stamp, as a copy has.
    pub(crate) fn seal(&self) -> Seal {
        self.seal
    }

    /// Waits until the image would survive a loss of power. One that cannot be mapped has no stamp
    /// either, so its checksum finds what was lost.
    pub(crate) fn sync(&self) -> io::Result<()> {
        self.file.as_ref().map_or(Ok(()), File::sync_data)
    }

    /// Whether the image holds this module's code and text. One that was linked from a fetched
    /// graph lacks the modules that differ in this checkout.
    pub(crate) fn has(&self, module: ModuleId) -> bool {
        self.mapped.borrow_dependent().texts[module.index()].is_present != 0
    }

    /// A module's source, as UTF-8. Asking does not page it in.
    pub fn text(&self, module: ModuleId) -> &[u8] {
        let parts = self.mapped.borrow_dependent();
        &parts.sources[parts.texts[module.index()].span.range()]
    }

    /// One of the sections that [`crate::Engine::link`] returned.
    pub fn engine_section(&self, index: usize) -> &[u8] {
        &self.mapped.borrow_owner()[self.mapped.borrow_dependent().engine_sections[index].clone()]
    }

    /// Maps an engine section again, copy-on-write, for data that the engine changes.
    pub fn private_engine_section(&self, index: usize) -> io::Result<MmapMut> {
        let range = &self.mapped.borrow_dependent().engine_sections[index];
        let Some(file) = &self.file else {
            return copy_of(self.engine_section(index), range.len());
        };
        let mut options = MmapOptions::new();
        options.offset(range.start as u64).len(range.len());
        // SAFETY: as in `open`; and writes to a private mapping never reach the file.
        unsafe { options.map_copy(file) }
    }
}

fn copy_of(mut bytes: impl Read, length: usize) -> io::Result<MmapMut> {
    let mut copy = MmapMut::map_anon(length)?;
    bytes.read_exact(&mut copy)?;
    Ok(copy)
}
