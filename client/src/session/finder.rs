//! Says where a specifier leads and what is there: from the image where its facts hold, and from
//! the file system otherwise.

use std::{cell::OnceCell, io, sync::Arc};

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::Digest;
use rustc_hash::FxHashMap;

use crate::{
    Image, ModuleId, Source,
    facts::{Fact, Freshness, Observation, Observer, read_at},
    program::Answer,
    project::Root,
    resolve::{Entry, Format, Mode, ResolveError, Resolver},
    source::text_of,
    store::{Day, Linked},
};

/// The identity of a module: two requests load the same instance if they lead to equal places.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Place {
    /// A path that the image lists. The file may have changed since.
    Listed(ModuleId),
    /// Any other real path, or any path with a `?query` or `#hash`.
    File(Utf8PathBuf, String),
}

/// A module's file cannot be read, or its format cannot be told.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    /// Its package's `package.json` is at fault.
    #[error(transparent)]
    Package(#[from] ResolveError),
    /// The file itself is.
    #[error("cannot read {0}: {1}")]
    Read(Utf8PathBuf, io::Error),
}

/// The image that a start uses, in its checkout.
pub(crate) struct Mapped {
    pub freshness: Freshness,
    pub root: Root,
    pub last_used: Vec<Day>,
    by_path: OnceCell<FxHashMap<Box<str>, ModuleId>>,
}

impl Mapped {
    pub fn new(Linked { image, record }: Linked) -> io::Result<Self> {
        let freshness = Freshness::new(image, &record.root, record.stamps)?;
        Ok(Self {
            freshness,
            root: record.root,
            last_used: record.last_used,
            by_path: OnceCell::new(),
        })
    }

    pub fn image(&self) -> &Arc<Image> {
        self.freshness.image()
    }

    pub fn find(&self, path: &Utf8Path) -> Option<ModuleId> {
        let (graph, path) = (self.image().graph(), self.root.relative(path));
        let index = || graph.modules().map(|module| (graph.path(module).into(), module)).collect();
        // A warm start of the embedded runtime asks only for the entry, and needs no index.
        let entry =
            graph.entry().filter(|&e| self.by_path.get().is_none() && graph.path(e) == path);
        entry.or_else(|| self.by_path.get_or_init(index).get(path).copied())
    }
}

pub(crate) struct Finder {
    pub mapped: Option<Mapped>,
    pub resolver: Resolver,
    observer: Observer,
    /// With the cache off, nothing needs a source's hash.
    hashes_sources: bool,
}

impl Finder {
    pub fn new(resolver: Resolver, mapped: Option<Mapped>, hashes_sources: bool) -> Self {
        Self { mapped, resolver, observer: Observer::default(), hashes_sources }
    }

    pub fn next_moment(&mut self) {
        self.observer.next_moment();
        self.mapped.iter().for_each(|mapped| mapped.freshness.next_moment());
    }

    pub fn place(&self, path: Utf8PathBuf, suffix: String) -> Place {
        let listed = self.mapped.as_ref().filter(|_| suffix.is_empty()).and_then(|m| m.find(&path));
        listed.map_or(Place::File(path, suffix), Place::Listed)
    }

    pub fn path(&self, place: &Place) -> Utf8PathBuf {
        match (place, &self.mapped) {
            (Place::File(path, _), _) => path.clone(),
            (Place::Listed(module), Some(mapped)) => {
                mapped.root.absolute(mapped.image().graph().path(*module))
            }
            (Place::Listed(_), None) => unreachable!("only an image lists modules"),
        }
    }

    /// The image's module for this place's file, whether it still fits or not.
    pub fn listed(&self, place: &Place) -> Option<ModuleId> {
        match place {
            Place::Listed(module) => Some(*module),
            Place::File(path, _) => self.mapped.as_ref()?.find(path),
        }
    }

    /// The image's module for this place, if the file is as the image has it.
    pub fn in_image(&self, place: &Place) -> Option<ModuleId> {
        let mapped = self.mapped.as_ref()?;
        self.listed(place).filter(|&module| mapped.freshness.module_holds(module))
    }

    /// The image's modules that are not as the checkout has them.
    pub fn outdated(&self) -> Vec<Place> {
        let modules = self.mapped.iter().flat_map(|mapped| mapped.image().graph().modules());
        modules.map(Place::Listed).filter(|place| self.in_image(place).is_none()).collect()
    }

    pub fn replay(&self, importer: &Place, specifier: &str, mode: Mode) -> Option<ModuleId> {
        let mapped = self.mapped.as_ref()?;
        mapped.freshness.follow(mapped.image().graph().edge(
            self.listed(importer)?,
            specifier,
            mode,
        )?)
    }

    /// Asks the resolver. Also gives the answer in the form that a graph keeps, if one can.
    pub fn resolve(
        &mut self,
        importer: &Utf8Path,
        specifier: &str,
        mode: Mode,
    ) -> Result<(Place, Option<Answer>), ResolveError> {
        let (resolved, facts) =
            self.observer.trace(|view| self.resolver.resolve(view, importer, specifier, mode));
        let resolved = resolved?;
        let facts = facts.filter(|_| resolved.suffix.is_empty() && self.hashes_sources);
        let answer = facts.map(|facts| Answer::new(importer, &resolved, facts));
        Ok((self.place(resolved.path, resolved.suffix), answer))
    }

    pub fn format(
        &mut self,
        path: &Utf8Path,
    ) -> (Result<Format, ResolveError>, Option<Vec<Arc<Observation>>>) {
        self.observer.trace(|view| self.resolver.format(view, path))
    }

    pub fn read(&mut self, path: Utf8PathBuf) -> Result<Source, LoadError> {
        let (format, format_facts) = self.format(&path);
        let format = format?;
        let (bytes, stamp) = match read_at(rustix::fs::CWD, path.as_str()) {
            Ok(file) => file,
            Err(error) => return Err(LoadError::Read(path, error)),
        };
        let hash = self.hashes_sources.then(|| Digest::of(&bytes));
        let fact = hash.map_or(Fact::Is(Entry::File), Fact::Content);
        let file = Arc::new(Observation { path, fact, stamp });
        let has_bom = bytes.starts_with("\u{feff}".as_bytes());
        Ok(Source { format, text: text_of(&bytes), has_bom, file, format_facts })
    }
}
