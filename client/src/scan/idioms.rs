//! Runs of tokens that several forms of CommonJS export share.

use super::cursor::Cursor;

/// A getter that only returns what `returned` matches, and the `})` after it.
pub fn getter<'a>(
    cursor: &mut Cursor<'a>,
    returned: impl FnOnce(&mut Cursor<'a>) -> Option<()>,
) -> Option<()> {
    cursor.token("get")?;
    if cursor.tokens(": function").is_some() {
        cursor.name();
    }
    cursor.tokens("( ) { return")?;
    returned(cursor)?;
    cursor.token(";");
    cursor.token("}")?;
    cursor.token(",");
    cursor.tokens("} )")
}

/// `exports` or `module.exports`.
pub fn exports_object(cursor: &mut Cursor<'_>) -> Option<()> {
    cursor.tokens("module .");
    cursor.token("exports")
}
