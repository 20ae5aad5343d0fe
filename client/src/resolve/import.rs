//! The algorithm for `import`: a specifier gives one URL, which must name a file.

use camino::{Utf8Path, Utf8PathBuf};
use nodejs_built_in_modules::BUILTINS;
use url::Url;

use super::{
    Mode, ResolveError,
    join::{self, Location},
    lookup::{Kind, Lookup},
};

impl Lookup<'_> {
    /// The real path and the suffix that `specifier` leads to.
    pub fn import(&mut self, specifier: &str) -> Result<(Utf8PathBuf, String), ResolveError> {
        let location = if matches!(specifier.split('/').next(), Some("." | "..")) {
            join::relative_url(self.home, specifier)?
        } else if specifier.starts_with('/') {
            join::file_url(&join::parse_from_root(specifier)?)?
        } else if specifier.starts_with('#') {
            let scope = self.scope(self.home)?;
            self.imported(scope.as_ref(), specifier)?
        } else if let Ok(url) = Url::parse(specifier) {
            match url.scheme() {
                "file" => join::file_url(&url)?,
                "node" => return Err(ResolveError::Builtin(specifier.into())),
                scheme => return Err(ResolveError::UnsupportedScheme { scheme: scheme.into() }),
            }
        } else {
            self.locate_in_package(self.home, specifier)?
        };
        self.exact_file(location)
    }

    /// The real path and the suffix of `location`, with no guessing.
    pub fn exact_file(
        &mut self,
        location: Location,
    ) -> Result<(Utf8PathBuf, String), ResolveError> {
        let Location { mut path, floor, names_directory, suffix } = location;
        self.lower_floor(floor);
        let is_directory = if names_directory {
            path.push("");
            true
        } else {
            match self.find(&path) {
                Some((real, Kind::File)) => return Ok((real, suffix)),
                found => found.is_some(),
            }
        };
        Err(match self.mode {
            Mode::Import if is_directory => ResolveError::DirectoryImport { path, suffix },
            mode => ResolveError::NoSuchFile { path, suffix, mode },
        })
    }

    /// Where a bare specifier points from `from`, which is `home` or above it.
    ///
    /// `require` comes here too, when `"imports"` maps a name to a package.
    pub fn locate_in_package(
        &mut self,
        from: &Utf8Path,
        specifier: &str,
    ) -> Result<Location, ResolveError> {
        if BUILTINS.contains(&specifier) {
            return Err(ResolveError::Builtin(specifier.into()));
        }
        let name = package_name(specifier).ok_or_else(|| {
            ResolveError::invalid_specifier(specifier, "no package has that name")
        })?;
        let subpath = format!(".{}", &specifier[name.len()..]);

        if let Some(own) = self.scope(from)?
            && let Some(exports) = &own.json.exports
            && own.json.name.as_deref() == Some(name)
        {
            return self.exported(&own, exports, &subpath);
        }

        let directory = self.installed(from, name)?;
        let package = self.package(&directory)?;
        if let Some(package) = &package
            && let Some(exports) = &package.json.exports
        {
            return self.exported(package, exports, &subpath);
        }
        if subpath != "." {
            return join::relative_url(&directory, &subpath);
        }
        let main = package.as_ref().and_then(|package| package.json.main.as_deref());
        match self.entry_point(&directory, main) {
            Some(path) => Ok(Location {
                path,
                floor: self.floor(),
                names_directory: false,
                suffix: String::new(),
            }),
            None => Err(ResolveError::NoEntryPoint { package: directory, mode: self.mode }),
        }
    }

    /// The nearest directory `node_modules/name`. Unlike `require`, an import never looks past it.
    fn installed(&mut self, from: &Utf8Path, name: &str) -> Result<Utf8PathBuf, ResolveError> {
        let below = format!("node_modules/{name}");
        for ancestor in from.ancestors() {
            let directory = self.join(ancestor, &below).path;
            if self.is_directory(&directory) {
                return Ok(directory);
            }
        }
        Err(ResolveError::NoSuchPackage { name: name.into(), from: from.into(), mode: self.mode })
    }
}

/// The `name` or `@scope/name` that a bare specifier starts with.
fn package_name(specifier: &str) -> Option<&str> {
    let mut slashes = specifier.match_indices('/').map(|(index, _)| index);
    if specifier.starts_with('@') {
        slashes.next()?;
    }
    let name = &specifier[..slashes.next().unwrap_or(specifier.len())];
    (!name.starts_with('.') && !name.contains(['%', '\\'])).then_some(name)
}
