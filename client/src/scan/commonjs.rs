//! The names that Node lets an ES module import from a CommonJS file.
//!
//! Node finds them by matching fixed runs of tokens, with no regard for scope. Programs can see the
//! result in a namespace object, so its oddities are kept here on purpose.

use std::{
    borrow::Cow,
    collections::{HashMap, HashSet},
};

use super::{
    cursor::Cursor,
    idioms::{exports_object, getter},
    star_loop,
    words::{Word, Words},
};
use crate::format::{Interface, Syntax};

/// What a CommonJS file appears to export.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct CommonJsExports {
    /// Distinct, in source order.
    pub names: Vec<String>,
    /// The specifiers of modules whose names it exports too. Distinct, in source order.
    pub reexports: Vec<String>,
}

impl From<CommonJsExports> for Interface {
    /// The module as ES modules see it. Each export's variable is its position.
    fn from(found: CommonJsExports) -> Self {
        let mut module =
            Self { syntax: Syntax::CommonJs, passes_on: found.reexports, ..Self::default() };
        module.declare("default");
        module.declare("module.exports");
        found.names.iter().for_each(|name| module.declare(name));
        module
    }
}

/// Detects exports as Node 24 does.
///
/// Where Node gives up, on unbalanced brackets or module syntax, this still reports what it found,
/// so that the user sees the file's syntax error instead of a missing export.
/// It also accepts any spacing within a star-export loop, and any number of such loops, where Node
/// misses a few spacings and stops after 255 variables.
pub fn commonjs_exports(text: &str) -> CommonJsExports {
    let mut detector = Detector::default();
    for word in Words::new(text) {
        detector.visit(word);
    }
    CommonJsExports { names: distinct(&detector.names), reexports: distinct(&detector.reexports) }
}

/// Its matchers return `None` where the text stops fitting, and keep what they found until then.
#[derive(Default)]
struct Detector<'a> {
    names: Vec<Cow<'a, str>>,
    reexports: Vec<Cow<'a, str>>,
    /// The specifier behind each top-level `var name = require(…)`.
    required: HashMap<&'a str, Cow<'a, str>>,
}

impl<'a> Detector<'a> {
    #[inline]
    fn visit(&mut self, word: Word<'a>) -> Option<()> {
        // Node looks at one character only, so `a. exports` counts and `...exports` does not.
        let is_free = || !word.after.text[..word.offset()].ends_with(['.', '#']);
        match word.text {
            "exports" if is_free() => self.member(word.after),
            "module" if is_free() => self.module(word.after),
            "Object" if is_free() => self.object_call(word),
            "var" | "let" | "const" if word.is_top_level => self.variable(word.after),
            "__export" | "__exportStar" if word.is_top_level => self.export_star(word.after),
            _ => None,
        }
    }

    /// `.name =` or `["name"] =`. The start of `==` will do.
    fn member(&mut self, mut cursor: Cursor<'a>) -> Option<()> {
        let name = property(&mut cursor)?;
        cursor.token("=")?;
        self.names.push(name);
        Some(())
    }

    fn module(&mut self, mut cursor: Cursor<'a>) -> Option<()> {
        cursor.tokens(". exports")?;
        if cursor.token("=").is_none() {
            return self.member(cursor);
        }
        self.reexports.clear();
        if cursor.token("{").is_some() {
            loop {
                self.literal_entry(&mut cursor)?;
                cursor.token(",")?;
            }
        }
        self.reexport(&mut cursor)
    }

    /// One entry of `module.exports = { … }`.
    fn literal_entry(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        if cursor.token("...").is_some() {
            let operand = cursor.offset;
            cursor.peek().filter(|_| cursor.offset == operand)?;
            return self.reexport(cursor).or_else(|| cursor.name().map(drop));
        }
        let (key, is_quoted) = match cursor.name() {
            Some(name) => (name.into(), false),
            None => (cursor.string()?, true),
        };
        if cursor.token(":").is_some() {
            // A value counts if it starts with a name, and the list goes on if a comma touches it.
            let is_require = self.reexport(cursor).is_some();
            if !is_require {
                cursor.name()?;
            }
            self.names.push(key);
            return (!is_require && cursor.rest().starts_with(b",")).then_some(());
        }
        let is_getter = key == "get" && cursor.attempt(Cursor::name).is_some();
        if !is_quoted && !is_getter {
            self.names.push(key);
        }
        (!is_getter).then_some(())
    }

    fn object_call(&mut self, word: Word<'a>) -> Option<()> {
        let mut cursor = word.after;
        if cursor.tokens(". defineProperty (").is_some() {
            self.names.push(defined_name(cursor)?);
        } else if word.is_top_level {
            let source = star_loop::source(cursor)?;
            self.reexports.push(self.required.get(source)?.clone());
        }
        Some(())
    }

    /// `name = require("x")`, perhaps within Babel's wrapper, and spaced with nothing but spaces.
    fn variable(&mut self, mut cursor: Cursor<'a>) -> Option<()> {
        let start = cursor.offset;
        let name = cursor.name()?;
        cursor.token("=")?;
        cursor.tokens("_interopRequireWildcard (");
        cursor.peek()?;
        let head = &cursor.text[start..cursor.offset];
        let specifier = require_call(&mut cursor)?;
        if !head.contains(['\t', '\n', '\r', '/']) && !head.contains(" (") && !head.contains("( ") {
            self.required.insert(name, specifier);
        }
        Some(())
    }

    /// TypeScript's helper, called with no space before `require`.
    fn export_star(&mut self, mut cursor: Cursor<'a>) -> Option<()> {
        cursor.rest().starts_with(b"(require").then_some(())?;
        cursor.token("(")?;
        self.reexport(&mut cursor)
    }

    fn reexport(&mut self, cursor: &mut Cursor<'a>) -> Option<()> {
        self.reexports.push(cursor.attempt(require_call)?);
        Some(())
    }
}

/// The name in the arguments of `Object.defineProperty`, if reading it can have no side effect.
fn defined_name(mut cursor: Cursor<'_>) -> Option<Cow<'_, str>> {
    exports_object(&mut cursor)?;
    cursor.token(",")?;
    let name = cursor.string()?;
    cursor.tokens(", {")?;
    cursor.tokens("enumerable : true ,");
    if cursor.tokens("value :").is_none() {
        getter(&mut cursor, |cursor| {
            cursor.name()?;
            cursor.attempt(property);
            Some(())
        })?;
    }
    Some(name)
}

/// `.name` or `["name"]`.
fn property<'a>(cursor: &mut Cursor<'a>) -> Option<Cow<'a, str>> {
    if cursor.token(".").is_some() {
        return cursor.name().map(Cow::Borrowed);
    }
    cursor.token("[")?;
    let name = cursor.string()?;
    cursor.token("]").map(|()| name)
}

fn require_call<'a>(cursor: &mut Cursor<'a>) -> Option<Cow<'a, str>> {
    cursor.tokens("require (")?;
    let specifier = cursor.string()?;
    cursor.token(")").map(|()| specifier)
}

fn distinct(values: &[Cow<'_, str>]) -> Vec<String> {
    let mut seen = HashSet::new();
    values.iter().filter(|&value| seen.insert(value)).map(|value| value.to_string()).collect()
}
