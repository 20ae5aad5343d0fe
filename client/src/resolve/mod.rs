//! Node 24's resolution of `import` and `require`, such that each answer's grounds are known.
//!
//! A [`Resolver`] sees the file system only through a [`FileView`], and every call asks the view
//! for everything that its result rests on. So the view's answers during one call are that result's
//! facts: while they hold, the result holds. Each distinct path costs a `stat` on every warm start,
//! so a call also asks for as little as it can.
//!
//! Paths are Unix paths. `NODE_PATH` and the global folders are not searched, and symbolic links
//! are always followed.

mod error;
mod import;
mod join;
mod lookup;
mod package_json;
mod require;
mod subpath_map;
mod target;
#[cfg(test)]
mod tests;
mod view;

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::{Digest, ResolverId};

pub use self::{
    error::ResolveError,
    view::{FileContent, FileView},
};
use self::{lookup::Lookup, package_json::PackageCache};
pub use crate::format::{Entry, Format, Mode};

/// Part of every [`ResolverId`]. Raise it when the same facts could give another answer.
const ALGORITHM_VERSION: u32 = 1;

/// Where a specifier leads.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Resolved {
    /// The real path of a regular file.
    pub path: Utf8PathBuf,
    /// The `?query#hash` of an import, else empty.
    pub suffix: String,
    /// The least depth of any directory from which a path was built downward by name on the way
    /// here, where `/` has depth 0 and `/a/b` has depth 2.
    ///
    /// The answer moves with a checkout whose root is no deeper than this.
    pub floor: usize,
    /// Whether Node may print a deprecation warning on its way here.
    pub is_deprecated: bool,
}

/// Resolves specifiers under one set of conditions.
///
/// Between calls it keeps only parsed `package.json` files, by the digest of their bytes.
#[derive(Debug)]
pub struct Resolver {
    conditions: Vec<String>,
    packages: PackageCache,
}

impl Resolver {
    /// `conditions` match besides `"default"` and the mode's own. `"node"` is not implied.
    pub fn new(mut conditions: Vec<String>) -> Self {
        conditions.sort_unstable();
        conditions.dedup();
        Self { conditions, packages: PackageCache::default() }
    }

    /// The conditions that it was made with, sorted.
    pub fn conditions(&self) -> &[String] {
        &self.conditions
    }

    /// Equal for two resolvers that always give the same answers.
    pub fn id(&self) -> ResolverId {
        let version = ALGORITHM_VERSION.to_le_bytes();
        let mut parts = vec![version.as_slice()];
        parts.extend(self.conditions.iter().map(String::as_bytes));
        ResolverId(Digest::of_parts("preheat resolver id", &parts))
    }

    /// Finds the file that `specifier` names in `importer`, the real path of a file.
    pub fn resolve(
        &mut self,
        view: &mut dyn FileView,
        importer: &Utf8Path,
        specifier: &str,
        mode: Mode,
    ) -> Result<Resolved, ResolveError> {
        let mut lookup = Lookup::new(self, view, importer, mode);
        let (path, suffix) = match mode {
            Mode::Import => lookup.import(specifier)?,
            Mode::Require => (lookup.require(specifier)?, String::new()),
        };
        Ok(Resolved { path, suffix, floor: lookup.floor(), is_deprecated: lookup.is_deprecated })
    }

    /// Tells how the file at the real path `path` is loaded.
    pub fn format(
        &mut self,
        view: &mut dyn FileView,
        path: &Utf8Path,
    ) -> Result<Format, ResolveError> {
        let mut declared = || -> Result<_, ResolveError> {
            let mut lookup = Lookup::new(self, view, path, Mode::Import);
            Ok(lookup.scope(lookup.home)?.map_or(Format::Ambiguous, |package| package.json.format))
        };
        Ok(match path.extension() {
            Some("mjs") => Format::Module,
            Some("cjs") => Format::CommonJs,
            Some("json") => Format::Json,
            Some("js") | None => declared()?,
            Some("mts") => Format::TypedModule,
            Some("cts") => Format::TypedCommonJs,
            Some("ts") => match declared()? {
                Format::Module => Format::TypedModule,
                Format::CommonJs => Format::TypedCommonJs,
                _ => Format::TypedAmbiguous,
            },
            Some(_) => Format::Other,
        })
    }
}
