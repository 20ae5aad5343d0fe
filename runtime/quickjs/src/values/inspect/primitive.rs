//! Primitives and property keys.

use std::fmt::Write;

use rquickjs::{Result, Value};

use super::{Options, counted};
use crate::{engine, values::reflect};

/// A string up to this long stays in one piece, however deeply it is indented.
const SHORT_STRING: usize = 16;

pub fn show(value: &Value<'_>, options: &Options, indent: usize) -> Result<String> {
    if let Some(string) = value.as_string() {
        return Ok(string_literal(&engine::code_units(string)?, options, indent));
    }
    if value.as_float().is_some_and(|number| number == 0.0 && number.is_sign_negative()) {
        return Ok("-0".to_owned());
    }
    Ok(reflect::display(value)? + if value.is_big_int() { "n" } else { "" })
}

/// The array index that a key spells, if any.
pub fn array_index(key: &str) -> Option<u32> {
    key.parse().ok().filter(|&index: &u32| index != u32::MAX && index.to_string() == key)
}

/// A key as it stands before a colon. One that is not enumerable goes in brackets.
pub fn key(key: &Value<'_>, enumerable: bool) -> Result<String> {
    let name = reflect::display(key)?;
    let is_word = name.starts_with(|first: char| !first.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    let text = match key.as_string() {
        Some(_) if name == "__proto__" => return Ok("['__proto__']".to_owned()),
        Some(string) if !is_word => quote(&engine::code_units(string)?),
        Some(_) => name,
        None => escape(&name.encode_utf16().collect::<Vec<_>>(), '\''),
    };
    Ok(if enumerable { text } else { format!("[{text}]") })
}

fn string_literal(units: &[u16], options: &Options, indent: usize) -> String {
    let (shown, cut) = units.split_at(units.len().min(options.max_string_length));
    let room = options.line_width.saturating_sub(indent + 4);
    let mut text = if shown.len() > room.max(SHORT_STRING) {
        let lines: Vec<_> =
            shown.split_inclusive(|&unit| unit == u16::from(b'\n')).map(quote).collect();
        lines.join(&format!(" +\n{}", " ".repeat(indent + 2)))
    } else {
        quote(shown)
    };
    if !cut.is_empty() {
        text += &format!("... {}", counted(cut.len(), "more character"));
    }
    text
}

/// Quotes with the first mark that needs no escaping.
fn quote(units: &[u16]) -> String {
    let interpolates = || units.windows(2).any(|pair| pair == [b'$', b'{'].map(u16::from));
    let is_free =
        |&mark: &char| !units.contains(&(mark as u16)) && (mark != '`' || !interpolates());
    let mark = ['\'', '"', '`'].into_iter().find(is_free).unwrap_or('\'');
    format!("{mark}{}{mark}", escape(units, mark))
}

fn escape(units: &[u16], mark: char) -> String {
    let mut text = String::with_capacity(units.len());
    for decoded in char::decode_utf16(units.iter().copied()) {
        // Writing to a string cannot fail.
        let _ = match decoded {
            Ok('\u{8}') => text.write_str("\\b"),
            Ok('\t') => text.write_str("\\t"),
            Ok('\n') => text.write_str("\\n"),
            Ok('\u{c}') => text.write_str("\\f"),
            Ok('\r') => text.write_str("\\r"),
            Ok(character) if character == mark || character == '\\' => {
                write!(text, "\\{character}")
            }
            Ok(character) if character.is_control() => write!(text, "\\x{:02X}", character as u32),
            Ok(character) => text.write_char(character),
            Err(lone) => write!(text, "\\u{:04x}", lone.unpaired_surrogate()),
        };
    }
    text
}
