//! `import` declarations, and those `export` declarations that have a list or a source.

use std::borrow::Cow;

use super::{cursor::Cursor, words::Word};

/// A name or a string's value, with the offset of its token.
pub struct Spelled<'a> {
    pub value: Cow<'a, str>,
    pub offset: usize,
}

/// `name` or `name as alias`. A default import has the name `default`.
pub struct Binding<'a> {
    pub name: Spelled<'a>,
    pub alias: Option<Spelled<'a>>,
}

pub struct Declaration<'a> {
    pub bindings: Vec<Binding<'a>>,
    pub specifier: Option<Spelled<'a>>,
}

impl<'a> Declaration<'a> {
    /// The declaration that starts with `word`.
    #[inline]
    pub fn at(word: Word<'a>) -> Option<Self> {
        match word.text {
            _ if word.is_property => None,
            "import" => Self::import(word.after),
            "export" => Self::export(word.after),
            _ => None,
        }
    }

    fn import(mut cursor: Cursor<'a>) -> Option<Self> {
        let mut bindings = Vec::new();
        if let specifier @ Some(_) = spelled(&mut cursor, Cursor::string) {
            return Some(Self { bindings, specifier });
        }
        if let Some(local) = spelled(&mut cursor, name_or_string) {
            bindings
                .push(Binding { name: Spelled { value: "default".into(), ..local }, alias: None });
            cursor.token(",");
        }
        if cursor.tokens("* as").is_some() {
            cursor.name()?;
        } else if cursor.token("{").is_some() {
            list(&mut cursor, &mut bindings)?;
        }
        Some(Self { bindings, specifier: Some(source(&mut cursor)?) })
    }

    fn export(mut cursor: Cursor<'a>) -> Option<Self> {
        let mut bindings = Vec::new();
        if cursor.token("*").is_none() {
            cursor.token("{")?;
            list(&mut cursor, &mut bindings)?;
        } else if cursor.token("as").is_some() {
            name_or_string(&mut cursor)?;
        }
        Some(Self { bindings, specifier: source(&mut cursor) })
    }
}

/// Runs `matcher`, and notes where its token starts.
pub fn spelled<'a>(
    cursor: &mut Cursor<'a>,
    matcher: fn(&mut Cursor<'a>) -> Option<Cow<'a, str>>,
) -> Option<Spelled<'a>> {
    cursor.peek()?;
    let offset = cursor.offset;
    Some(Spelled { value: matcher(cursor)?, offset })
}

/// Matches what follows a list's `{`.
fn list<'a>(cursor: &mut Cursor<'a>, bindings: &mut Vec<Binding<'a>>) -> Option<()> {
    while let Some(name) = spelled(cursor, name_or_string) {
        let alias = cursor.token("as").and_then(|()| spelled(cursor, name_or_string));
        bindings.push(Binding { name, alias });
        if cursor.token(",").is_none() {
            break;
        }
    }
    cursor.token("}")
}

fn source<'a>(cursor: &mut Cursor<'a>) -> Option<Spelled<'a>> {
    cursor.token("from")?;
    spelled(cursor, Cursor::string)
}

fn name_or_string<'a>(cursor: &mut Cursor<'a>) -> Option<Cow<'a, str>> {
    cursor.name().map(Cow::Borrowed).or_else(|| cursor.string())
}
