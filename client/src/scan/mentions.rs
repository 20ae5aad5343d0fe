//! Which modules a text asks for, and whether it is a module itself.

use super::{
    cursor::{Cursor, starts_name},
    declaration::{Declaration, Spelled, spelled},
    words::{Word, Words},
};

/// How a module is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MentionKind {
    /// `import … from "x"`, `export … from "x"` or `import "x"`.
    Import,
    /// `import("x")`.
    DynamicImport,
    /// `require("x")`, whatever `require` is bound to.
    Require,
}

/// A literal specifier in the text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    /// The literal's value.
    pub specifier: String,
    /// How it is used.
    pub kind: MentionKind,
    /// The byte offset of its opening quote.
    pub offset: usize,
}

/// The literal specifiers in `text`, in source order, repeats included.
///
/// These are hints: the code around one may never run, and computed specifiers are left out.
pub fn mentions(text: &str) -> Vec<Mention> {
    Words::new(text).filter(|word| !word.is_property).filter_map(mention).collect()
}

/// Whether `text` has an `import` or `export` statement, or uses `import.meta`.
pub fn has_module_syntax(text: &str) -> bool {
    Words::new(text).any(|Word { text, mut after, is_property, is_top_level }| {
        if is_property || !matches!(text, "import" | "export") {
            return false;
        }
        // Within brackets, either word may name a member of an object or a class.
        let opens_clause = |next| starts_name(next) || b"{*'\"".contains(&next);
        (is_top_level && after.peek().is_some_and(opens_clause))
            || (text == "import" && after.tokens(". meta").is_some())
    })
}

/// Whether `text` may have the directive `"use asm"`, and not just a mention of it.
pub fn may_have_asm(text: &str) -> bool {
    memchr::memmem::find_iter(text.as_bytes(), "use asm").any(|at| {
        let before =
            text[..at].strip_suffix(['"', '\'']).map(|text| text.trim_end_matches([' ', '\t']));
        before.is_some_and(|before| before.ends_with(['{', ';', '/', '\n', '\r']))
    })
}

#[inline]
fn mention(word: Word<'_>) -> Option<Mention> {
    let declared = || Some((MentionKind::Import, Declaration::at(word)?.specifier?));
    let (kind, Spelled { value, offset }) = match word.text {
        "require" => (MentionKind::Require, first_argument(word.after)?),
        "import" => match first_argument(word.after) {
            Some(argument) => (MentionKind::DynamicImport, argument),
            None => declared()?,
        },
        "export" => declared()?,
        _ => return None,
    };
    Some(Mention { specifier: value.into_owned(), kind, offset })
}

fn first_argument(mut cursor: Cursor<'_>) -> Option<Spelled<'_>> {
    cursor.token("(")?;
    let argument = spelled(&mut cursor, Cursor::constant)?;
    matches!(cursor.peek()?, b')' | b',').then_some(argument)
}
