//! The one pass over the text: it yields the names and keywords that stand in code.
//!
//! Callers look ahead from a word with a [`Cursor`], and the pass then reads the same text again.
//! That stays linear because no pattern contains the start of another of unbounded length.

use super::{
    cursor::{Cursor, starts_name},
    literal,
};

/// A name or keyword outside comments and literals.
#[derive(Clone, Copy)]
pub struct Word<'a> {
    pub text: &'a str,
    /// Just past the word.
    pub after: Cursor<'a>,
    /// It follows `.`, `?.` or `#`.
    pub is_property: bool,
    /// No parenthesis, brace or template is open.
    pub is_top_level: bool,
}

impl Word<'_> {
    pub fn offset(&self) -> usize {
        self.after.offset - self.text.len()
    }
}

/// As much of the previous token as tells what a `/`, `(` or `{` means.
#[derive(Clone, Copy)]
enum Previous<'a> {
    /// A name that may be a keyword.
    Word(&'a str),
    /// The end of an expression.
    Value,
    /// An expression must follow.
    Operator,
    /// A statement may follow.
    Boundary,
    /// A property's name must follow.
    Dot,
}

/// A bracket that is still open.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Open {
    /// A block, or the head of an `if`, `while` or `with`: a statement may follow it.
    Statement,
    ForHead,
    /// Any other parenthesis, or an object.
    Expression,
    Substitution,
}

pub struct Words<'a> {
    cursor: Cursor<'a>,
    previous: Previous<'a>,
    open: Vec<Open>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        let mut cursor = Cursor { text, offset: 0 };
        if text.trim_start_matches('\u{feff}').starts_with("#!") {
            cursor.skip_line();
        }
        Self { cursor, previous: Previous::Boundary, open: Vec::new() }
    }

    #[inline]
    fn word(&mut self) -> Word<'a> {
        let start = self.cursor.offset;
        self.cursor.skip_name();
        let text = &self.cursor.text[start..self.cursor.offset];
        let is_property = matches!(self.previous, Previous::Dot);
        self.previous = match self.previous {
            Previous::Dot => Previous::Value,
            Previous::Word("for") if text == "await" => self.previous,
            _ => Previous::Word(text),
        };
        Word { text, after: self.cursor, is_property, is_top_level: self.open.is_empty() }
    }

    /// Moves past the rest of a token that is not a word, whose `first` byte was just read.
    #[inline]
    fn skip_token(&mut self, first: u8) -> Previous<'a> {
        match (first, self.cursor.rest()) {
            (b'"' | b'\'', rest) => {
                self.cursor.offset += rest.len().min(literal::body_length(rest, first) + 1);
                Previous::Value
            }
            (b'`', _) => self.skip_template_piece(),
            (b'/', rest) if self.expects_expression() => {
                self.cursor.offset += literal::regex_length(rest);
                self.cursor.skip_name();
                Previous::Value
            }
            (b'0'..=b'9', _) => {
                self.cursor.skip_name();
                self.cursor.offset += usize::from(self.cursor.rest().starts_with(b"."));
                Previous::Value
            }
            (b'(', _) => {
                self.open.push(match self.previous {
                    Previous::Word("if" | "while" | "with") => Open::Statement,
                    Previous::Word("for") => Open::ForHead,
                    _ => Open::Expression,
                });
                Previous::Operator
            }
            (b'{', _) => {
                let is_object =
                    matches!(self.previous, Previous::Operator | Previous::Word("return"));
                self.open.push(if is_object { Open::Expression } else { Open::Statement });
                Previous::Boundary
            }
            (b')' | b'}', _) => match self.open.pop() {
                Some(Open::Substitution) => self.skip_template_piece(),
                Some(Open::Expression) => Previous::Value,
                Some(Open::Statement | Open::ForHead) | None => Previous::Boundary,
            },
            (b'.', [b'.', b'.', ..]) => self.skip(2, Previous::Operator),
            (b'.' | b'#', _) => Previous::Dot,
            (b'+', [b'+', ..]) | (b'-', [b'-', ..]) => self.skip(1, Previous::Value),
            (b'=', [b'>', ..]) => self.skip(1, Previous::Boundary),
            (b']', _) => Previous::Value,
            (b';' | b':', _) => Previous::Boundary,
            _ => Previous::Operator,
        }
    }

    fn skip_template_piece(&mut self) -> Previous<'a> {
        self.cursor.offset += literal::body_length(self.cursor.rest(), b'`');
        match self.cursor.rest() {
            [] => Previous::Value,
            [b'`', ..] => self.skip(1, Previous::Value),
            _ => {
                self.open.push(Open::Substitution);
                self.skip("${".len(), Previous::Operator)
            }
        }
    }

    fn skip(&mut self, length: usize, token: Previous<'a>) -> Previous<'a> {
        self.cursor.offset += length;
        token
    }

    fn expects_expression(&self) -> bool {
        match self.previous {
            Previous::Operator | Previous::Boundary => true,
            Previous::Value | Previous::Dot => false,
            // Minifiers hand out `of` as a variable's name.
            Previous::Word("of") => self.open.last() == Some(&Open::ForHead),
            Previous::Word(word) => KEYWORDS_BEFORE_EXPRESSIONS.contains(&word),
        }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline]
    fn next(&mut self) -> Option<Word<'a>> {
        loop {
            let first = self.cursor.peek()?;
            if starts_name(first) {
                return Some(self.word());
            }
            self.cursor.offset += 1;
            self.previous = self.skip_token(first);
        }
    }
}

const KEYWORDS_BEFORE_EXPRESSIONS: [&str; 18] = [
    "await",
    "break",
    "case",
    "continue",
    "debugger",
    "default",
    "delete",
    "do",
    "else",
    "extends",
    "in",
    "instanceof",
    "new",
    "return",
    "throw",
    "typeof",
    "void",
    "yield",
];
