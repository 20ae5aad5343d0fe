//! A quick look at JavaScript text, at the level of tokens.
//!
//! Nothing here parses, recurses or fails: any text gets an answer in linear time. Whether a `/`
//! starts a regular expression is guessed from the token before it, so contrived code can mislead
//! a scan, and invalid code gets whatever could be recognised in it.

mod commonjs;
mod cursor;
mod declaration;
mod idioms;
mod literal;
mod locate;
mod mentions;
mod star_loop;
#[cfg(test)]
mod tests;
mod words;

pub use self::{
    commonjs::{CommonJsExports, commonjs_exports},
    locate::{Position, locate_export, locate_request},
    mentions::{Mention, MentionKind, has_module_syntax, may_have_asm, mentions},
};

/// Whether the text may have a `# sourceMappingURL=data:` comment. One in a string counts too,
/// unless the string ends where the map would begin, as it does in tools that write such comments.
pub fn has_inline_source_map(text: &str) -> bool {
    const DIRECTIVE: &str = "sourceMappingURL=";
    let is_left_empty = |(kind, map): (&str, &str)| {
        kind.ends_with(";base64")
            && !kind.contains(['"', '\'', '`', '\n'])
            && (map.starts_with(['"', '\'', '`']) || map.starts_with("${"))
    };
    memchr::memmem::find_iter(text.as_bytes(), DIRECTIVE).any(|start| {
        let url = text[start + DIRECTIVE.len()..].trim_start();
        text[..start].trim_end().ends_with(['#', '@'])
            && url.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case("data:"))
            && !url.split_once(',').is_some_and(is_left_empty)
    })
}
