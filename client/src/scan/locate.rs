//! Finds the place that an error about a request or an export should point to.

use super::{MentionKind, declaration::Declaration, mentions, words::Words};

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// Counts line feeds, from 1.
    pub line: u32,
    /// Counts characters, from 1.
    pub column: u32,
}

impl Position {
    fn of(text: &str, offset: usize) -> Self {
        let before = &text[..offset];
        let line_start = before.rfind('\n').map_or(0, |feed| feed + 1);
        let ordinal = |count: usize| u32::try_from(count + 1).unwrap_or(u32::MAX);
        Self {
            line: ordinal(memchr::memchr_iter(b'\n', before.as_bytes()).count()),
            column: ordinal(before[line_start..].chars().count()),
        }
    }
}

/// Where `text` mentions `specifier`, preferring a static import.
///
/// With `name`, where it imports or re-exports that export of `specifier`, if it does.
pub fn locate_request(text: &str, specifier: &str, name: Option<&str>) -> Option<Position> {
    let binding = name.and_then(|name| {
        Words::new(text)
            .filter_map(Declaration::at)
            .filter(|found| found.specifier.as_ref().is_some_and(|from| from.value == specifier))
            .flat_map(|declaration| declaration.bindings)
            .find(|binding| binding.name.value == name)
    });
    let offset = binding.map(|binding| binding.name.offset).or_else(|| {
        let matching = mentions(text).into_iter().filter(|found| found.specifier == specifier);
        Some(matching.min_by_key(|mention| mention.kind != MentionKind::Import)?.offset)
    })?;
    Some(Position::of(text, offset))
}

/// Where `name` stands in an `export { … }` list, preferring a place where it names a variable.
pub fn locate_export(text: &str, name: &str) -> Option<Position> {
    let (_, place) = Words::new(text)
        .filter(|word| word.text == "export")
        .filter_map(Declaration::at)
        .flat_map(|Declaration { bindings, specifier }| {
            let is_local = specifier.is_none();
            bindings.into_iter().flat_map(move |it| [(is_local, Some(it.name)), (false, it.alias)])
        })
        .filter_map(|(is_variable, place)| Some((is_variable, place?)))
        .filter(|(_, place)| place.value == name)
        .min_by_key(|(is_variable, _)| !is_variable)?;
    Some(Position::of(text, place.offset))
}
