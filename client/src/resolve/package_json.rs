//! The fields of a `package.json` that resolution reads.

use std::{collections::HashMap, sync::Arc};

use preheat_proto::Digest;
use rustc_hash::FxHashMap;
use serde_json::value::RawValue;

use super::{FileContent, Format, subpath_map::SubpathMap};

/// Parsed files by the digest of their bytes, so that no entry can go stale.
#[derive(Debug, Default)]
pub struct PackageCache(FxHashMap<Digest, Arc<PackageJson>>);

impl PackageCache {
    /// The error is the cause, with its line.
    pub fn parse(&mut self, content: &FileContent) -> Result<Arc<PackageJson>, String> {
        if let Some(known) = self.0.get(&content.digest) {
            return Ok(Arc::clone(known));
        }
        let parsed = Arc::new(PackageJson::parse(&content.bytes)?);
        self.0.insert(content.digest, Arc::clone(&parsed));
        Ok(parsed)
    }
}

#[derive(Debug)]
pub struct PackageJson {
    pub name: Option<String>,
    pub main: Option<String>,
    /// What `"type"` makes of a `.js` file.
    pub format: Format,
    pub exports: Option<SubpathMap>,
    pub imports: Option<SubpathMap>,
}

impl PackageJson {
    /// Node refuses a `"name"` or `"type"` of the wrong type, and ignores any other such field.
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let fields: HashMap<String, &RawValue> =
            serde_json::from_slice(bytes).map_err(|error| error.to_string())?;
        let string = |field: &str| {
            let Some(value) = fields.get(field) else { return Ok(None) };
            serde_json::from_str::<String>(value.get()).map(Some).map_err(|_| {
                format!("\"{field}\" is not a string at line {}", line_of(value, bytes))
            })
        };
        let map = |field: &str, parse: fn(&RawValue) -> serde_json::Result<SubpathMap>| {
            let value = fields.get(field).filter(|value| value.get().starts_with(['"', '[', '{']));
            let Some(value) = value else { return Ok(None) };
            parse(value).map(Some).map_err(|_| {
                format!("\"{field}\" at line {} has a malformed key", line_of(value, bytes))
            })
        };
        Ok(Self {
            name: string("name")?,
            main: string("main").unwrap_or(None).filter(|main| !main.is_empty()),
            format: match string("type")?.as_deref() {
                Some("module") => Format::Module,
                Some("commonjs") => Format::CommonJs,
                _ => Format::Ambiguous,
            },
            exports: map("exports", SubpathMap::of_exports)?,
            imports: map("imports", SubpathMap::of_imports)?,
        })
    }
}

/// `value` is borrowed from `file`.
fn line_of(value: &RawValue, file: &[u8]) -> usize {
    let offset = value.get().as_ptr().addr() - file.as_ptr().addr();
    memchr::memchr_iter(b'\n', &file[..offset]).count() + 1
}
