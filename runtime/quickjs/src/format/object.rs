//! The engine's part of a payload: one module's code, like an object file.
//!
//! `c/code.h` draws the code. Where it has an atom, a payload has the number of one of its own
//! strings, and `atom_gaps` lists those places, so that relocating needs no knowledge of bytecode.

use indexmap::IndexSet;
use preheat_client::{Interface, Malformed, Payload};
use preheat_proto::{SourceKey, Verified};
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use super::engine_id;

/// A module's code as the engine wrote it, with its runtime's atoms.
pub(crate) struct Written {
    pub code: Vec<u8>,
    pub lines: Vec<u8>,
    /// The offsets of the atoms in `code`, in ascending order.
    pub atom_sites: Vec<u32>,
    pub root: u32,
    pub weight: u64,
    pub awaits: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ObjectCode<'a> {
    /// The offset of the module's root function.
    pub root: u32,
    /// Whether the module has a top-level `await`.
    pub awaits: bool,
    /// The heap bytes that its functions take when compiled from source. It paces the collector.
    pub weight: u64,
    /// The length of the text that functions' source ranges refer to.
    text_length: usize,
    /// For each atom in the code, its distance from the end of the one before.
    atom_gaps: Vec<u32>,
    #[serde(with = "serde_bytes")]
    pub code: &'a [u8],
    #[serde(with = "serde_bytes")]
    pub lines: &'a [u8],
}

const ATOM_BYTES: usize = size_of::<u32>();

fn number_at(code: &[u8], site: usize) -> Option<u32> {
    code.get(site..)?.first_chunk().copied().map(u32::from_ne_bytes)
}

impl Written {
    pub fn atoms(&self) -> impl Iterator<Item = u32> {
        self.atom_sites.iter().filter_map(|&site| number_at(&self.code, site as usize))
    }

    /// Renumbers the atoms in order of first use, so that one source always gives one payload.
    pub fn into_payload(
        mut self,
        source: SourceKey,
        interface: Interface,
        text_length: usize,
        atom_text: impl Fn(u32) -> Option<Vec<u8>>,
    ) -> Option<Verified> {
        let mut atoms = IndexSet::<u32, FxBuildHasher>::default();
        let mut atom_gaps = Vec::with_capacity(self.atom_sites.len());
        let mut end = 0;
        for site in self.atom_sites.iter().map(|&site| site as usize) {
            let (number, _) = atoms.insert_full(number_at(&self.code, site)?);
            self.code[site..][..ATOM_BYTES].copy_from_slice(&(number as u32).to_ne_bytes());
            atom_gaps.push((site - end) as u32);
            end = site + ATOM_BYTES;
        }
        let strings: Vec<Vec<u8>> = atoms.into_iter().map(atom_text).collect::<Option<_>>()?;
        let strings = strings.iter().map(|string| serde_bytes::Bytes::new(string)).collect();

        let Self { root, awaits, weight, code, lines, .. } = self;
        let (code, lines) = (&code[..], &lines[..]);
        let object = ObjectCode { root, awaits, weight, text_length, atom_gaps, code, lines };
        let code = &postcard::to_stdvec(&object).ok()?;
        Some(Payload { engine: engine_id(), source, interface, strings, code }.encode())
    }
}

impl<'a> ObjectCode<'a> {
    /// Reads the code of a payload that has `strings` strings, for a text of `text_length` bytes.
    pub fn decode(bytes: &'a [u8], strings: usize, text_length: usize) -> Result<Self, Malformed> {
        let malformed = |problem| Malformed { what: "payload", problem };
        let object: Self = postcard::from_bytes(bytes).map_err(|_| malformed("truncated code"))?;
        let names_a_string =
            |site| number_at(object.code, site).is_some_and(|number| (number as usize) < strings);
        if object.text_length != text_length {
            Err(malformed("made from another text"))
        } else if !object.code.len().is_multiple_of(4) || object.root as usize >= object.code.len()
        {
            Err(malformed("no root function"))
        } else if !object.sites().all(names_a_string) {
            Err(malformed("an atom names no string"))
        } else {
            Ok(object)
        }
    }

    fn sites(&self) -> impl Iterator<Item = usize> {
        self.atom_gaps.iter().scan(0, |end, &gap| {
            *end += gap as usize + ATOM_BYTES;
            Some(*end - ATOM_BYTES)
        })
    }

    /// In `copy`, a copy of the code, replaces each string's number with its atom.
    pub fn relocate(&self, copy: &mut [u8], atom: impl Fn(usize) -> u32) {
        for site in self.sites() {
            let string = number_at(copy, site).expect("decoding checked every site");
            copy[site..][..ATOM_BYTES].copy_from_slice(&atom(string as usize).to_ne_bytes());
        }
    }
}
