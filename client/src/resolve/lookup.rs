//! The state of one call, and every question that it puts to the [`FileView`].

use std::sync::Arc;

use camino::{Utf8Path, Utf8PathBuf};

use super::{
    Entry, FileView, Mode, ResolveError, Resolver,
    join::{self, Location, depth},
    package_json::PackageJson,
};

/// Linux gives up on a path after as many. Like Node, we then take the path to be absent.
const MAX_LINKS: u32 = 40;

/// What a path leads to, once links are followed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Directory,
}

/// A directory with a `package.json`.
pub struct Package {
    /// As it was reached, links included: Node joins `"main"` and targets to this spelling.
    pub directory: Utf8PathBuf,
    pub json: Arc<PackageJson>,
}

impl Package {
    pub fn json_path(&self) -> Utf8PathBuf {
        self.directory.join("package.json")
    }
}

/// One call of the resolver.
pub struct Lookup<'a> {
    resolver: &'a mut Resolver,
    view: &'a mut dyn FileView,
    /// The importer's directory. It and its ancestors are known to be real directories.
    pub home: &'a Utf8Path,
    pub mode: Mode,
    floor: usize,
    pub is_deprecated: bool,
}

impl<'a> Lookup<'a> {
    pub fn new(
        resolver: &'a mut Resolver,
        view: &'a mut dyn FileView,
        importer: &'a Utf8Path,
        mode: Mode,
    ) -> Self {
        let home = importer.parent().unwrap_or(importer);
        Self { resolver, view, home, mode, floor: depth(home), is_deprecated: false }
    }

    pub fn floor(&self) -> usize {
        self.floor
    }

    pub fn lower_floor(&mut self, depth: usize) {
        self.floor = self.floor.min(depth);
    }

    pub fn matches_condition(&self, condition: &str) -> bool {
        let own = match self.mode {
            Mode::Import => "import",
            Mode::Require => "require",
        };
        condition == own
            || condition == "default"
            || self.resolver.conditions.iter().any(|extra| extra == condition)
    }

    /// Joins a path to a directory, and accounts for how far it climbs.
    pub fn join(&mut self, directory: &Utf8Path, path: &str) -> Location {
        let location = join::path(directory, path);
        self.lower_floor(location.floor);
        location
    }

    /// The real path and kind of whatever is at `path`, which is absolute and normalised.
    pub fn find(&mut self, path: &Utf8Path) -> Option<(Utf8PathBuf, Kind)> {
        let mut real = Utf8PathBuf::with_capacity(path.as_str().len());
        real.push("/");
        let mut links_left = MAX_LINKS;
        let kind = self.descend(&mut real, path.as_str(), &mut links_left)?;
        Some((real, kind))
    }

    /// The real path of the file at `path`.
    pub fn file(&mut self, path: &Utf8Path) -> Option<Utf8PathBuf> {
        self.find(path).and_then(|(real, kind)| (kind == Kind::File).then_some(real))
    }

    pub fn is_directory(&mut self, path: &Utf8Path) -> bool {
        matches!(self.find(path), Some((_, Kind::Directory)))
    }

    /// The package whose `package.json` is in `directory`.
    pub fn package(&mut self, directory: &Utf8Path) -> Result<Option<Package>, ResolveError> {
        let package_json = directory.join("package.json");
        let Some(real) = self.file(&package_json) else { return Ok(None) };
        let content = match self.view.read(&real) {
            Ok(content) => content,
            Err(cause) => return Err(ResolveError::UnreadablePackageJson { package_json, cause }),
        };
        match self.resolver.packages.parse(&content) {
            Ok(json) => Ok(Some(Package { directory: directory.to_owned(), json })),
            Err(cause) => Err(ResolveError::InvalidPackageJson { package_json, cause }),
        }
    }

    /// The nearest package at or above `directory`, without crossing a `node_modules`.
    pub fn scope(&mut self, directory: &Utf8Path) -> Result<Option<Package>, ResolveError> {
        directory
            .ancestors()
            .take_while(|ancestor| !is_node_modules(ancestor))
            .find_map(|ancestor| self.package(ancestor).transpose())
            .transpose()
    }

    /// Moves `real`, a real directory, along `route` as the kernel would.
    fn descend(
        &mut self,
        real: &mut Utf8PathBuf,
        route: &str,
        links_left: &mut u32,
    ) -> Option<Kind> {
        let mut kind = Kind::Directory;
        for name in route.split('/') {
            if kind != Kind::Directory || name.contains('\0') {
                return None;
            }
            match name {
                "" | "." => {}
                ".." => {
                    real.pop();
                    self.lower_floor(depth(real));
                }
                _ => kind = self.enter(real, name, links_left)?,
            }
        }
        Some(kind)
    }

    fn enter(&mut self, real: &mut Utf8PathBuf, name: &str, links_left: &mut u32) -> Option<Kind> {
        real.push(name);
        let below = self.home.as_str().strip_prefix(real.as_str());
        if below.is_some_and(|below| below.is_empty() || below.starts_with('/')) {
            return Some(Kind::Directory);
        }
        match self.view.entry(real) {
            Entry::Absent => None,
            Entry::File => Some(Kind::File),
            Entry::Directory => Some(Kind::Directory),
            Entry::Link(target) => {
                *links_left = links_left.checked_sub(1)?;
                if target.starts_with('/') {
                    *real = "/".into();
                    self.lower_floor(0);
                } else {
                    real.pop();
                }
                self.descend(real, &target, links_left)
            }
        }
    }
}

pub fn is_node_modules(directory: &Utf8Path) -> bool {
    directory.as_str().ends_with("/node_modules")
}
