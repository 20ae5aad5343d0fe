//! Follows `"exports"` and `"imports"` to a target, for both modes.

use percent_encoding::percent_decode_str;
use serde_json::Value;
use url::Url;

use super::{
    ResolveError,
    join::{self, Location, depth},
    lookup::{Lookup, Package},
    subpath_map::{Selection, SubpathMap},
};

/// The entry whose target is being followed.
struct Mapping<'a> {
    package: &'a Package,
    selection: Selection<'a>,
}

enum Match {
    Found(Location),
    /// `null`: the search ends, unless an enclosing array has another fallback.
    Excluded,
    /// No condition applied: the search goes on.
    Unmatched,
}

impl Lookup<'_> {
    /// Where `exports`, of `package`, leads `subpath`, which is `.` or starts with `./`.
    pub fn exported(
        &mut self,
        package: &Package,
        exports: &SubpathMap,
        subpath: &str,
    ) -> Result<Location, ResolveError> {
        if exports.mixes_keys {
            return Err(invalid_package(package, "\"exports\" mixes subpaths with conditions"));
        }
        self.mapped(package, exports, subpath)?.ok_or_else(|| ResolveError::NotExported {
            subpath: subpath.into(),
            package_json: package.json_path(),
        })
    }

    /// Where the `"imports"` of the importer's package lead a specifier that starts with `#`.
    pub fn imported(
        &mut self,
        scope: Option<&Package>,
        specifier: &str,
    ) -> Result<Location, ResolveError> {
        if specifier == "#" || specifier.ends_with('/') {
            return Err(ResolveError::invalid_specifier(specifier, "it ends where a name is due"));
        }
        if let Some(package) = scope
            && let Some(imports) = &package.json.imports
            && let Some(location) = self.mapped(package, imports, specifier)?
        {
            return Ok(location);
        }
        Err(ResolveError::ImportNotDefined {
            specifier: specifier.into(),
            package_json: scope.map(Package::json_path),
        })
    }

    fn mapped(
        &mut self,
        package: &Package,
        map: &SubpathMap,
        subpath: &str,
    ) -> Result<Option<Location>, ResolveError> {
        let Some(selection) = map.select(subpath) else { return Ok(None) };
        self.lower_floor(depth(&package.directory));
        // The parser's limit on nesting also bounds the recursion of `follow`.
        let target = serde_json::from_str(selection.target.get()).map_err(|error| {
            invalid_package(package, format!("{error} of the target of '{}'", selection.key))
        })?;
        Ok(match self.follow(&Mapping { package, selection }, &target)? {
            Match::Found(location) => Some(location),
            Match::Excluded | Match::Unmatched => None,
        })
    }

    fn follow(&mut self, mapping: &Mapping<'_>, target: &Value) -> Result<Match, ResolveError> {
        match target {
            Value::String(target) => self.follow_string(mapping, target).map(Match::Found),
            Value::Array(fallbacks) => self.follow_fallbacks(mapping, fallbacks),
            Value::Object(branches) => {
                if let Some(key) = branches.keys().find(|key| is_array_index(key)) {
                    let cause = format!("the condition \"{key}\" is a number");
                    return Err(invalid_package(mapping.package, cause));
                }
                for (condition, branch) in branches {
                    if self.matches_condition(condition) {
                        match self.follow(mapping, branch)? {
                            Match::Unmatched => {}
                            matched => return Ok(matched),
                        }
                    }
                }
                Ok(Match::Unmatched)
            }
            Value::Null => Ok(Match::Excluded),
            Value::Bool(_) | Value::Number(_) => Err(mapping.invalid_target(target)),
        }
    }

    /// The first valid target wins, whether or not its file exists.
    fn follow_fallbacks(
        &mut self,
        mapping: &Mapping<'_>,
        fallbacks: &[Value],
    ) -> Result<Match, ResolveError> {
        let mut last = Ok(if fallbacks.is_empty() { Match::Excluded } else { Match::Unmatched });
        for fallback in fallbacks {
            match self.follow(mapping, fallback) {
                Ok(Match::Unmatched) => {}
                failed @ (Ok(Match::Excluded) | Err(ResolveError::InvalidTarget { .. })) => {
                    last = failed;
                }
                decided => return decided,
            }
        }
        last
    }

    fn follow_string(
        &mut self,
        mapping: &Mapping<'_>,
        target: &str,
    ) -> Result<Location, ResolveError> {
        let Selection { key, wildcard, .. } = mapping.selection;
        let directory = &mapping.package.directory;
        let expanded = wildcard.map_or_else(|| target.into(), |text| target.replace('*', text));
        // DEP0155 and DEP0166.
        self.is_deprecated |=
            [Some(&*expanded), wildcard].into_iter().flatten().any(has_stray_slash);
        match target.strip_prefix("./") {
            Some(path) if !has_reserved_name(path) => match wildcard {
                Some(text) if has_reserved_name(text) => Err(ResolveError::invalid_specifier(
                    &key.replace('*', text),
                    "a pattern cannot match '.', '..' or 'node_modules'",
                )),
                _ => join::relative_url(directory, &expanded),
            },
            None if key.starts_with('#') && names_package(target) => {
                self.locate_in_package(directory, &expanded)
            }
            _ => Err(mapping.invalid_target(&target.into())),
        }
    }
}

impl Mapping<'_> {
    fn invalid_target(&self, target: &Value) -> ResolveError {
        ResolveError::InvalidTarget {
            key: self.selection.key.into(),
            target: target.to_string(),
            package_json: self.package.json_path(),
        }
    }
}

fn invalid_package(package: &Package, cause: impl Into<String>) -> ResolveError {
    ResolveError::InvalidPackageJson { package_json: package.json_path(), cause: cause.into() }
}

fn has_stray_slash(path: &str) -> bool {
    path.split(['/', '\\']).any(str::is_empty)
}

fn names_package(target: &str) -> bool {
    !target.starts_with('/') && !target.starts_with("../") && Url::parse(target).is_err()
}

/// Whether a URL path has a name that could lead out of a package, however it is spelled.
fn has_reserved_name(path: &str) -> bool {
    join::without_ignored_characters(path).split(['/', '\\']).any(|name| {
        let name = percent_decode_str(name).decode_utf8_lossy();
        name == "." || name == ".." || name.eq_ignore_ascii_case("node_modules")
    })
}

/// JavaScript reorders such keys, so they cannot be conditions, whose order matters.
fn is_array_index(key: &str) -> bool {
    key.parse::<u32>().is_ok_and(|index| index != u32::MAX && index.to_string() == key)
}
