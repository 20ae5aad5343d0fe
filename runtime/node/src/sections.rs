//! Node's sections of an image.
//!
//! ```text
//! rows      a `Row` for each module
//! code      each module's bytecode, at a multiple of 8
//! texts     sources that are stripped or not ASCII, again as V8 holds them; names that code is
//!           bound to; and what stripping does to each source
//! ```

use std::borrow::Cow;

use preheat_client::{Graph, Image, Malformed, ModuleId, Object, Span};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use crate::code::Code;

const ROWS: usize = 0;
pub(crate) const CODE: usize = 1;
const TEXTS: usize = 2;
/// V8 copies bytecode that is not aligned to this.
const ALIGNMENT: usize = 8;

#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
struct Row {
    /// Empty if the module has no bytecode.
    bytecode: Span,
    /// Empty if V8 gets the image's own text, and that is ASCII, which serves as Latin-1.
    text: Span,
    /// Empty if the bytecode is right at any path.
    bound_to: Span,
    stripping: Span,
    is_wide: u16,
    has_bom: u16,
}

/// A source in one of the two encodings that V8 can use where it lies.
#[derive(Clone, Copy)]
pub enum Text<'a> {
    /// One byte for each character.
    Latin1(&'a [u8]),
    /// UTF-16.
    Wide(&'a [u16]),
}

pub(crate) fn link(graph: &Graph, objects: &[Option<Object>]) -> Result<Vec<Vec<u8>>, Malformed> {
    let mut rows = Vec::with_capacity(graph.modules().len());
    let size = objects.iter().flatten().map(|object| object.code.len() + ALIGNMENT).sum();
    let (mut code, mut texts) = (Vec::with_capacity(size), Vec::new());
    for object in objects {
        let mut row = Row::new_zeroed();
        if let Some(object) = object {
            let decoded @ Code { has_bom, bound_to, stripping, bytecode } =
                Code::decode(object.code)?;
            if !bytecode.is_empty() {
                code.resize(code.len().next_multiple_of(ALIGNMENT), 0);
                row.bytecode = Span::append_bytes(&mut code, bytecode);
                let text = decoded.text(object.text)?;
                if matches!(text, Cow::Owned(_)) || !text.is_ascii() {
                    (row.text, row.is_wide) = append_text(&mut texts, &text);
                }
            }
            row.bound_to = Span::append_bytes(&mut texts, bound_to.unwrap_or("").as_bytes());
            row.stripping = Span::append_bytes(&mut texts, stripping);
            row.has_bom = has_bom.into();
        }
        rows.push(row);
    }
    Ok(vec![rows.as_bytes().to_vec(), code, texts])
}

fn append_text(texts: &mut Vec<u8>, text: &str) -> (Span, u16) {
    if text.chars().all(|character| u8::try_from(character).is_ok()) {
        (Span::append(texts, text.chars().map(|character| character as u8)), 0)
    } else {
        texts.resize(texts.len().next_multiple_of(2), 0);
        (Span::append_bytes(texts, text.encode_utf16().collect::<Vec<_>>().as_bytes()), 1)
    }
}

/// One module, as an image has it.
#[derive(Clone, Copy)]
pub(crate) struct Placed<'a> {
    image: &'a Image,
    module: ModuleId,
    row: &'a Row,
}

impl<'a> Placed<'a> {
    pub fn new(image: &'a Image, module: ModuleId) -> Self {
        let rows = <[Row]>::ref_from_bytes(image.engine_section(ROWS)).expect("linked as rows");
        Self { image, module, row: &rows[module.index()] }
    }

    pub fn code(self) -> Code<'a> {
        let bound_to = &self.image.engine_section(TEXTS)[self.row.bound_to.range()];
        Code {
            has_bom: self.row.has_bom != 0,
            bound_to: str::from_utf8(bound_to).ok().filter(|name| !name.is_empty()),
            stripping: &self.image.engine_section(TEXTS)[self.row.stripping.range()],
            bytecode: &self.image.engine_section(CODE)[self.row.bytecode.range()],
        }
    }

    /// The text that its bytecode was made from.
    pub fn text(self) -> Text<'a> {
        match &self.image.engine_section(TEXTS)[self.row.text.range()] {
            [] => Text::Latin1(self.image.text(self.module)),
            bytes if self.row.is_wide == 0 => Text::Latin1(bytes),
            bytes => Text::Wide(<[u16]>::ref_from_bytes(bytes).expect("linked at an even offset")),
        }
    }
}
