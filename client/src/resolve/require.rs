//! The algorithm for `require`: a specifier gives many candidates, and the first file wins.

use camino::{Utf8Path, Utf8PathBuf};
use nodejs_built_in_modules::BUILTINS;

use super::{
    Mode, ResolveError,
    join::{Location, depth},
    lookup::{Kind, Lookup, is_node_modules},
};

const EXTENSIONS: [&str; 3] = [".js", ".json", ".node"];

type Search = Result<Option<Utf8PathBuf>, ResolveError>;

impl Lookup<'_> {
    /// The real path that `specifier` leads to.
    pub fn require(&mut self, specifier: &str) -> Result<Utf8PathBuf, ResolveError> {
        // Node takes even `..name` for a path, but `.name` for a package.
        let is_path =
            specifier == "." || ["./", "..", "/"].iter().any(|start| specifier.starts_with(start));
        let found = if is_path {
            self.file_or_directory(self.home, specifier)?
        } else if specifier.is_empty() {
            return Err(ResolveError::invalid_specifier(specifier, "it is empty"));
        } else if specifier.starts_with("node:") || BUILTINS.contains(&specifier) {
            return Err(ResolveError::Builtin(specifier.into()));
        } else if let Some(location) = self.locate_in_own_package(specifier)? {
            Some(self.exact_file(location)?.0)
        } else {
            self.search_node_modules(specifier)?
        };
        found.ok_or_else(|| ResolveError::NoCandidate { specifier: specifier.into() })
    }

    /// The real path of the file that stands for a directory: its `main`, else its index.
    pub fn entry_point(&mut self, directory: &Utf8Path, main: Option<&str>) -> Option<Utf8PathBuf> {
        let main = main.map(|main| self.join(directory, main).path);
        if let Some(exact) = main.as_ref().and_then(|main| self.file(main)) {
            return Some(exact);
        }
        let guessed = main.as_ref().and_then(|m| self.with_extension(m).or_else(|| self.index(m)));
        // DEP0151 and DEP0128.
        self.is_deprecated |= self.mode == Mode::Import || (main.is_some() && guessed.is_none());
        guessed.or_else(|| self.index(directory))
    }

    /// Applies the `"imports"` of the importer's package, or its `"exports"` if it names itself.
    fn locate_in_own_package(&mut self, specifier: &str) -> Result<Option<Location>, ResolveError> {
        let Some(own) = self.scope(self.home)? else { return Ok(None) };
        if specifier.starts_with('#') && own.json.imports.is_some() {
            return self.imported(Some(&own), specifier).map(Some);
        }
        if let (Some(name), Some(exports)) = (&own.json.name, &own.json.exports)
            && let Some(rest) = specifier.strip_prefix(name)
            && (rest.is_empty() || rest.starts_with('/'))
        {
            return self.exported(&own, exports, &format!(".{rest}")).map(Some);
        }
        Ok(None)
    }

    fn search_node_modules(&mut self, specifier: &str) -> Search {
        let name = name_for_exports(specifier);
        for ancestor in self.home.ancestors().filter(|ancestor| !is_node_modules(ancestor)) {
            let node_modules = self.join(ancestor, "node_modules").path;
            if !self.is_directory(&node_modules) {
                continue;
            }
            if let Some(name) = name
                && let Some(package) = self.package(&node_modules.join(name))?
                && let Some(exports) = &package.json.exports
            {
                let subpath = format!(".{}", &specifier[name.len()..]);
                let location = self.exported(&package, exports, &subpath)?;
                return Ok(Some(self.exact_file(location)?.0));
            }
            if let Some(found) = self.file_or_directory(&node_modules, specifier)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    fn file_or_directory(&mut self, from: &Utf8Path, specifier: &str) -> Search {
        let Location { path, names_directory, .. } = self.join(from, specifier);
        let is_directory = match self.find(&path) {
            Some((real, Kind::File)) => return Ok((!names_directory).then_some(real)),
            found => found.is_some(),
        };
        if !names_directory && let Some(found) = self.with_extension(&path) {
            return Ok(Some(found));
        }
        if !is_directory {
            return Ok(None);
        }
        let package = self.package(&path)?;
        let main = package.as_ref().and_then(|package| package.json.main.as_deref());
        match self.entry_point(&path, main) {
            // A broken "main" ends the whole search.
            None if main.is_some() => {
                Err(ResolveError::NoEntryPoint { package: path, mode: self.mode })
            }
            found => Ok(found),
        }
    }

    fn index(&mut self, directory: &Utf8Path) -> Option<Utf8PathBuf> {
        self.with_extension(&directory.join("index"))
    }

    fn with_extension(&mut self, stem: &Utf8Path) -> Option<Utf8PathBuf> {
        // With `"main": "."` the stem is the package itself, so the candidates lie beside it.
        self.lower_floor(depth(stem).saturating_sub(1));
        EXTENSIONS.iter().find_map(|extension| self.file(format!("{stem}{extension}").as_ref()))
    }
}

/// The package whose `"exports"` govern a bare specifier. Names such as `.prisma` have none.
fn name_for_exports(specifier: &str) -> Option<&str> {
    let is_valid =
        |name: &str| !name.is_empty() && !name.starts_with('.') && !name.contains(['%', '\\']);
    let mut names = specifier.split('/');
    let first = names.next().filter(|first| is_valid(first))?;
    match names.next() {
        Some(second) if first.len() > 1 && first.starts_with('@') && is_valid(second) => {
            Some(&specifier[..first.len() + 1 + second.len()])
        }
        _ => Some(first),
    }
}
