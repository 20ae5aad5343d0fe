//! Joins specifiers to directories, by the rules of paths or of URLs, without looking at any file.

use std::borrow::Cow;

use camino::{Utf8Path, Utf8PathBuf};
use percent_encoding::percent_decode_str;
use url::Url;

use super::ResolveError;

/// An absolute, normalised path that may lead through links, or nowhere.
#[derive(Debug)]
pub struct Location {
    pub path: Utf8PathBuf,
    /// The depth of the directory from which `path` descends by name.
    pub floor: usize,
    /// It ended in `/`, `.` or `..`, so it cannot name a file.
    pub names_directory: bool,
    /// The `?query#hash` of a URL.
    pub suffix: String,
}

/// The number of names in an absolute, normalised path.
pub fn depth(path: &Utf8Path) -> usize {
    path.as_str().trim_end_matches('/').bytes().filter(|&byte| byte == b'/').count()
}

/// Joins a path, in which only `/`, `.` and `..` mean anything.
pub fn path(directory: &Utf8Path, path: &str) -> Location {
    let start = if path.starts_with('/') { Utf8Path::new("/") } else { directory };
    let mut location = join(start, path.split('/').filter(|name| !name.is_empty()));
    location.names_directory |= path.ends_with('/');
    location
}

/// Joins a relative URL that starts with `.`.
pub fn relative_url(directory: &Utf8Path, url: &str) -> Result<Location, ResolveError> {
    let is_plain = |byte| byte > b' ' && !matches!(byte, b'%' | b'?' | b'#' | b'\\');
    if url.bytes().all(is_plain) {
        return Ok(join(directory, url.split('/')));
    }
    // `Url::join` would hide how far `..` climbs, which the floor needs.
    let url = without_ignored_characters(url);
    let (path, suffix) = url.split_at(url.find(['?', '#']).unwrap_or(url.len()));
    let names = decode_names(path)?;
    let mut location = join(directory, names.iter().map(AsRef::as_ref));
    if !suffix.is_empty() {
        location.suffix = suffix_of(&parse_from_root(suffix)?);
    }
    Ok(location)
}

/// Parses a URL that has no scheme, as if `/` had imported it.
pub fn parse_from_root(url: &str) -> Result<Url, ResolveError> {
    Url::parse("file:///")
        .and_then(|root| root.join(url))
        .map_err(|_| ResolveError::invalid_specifier(url, "it is a malformed URL"))
}

/// Locates a `file:` URL.
pub fn file_url(url: &Url) -> Result<Location, ResolveError> {
    let names = decode_names(url.path())?;
    if let Some(host) = url.host_str() {
        return Err(ResolveError::RemoteFile { host: host.into() });
    }
    let location = join(Utf8Path::new("/"), names.iter().map(AsRef::as_ref));
    Ok(Location { suffix: suffix_of(url), ..location })
}

/// Drops what a URL parser skips: trailing spaces and controls, and every tab and line break.
pub fn without_ignored_characters(url: &str) -> String {
    url.trim_end_matches(|last| last <= ' ').replace(['\t', '\n', '\r'], "")
}

/// As in a URL, `..` cancels an empty name like any other.
fn join<'a>(directory: &Utf8Path, names: impl Iterator<Item = &'a str>) -> Location {
    let mut start = directory;
    let mut descent = Vec::new();
    let mut names_directory = false;
    for name in names {
        names_directory = matches!(name, "" | "." | "..");
        match name {
            "." => {}
            ".." if descent.is_empty() => start = start.parent().unwrap_or(start),
            ".." => descent.truncate(descent.len() - 1),
            _ => descent.push(name),
        }
    }
    let mut path = start.to_owned();
    path.extend(descent.into_iter().filter(|name| !name.is_empty()));
    Location { path, floor: depth(start), names_directory, suffix: String::new() }
}

fn decode_names(path: &str) -> Result<Vec<Cow<'_, str>>, ResolveError> {
    let invalid = |cause| ResolveError::invalid_specifier(path, cause);
    let is_escape = |rest: &str| rest.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    if !path.split('%').skip(1).all(is_escape) {
        return Err(invalid("a '%' must be written as %25"));
    }
    let decode = |name| match percent_decode_str(name).decode_utf8() {
        Ok(name) if name.contains(['/', '\\']) => Err(invalid("it has an escaped '/' or '\\'")),
        Ok(name) => Ok(name),
        Err(_) => Err(invalid("its escapes are not UTF-8")),
    };
    path.split(['/', '\\']).map(decode).collect()
}

/// A `?` or `#` with nothing after it does not make another module.
fn suffix_of(url: &Url) -> String {
    [("?", url.query()), ("#", url.fragment())]
        .into_iter()
        .filter_map(|(mark, part)| Some([mark, part.filter(|part| !part.is_empty())?]))
        .flatten()
        .collect()
}
