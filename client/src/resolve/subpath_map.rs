//! The keys of `"exports"` or `"imports"`, indexed.
//!
//! A package may export thousands of subpaths of which a program uses a few, so a target stays
//! JSON text until its key is chosen.

use std::{cmp::Reverse, collections::HashMap};

use serde_json::value::RawValue;

#[derive(Debug, Default)]
pub struct SubpathMap {
    exact: HashMap<String, Box<RawValue>>,
    /// The most specific first.
    patterns: Vec<Pattern>,
    /// `"exports"` has both subpaths and conditions as keys. That is an error only once it is used.
    pub mixes_keys: bool,
}

/// A key with one `*`.
#[derive(Debug)]
struct Pattern {
    key: String,
    star: usize,
    target: Box<RawValue>,
}

/// The entry that a subpath selects.
pub struct Selection<'a> {
    pub key: &'a str,
    pub target: &'a RawValue,
    /// What the key's `*` stands for.
    pub wildcard: Option<&'a str>,
}

impl SubpathMap {
    pub fn of_exports(field: &RawValue) -> serde_json::Result<Self> {
        let entries = entries(field)?;
        let subpaths = entries.keys().filter(|key| key.starts_with('.')).count();
        Ok(if subpaths == 0 {
            Self::index(HashMap::from([(".".into(), field.to_owned())]))
        } else {
            Self { mixes_keys: subpaths < entries.len(), ..Self::index(entries) }
        })
    }

    pub fn of_imports(field: &RawValue) -> serde_json::Result<Self> {
        entries(field).map(Self::index)
    }

    fn index(mut exact: HashMap<String, Box<RawValue>>) -> Self {
        let mut patterns: Vec<_> = exact
            .extract_if(|key, _| key.contains('*') || key.ends_with('/'))
            .filter_map(|(key, target)| {
                let star = key.find('*').filter(|&star| key.rfind('*') == Some(star))?;
                Some(Pattern { key, star, target })
            })
            .collect();
        // Two keys that tie here cannot match the same subpath.
        patterns.sort_unstable_by_key(|pattern| Reverse((pattern.star, pattern.key.len())));
        Self { exact, patterns, mixes_keys: false }
    }

    pub fn select<'a>(&'a self, subpath: &'a str) -> Option<Selection<'a>> {
        if let Some(target) = self.exact.get(subpath) {
            return Some(Selection { key: subpath, target, wildcard: None });
        }
        self.patterns.iter().find_map(|Pattern { key, star, target }| {
            let wildcard = subpath.strip_prefix(&key[..*star])?.strip_suffix(&key[star + 1..])?;
            (!wildcard.is_empty()).then_some(Selection { key, target, wildcard: Some(wildcard) })
        })
    }
}

/// The entries of an object. A string or an array has none.
fn entries(field: &RawValue) -> serde_json::Result<HashMap<String, Box<RawValue>>> {
    if field.get().starts_with('{') {
        serde_json::from_str(field.get())
    } else {
        Ok(HashMap::new())
    }
}
