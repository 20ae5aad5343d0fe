//! Says where a specifier leads and what is there: from the image where its facts hold, and from
//! the file system otherwise.

use std::{io, sync::Arc};

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::Digest;

use super::Mapped;
use crate::{
    Config, ModuleId, Source,
    config::Exclusions,
    facts::{Fact, Observation, Observer, read_at},
    program::Answer,
    resolve::{Entry, Format, Mode, ResolveError, Resolver},
    source::text_of,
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

pub(crate) struct Finder {
    pub mapped: Option<Mapped>,
    pub resolver: Resolver,
    observer: Observer,
    /// `None` with the cache off. Nothing needs a source's hash then.
    exclusions: Option<Exclusions>,
}

impl Finder {
    /// Without a `config`, the cache is off.
    pub fn new(resolver: Resolver, config: Option<&Config>) -> Self {
        let exclusions = config.map(Exclusions::new);
        Self { mapped: None, resolver, observer: Observer::default(), exclusions }
    }

    /// A module that the image has was judged when it was saved, which spares a warm start the work.
    pub fn excludes(&self, path: &Utf8Path) -> bool {
        let is_in_image = self.mapped.as_ref().is_some_and(|mapped| {
            mapped.find(path).is_some_and(|module| mapped.freshness.module_holds(module))
        });
        !is_in_image && self.exclusions.as_ref().is_some_and(|exclusions| exclusions.cover(path))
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
        let facts = facts.filter(|_| resolved.suffix.is_empty() && self.exclusions.is_some());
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
        let (bytes, stamp) = match read_at(path.as_str()) {
            Ok(file) => file,
            Err(error) => return Err(LoadError::Read(path, error)),
        };
        let may_be_kept = self.exclusions.as_ref().is_some_and(|it| !it.cover(&path));
        let hash = may_be_kept.then(|| Digest::of(&bytes));
        let fact = hash.map_or(Fact::Is(Entry::File), Fact::Content);
        let file = Arc::new(Observation { path, fact, stamp });
        let has_bom = bytes.starts_with("\u{feff}".as_bytes());
        Ok(Source { format, text: text_of(&bytes), has_bom, file, format_facts })
    }
}
