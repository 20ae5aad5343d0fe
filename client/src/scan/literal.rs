//! Where strings, templates and regular expressions end, and what a string's escapes mean.

use std::borrow::Cow;

use memchr::memchr3;

/// The length of a string or a piece of a template, given all that follows its opening.
///
/// It stops before the closing `quote`, before a template's `${`, and before the line break that
/// cuts an unclosed string short.
pub fn body_length(rest: &[u8], quote: u8) -> usize {
    let interruption = if quote == b'`' { b'$' } else { b'\n' };
    let mut length = 0;
    while let Some(skipped) =
        rest.get(length..).and_then(|unread| memchr3(quote, b'\\', interruption, unread))
    {
        length += skipped;
        match rest[length..] {
            [b'\\', b'\r', b'\n', ..] => length += 3,
            [b'\\', ..] => length += 2,
            [b'$', b'{', ..] => return length,
            [b'$', ..] => length += 1,
            _ => return length,
        }
    }
    rest.len()
}

/// The length of a regular expression, given all that follows its opening `/`, without its flags.
/// An unclosed one ends with its line.
pub fn regex_length(rest: &[u8]) -> usize {
    let (mut in_class, mut escaped) = (false, false);
    for (index, byte) in rest.iter().enumerate() {
        match byte {
            b'\n' | b'\r' => return index,
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' if !in_class => return index + 1,
            _ => {}
        }
    }
    rest.len()
}

/// The value of a string's body. `None` if an escape is malformed or leaves a lone surrogate.
pub fn decode(body: &str) -> Option<Cow<'_, str>> {
    if !body.contains('\\') {
        return Some(body.into());
    }
    let mut units = Vec::with_capacity(body.len());
    let mut rest = body;
    while let Some((plain, escape)) = rest.split_once('\\') {
        units.extend(plain.encode_utf16());
        let code;
        (code, rest) = split_escape(escape)?;
        match code.map(|code| (code, u16::try_from(code))) {
            Some((_, Ok(unit))) => units.push(unit),
            Some((code, Err(_))) => units.extend(&*char::from_u32(code)?.encode_utf16(&mut [0; 2])),
            None => {}
        }
    }
    units.extend(rest.encode_utf16());
    String::from_utf16(&units).ok().map(Cow::Owned)
}

/// Splits what follows a backslash into a code point, unless it continues a line, and the rest.
fn split_escape(escape: &str) -> Option<(Option<u32>, &str)> {
    let first = escape.chars().next()?;
    let rest = &escape[first.len_utf8()..];
    let character = match first {
        'x' => return hexadecimal(rest.split_at_checked(2)?),
        'u' if rest.starts_with('{') => return hexadecimal(rest[1..].split_once('}')?),
        'u' => return hexadecimal(rest.split_at_checked(4)?),
        '0'..='7' => {
            let most = if first <= '3' { 3 } else { 2 };
            let length = escape.chars().take(most).take_while(|digit| digit.is_digit(8)).count();
            return Some((u32::from_str_radix(&escape[..length], 8).ok(), &escape[length..]));
        }
        '\r' => return Some((None, rest.strip_prefix('\n').unwrap_or(rest))),
        '\n' | '\u{2028}' | '\u{2029}' => return Some((None, rest)),
        'b' => '\u{8}',
        'f' => '\u{c}',
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'v' => '\u{b}',
        other => other,
    };
    Some((Some(character.into()), rest))
}

fn hexadecimal<'a>((digits, rest): (&str, &'a str)) -> Option<(Option<u32>, &'a str)> {
    let code = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    Some((Some(code), rest))
}
