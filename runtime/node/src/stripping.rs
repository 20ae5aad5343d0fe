//! What Node's stripper does to a TypeScript file, in a form that holds none of the file's text.
//!
//! The stripper blanks out types, and so keeps each position. Its work is therefore a list of the
//! places that it has overwritten, which any machine can apply to its own copy of the file.

use serde::{Deserialize, Serialize};

/// Node ends the stripped text with this and the file's name.
const NAME_COMMENT: &str = "\n\n//# sourceURL=";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stripping {
    /// Each is the distance from the last one's end, in UTF-16 units, and what is written there.
    edits: Vec<(u32, String)>,
    /// The comment with the file's name, unless the loader has left it out. V8 keeps that name in
    /// the bytecode. Node strips CommonJS twice if it is imported, and the comment is there twice if
    /// the second time changed nothing.
    pub ending: String,
}

/// The stripper writes punctuation where a blank would join two statements or split an arrow function.
fn is_filler(character: char) -> bool {
    character.is_whitespace() || matches!(character, '\u{feff}' | ';' | '(' | ')')
}

impl Stripping {
    /// `None` unless `stripped` is `source` with parts of it blanked out.
    pub fn between(source: &str, stripped: &str) -> Option<Self> {
        let (mut edits, mut distance) = (Vec::<(u32, String)>::new(), 0);
        let mut source = source.encode_utf16();
        for unit in stripped.encode_utf16() {
            if source.next()? == unit {
                distance += 1;
                continue;
            }
            let filler = char::from_u32(unit.into()).filter(|&it| is_filler(it))?;
            match edits.last_mut() {
                Some((_, run)) if distance == 0 => run.push(filler),
                _ => edits.push((std::mem::take(&mut distance), filler.into())),
            }
        }
        source.next().is_none().then_some(Self { edits, ending: String::new() })
    }

    /// `None` for no bytes, which stand for a file that has not been stripped.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        postcard::from_bytes(bytes).ok()
    }

    pub fn encode(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a vector takes any value")
    }

    /// The stripper's output. `None` if the edits do not fit `source`.
    pub fn apply(&self, source: &str) -> Option<String> {
        let mut units = Vec::from_iter(source.encode_utf16());
        let mut rest = &mut units[..];
        for (distance, run) in &self.edits {
            rest = rest.get_mut(*distance as usize..)?;
            for unit in run.encode_utf16() {
                *rest.split_off_first_mut()? = unit;
            }
        }
        String::from_utf16(&units).ok()
    }

    /// The same edits with the ending of `text`, if that is the stripped `source` and only names.
    pub fn leading_to(self, source: &str, text: &str) -> Option<Self> {
        let ending = text.strip_prefix(&self.apply(source)?)?;
        let is_name = |name: &str| !name.contains(['\n', '\r', '\u{2028}', '\u{2029}']);
        let mut parts = ending.split(NAME_COMMENT);
        let is_nodes = parts.next() == Some("") && parts.all(is_name);
        is_nodes.then(|| Self { ending: ending.into(), ..self })
    }

    /// How often the text has been through the stripper, if it has kept its name.
    pub fn passes(&self) -> usize {
        self.ending.matches(NAME_COMMENT).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edits_lead_from_a_source_to_its_stripped_text_and_hold_none_of_it() {
        let (source, stripped) =
            ("let é: 𝒯 = 1 as\nSecret\n(é)", "let é   \u{feff} = 1;  \n      \n(é)");
        let bytes = Stripping::between(source, stripped).unwrap().encode();
        assert!(!bytes.iter().any(u8::is_ascii_alphabetic), "{bytes:?}");
        assert_eq!(Stripping::decode(&bytes).unwrap().apply(source).unwrap(), stripped);
        assert!(Stripping::decode(&bytes).unwrap().apply("let").is_none());
        assert!(Stripping::decode(&[]).is_none());
    }

    #[test]
    fn any_other_change_is_no_stripping() {
        for text in ["let a    = 2", "let a    = 1 ", "let a    = "] {
            assert!(Stripping::between("let a: T = 1", text).is_none(), "{text}");
        }
        let ends = |text| Stripping::default().leading_to("f()", text).map(|it| it.ending);
        assert_eq!(ends("f()\n\n//# sourceURL=/a.ts").unwrap(), "\n\n//# sourceURL=/a.ts");
        assert_eq!(ends("f()\n\n//# sourceURL=/a.ts\ng()"), None);
    }
}
