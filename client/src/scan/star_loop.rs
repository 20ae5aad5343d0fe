//! The loop that Babel and Rollup write for `export * from "x"`.
//!
//! ```js
//! Object.keys(source).forEach(function (key) {
//!   if (key === "default" || key === "__esModule") return;
//!   exports[key] = source[key];
//! });
//! ```

use super::{
    cursor::Cursor,
    idioms::{exports_object, getter},
};

/// Matches what follows `Object`, and returns the variable whose properties are copied.
pub fn source(mut cursor: Cursor<'_>) -> Option<&str> {
    cursor.tokens(". keys (")?;
    let source = cursor.name()?;
    cursor.tokens(") . forEach ( function (")?;
    let body = Body { source, key: cursor.name()? };
    cursor.tokens(") { if (")?;
    cursor.attempt(|cursor| body.early_returns(cursor)).or_else(|| body.condition(&mut cursor))?;
    body.copy(&mut cursor)?;
    cursor.token(";");
    cursor.tokens("} )").map(|()| source)
}

/// The two variables that the loop's body must use.
struct Body<'a> {
    source: &'a str,
    key: &'a str,
}

impl Body<'_> {
    /// Babel's guards, after the first `if (`.
    fn early_returns(&self, cursor: &mut Cursor<'_>) -> Option<()> {
        self.comparison(cursor, "===", "default")?;
        cursor.token("||")?;
        self.comparison(cursor, "===", "__esModule")?;
        then_return(cursor)?;
        cursor.attempt(|cursor| {
            cursor.tokens("if (")?;
            self.has_own_call(cursor)?;
            then_return(cursor)
        });
        cursor.attempt(|cursor| {
            cursor.tokens("if (")?;
            cursor.token(self.key)?;
            cursor.token("in")?;
            exports_object(cursor)?;
            cursor.token("&&")?;
            self.exported_value(cursor)?;
            cursor.token("===")?;
            self.source_value(cursor)?;
            then_return(cursor)
        });
        Some(())
    }

    /// Rollup's guard, after its `if (`.
    fn condition(&self, cursor: &mut Cursor<'_>) -> Option<()> {
        self.comparison(cursor, "!==", "default")?;
        if cursor.tokens("&& !").is_some()
            && cursor.attempt(|cursor| self.has_own_call(cursor)).is_none()
        {
            cursor.name()?;
            cursor.tokens(". hasOwnProperty")?;
            self.key_between(cursor, "(", ")")?;
        }
        cursor.token(")")
    }

    /// An assignment, or the definition of a getter.
    fn copy(&self, cursor: &mut Cursor<'_>) -> Option<()> {
        if cursor.tokens("Object . defineProperty (").is_none() {
            self.exported_value(cursor)?;
            cursor.token("=")?;
            return self.source_value(cursor);
        }
        exports_object(cursor)?;
        self.key_between(cursor, ",", ",")?;
        cursor.tokens("{ enumerable : true ,")?;
        getter(cursor, |cursor| self.source_value(cursor))
    }

    fn comparison(&self, cursor: &mut Cursor<'_>, operator: &str, value: &str) -> Option<()> {
        cursor.token(self.key)?;
        cursor.token(operator)?;
        (cursor.string()? == value).then_some(())
    }

    fn has_own_call(&self, cursor: &mut Cursor<'_>) -> Option<()> {
        cursor.token("Object")?;
        cursor.tokens(". prototype");
        cursor.tokens(". hasOwnProperty . call (")?;
        cursor.name()?;
        self.key_between(cursor, ",", ")")
    }

    fn exported_value(&self, cursor: &mut Cursor<'_>) -> Option<()> {
        exports_object(cursor)?;
        self.key_between(cursor, "[", "]")
    }

    fn source_value(&self, cursor: &mut Cursor<'_>) -> Option<()> {
        cursor.token(self.source)?;
        self.key_between(cursor, "[", "]")
    }

    fn key_between(&self, cursor: &mut Cursor<'_>, before: &str, after: &str) -> Option<()> {
        [before, self.key, after].into_iter().try_for_each(|token| cursor.token(token))
    }
}

fn then_return(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.tokens(") return")?;
    cursor.token(";");
    Some(())
}
