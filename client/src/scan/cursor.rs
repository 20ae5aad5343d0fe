//! A position in the text, from which short runs of tokens are matched.

use std::borrow::Cow;

use memchr::{memchr3_iter, memmem};

use super::literal;

/// Always on a character boundary. Every method that matches first skips spaces and comments.
///
/// A failed match may leave the cursor anywhere within the attempt: [`Cursor::attempt`] undoes it.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub text: &'a str,
    pub offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// Moves to the next token, and returns its first byte.
    #[inline]
    pub fn peek(&mut self) -> Option<u8> {
        loop {
            match *self.rest() {
                [b' ' | b'\t'..=b'\r', ..] => self.offset += 1,
                [b'/', b'/', ..] => self.skip_line(),
                [b'/', b'*', ref body @ ..] => {
                    self.offset += 2 + memmem::find(body, b"*/").map_or(body.len(), |end| end + 2);
                }
                [byte @ 0x80..=0xFF, ..] => match self.character() {
                    Some(space) if is_space(space) => self.offset += space.len_utf8(),
                    _ => return Some(byte),
                },
                ref rest => return rest.first().copied(),
            }
        }
    }

    /// Moves to the end of the line.
    pub fn skip_line(&mut self) {
        let rest = &self.text[self.offset..];
        // 0xE2 starts both of Unicode's line terminators.
        self.offset += memchr3_iter(b'\n', b'\r', 0xE2, rest.as_bytes())
            .find(|&index| rest[index..].starts_with(['\n', '\r', '\u{2028}', '\u{2029}']))
            .unwrap_or(rest.len());
    }

    /// Moves past the characters that may continue a name.
    #[inline]
    pub fn skip_name(&mut self) {
        loop {
            let rest = self.rest();
            self.offset += rest.iter().take_while(|&&byte| IN_NAME[usize::from(byte)]).count();
            if self.rest().first().is_none_or(u8::is_ascii) {
                return;
            }
            match self.character() {
                Some(letter) if !is_space(letter) => self.offset += letter.len_utf8(),
                _ => return,
            }
        }
    }

    /// Runs `matcher`, and stays put if it fails.
    pub fn attempt<T>(&mut self, matcher: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut trial = *self;
        let matched = matcher(&mut trial)?;
        *self = trial;
        Some(matched)
    }

    /// Matches one name or punctuator, or stays before it.
    pub fn token(&mut self, token: &str) -> Option<()> {
        let first = self.peek()?;
        if !self.rest().starts_with(token.as_bytes()) {
            return None;
        }
        if starts_name(first) {
            return self.attempt(|cursor| (cursor.name()? == token).then_some(()));
        }
        self.offset += token.len();
        Some(())
    }

    /// Matches all of the space-separated `tokens`, or stays put.
    pub fn tokens(&mut self, tokens: &str) -> Option<()> {
        self.attempt(|cursor| tokens.split(' ').try_for_each(|token| cursor.token(token)))
    }

    /// Matches a name or keyword. Escapes within names are not supported.
    pub fn name(&mut self) -> Option<&'a str> {
        self.peek().filter(|&first| starts_name(first))?;
        let start = self.offset;
        self.skip_name();
        Some(&self.text[start..self.offset])
    }

    /// Matches a string in single or double quotes, and returns its value.
    pub fn string(&mut self) -> Option<Cow<'a, str>> {
        self.peek().filter(|quote| matches!(quote, b'"' | b'\''))?;
        self.constant()
    }

    /// Matches a string, or a template without substitutions, and returns its value.
    pub fn constant(&mut self) -> Option<Cow<'a, str>> {
        let quote = self.peek().filter(|quote| matches!(quote, b'"' | b'\'' | b'`'))?;
        let start = self.offset + 1;
        let end = start + literal::body_length(&self.text.as_bytes()[start..], quote);
        self.text.as_bytes().get(end).filter(|&&last| last == quote)?;
        let value = literal::decode(&self.text[start..end])?;
        self.offset = end + 1;
        Some(value)
    }

    fn character(&self) -> Option<char> {
        self.text[self.offset..].chars().next()
    }
}

/// Whether a token with this first byte is a name. Beyond ASCII, valid code has nothing else.
pub const fn starts_name(first: u8) -> bool {
    matches!(first, b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' | 0x80..)
}

/// The ASCII bytes that may continue a name.
static IN_NAME: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte.is_ascii() {
        table[byte as usize] = starts_name(byte) || byte.is_ascii_digit();
        byte += 1;
    }
    table
};

fn is_space(character: char) -> bool {
    character.is_whitespace() || character == '\u{feff}'
}
