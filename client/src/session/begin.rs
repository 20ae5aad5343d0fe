//! The first two steps of a start: map the local image, or fetch and link one.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use camino::Utf8PathBuf;

use super::{Finder, Mapped, Session, background::Task, mapped::Sample};
use crate::{
    Config, Engine, ImageOrigin, Reason, Report,
    program_cache::ProgramCache,
    resolve::Resolver,
    sharing::{Outcome, Server},
    store::{Day, Linked},
};

/// The program's entry cannot be found.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct EntryError {
    path: PathBuf,
    cause: io::Error,
}

pub(crate) fn real_entry(path: &Path) -> Result<Utf8PathBuf, EntryError> {
    let real = path.canonicalize().and_then(|real| {
        Utf8PathBuf::try_from(real).map_err(|_| io::Error::other("its path is not UTF-8"))
    });
    real.map_err(|cause| EntryError { path: path.to_owned(), cause })
}

impl Session {
    /// Begins a run of the program at `entry`.
    ///
    /// Until [`Session::yield_to_program`], each file is checked only once, perhaps ahead of its
    /// use, so nothing that could change files may run in between.
    pub fn begin(
        config: Config,
        engine: Arc<dyn Engine>,
        resolver: Resolver,
        entry: &Path,
    ) -> Result<Self, EntryError> {
        let entry = real_entry(entry)?;
        let mut report = Report::of(&*engine, resolver.id());
        let cache = match ProgramCache::open(config, engine, resolver.id(), entry.clone()) {
            Ok(Some(cache)) => Some(cache),
            Ok(None) => {
                report.miss(Reason::Disabled, "");
                None
            }
            Err(error) => {
                report.miss(Reason::StoreUnusable, error);
                None
            }
        };
        let mut session = Self {
            finder: Finder::new(resolver, cache.as_ref().map(|cache| &cache.config)),
            server: cache.as_ref().and_then(Server::of),
            entry,
            cache: cache.clone(),
            fetched: Default::default(),
            compiled: Default::default(),
            lessons: Vec::new(),
            unconfirmed: Default::default(),
            learned: Default::default(),
            background: None,
            has_renewed_stamps: false,
            remembers_missing_packages: false,
            today: Day::today(),
            report,
        };
        if let Some(cache) = cache {
            session.find_image(&cache);
        }
        Ok(session)
    }

    fn find_image(&mut self, cache: &ProgramCache) {
        let local = cache.folder.open().unwrap_or_else(|error| {
            self.report.miss(Reason::DamagedImage, error);
            None
        });
        let digest = local.as_ref().map(|linked| linked.record.image);
        let is_unshared = (local.as_ref().zip(self.server.as_ref()))
            .is_some_and(|(linked, server)| server.lacks(&linked.record));
        match local {
            Some(linked) => self.use_image(cache, linked, ImageOrigin::Local),
            None if let Some(moved) =
                cache.config.read_only.then(|| cache.map_moved()).flatten() =>
            {
                self.adopt(cache, moved, ImageOrigin::Local);
            }
            None if self.report.misses.is_empty() => self.report.miss(Reason::NoImage, ""),
            None => {}
        }

        let Some(server) = &mut self.server else { return };
        if self.finder.mapped.as_ref().is_some_and(is_mostly_current) {
            if is_unshared {
                self.in_background(Task::Publish);
            }
            return;
        }
        match server.fetch(digest, &mut self.fetched, &mut self.report) {
            Outcome::Nothing => {}
            Outcome::LinkedByAnother(linked) => self.use_image(cache, *linked, ImageOrigin::Local),
            Outcome::Fetched(fetched) => {
                self.use_image(cache, fetched.linked(), ImageOrigin::Fetched);
                self.in_background(Task::Keep(fetched));
            }
        }
    }

    fn use_image(&mut self, cache: &ProgramCache, linked: Linked, origin: ImageOrigin) {
        let is_restamped = linked.image.seal() != linked.record.seal;
        let mapped = Mapped::new(linked, &cache.config);
        cache.freeze_if_asked(&mapped);
        self.adopt(cache, mapped, origin);
        if is_restamped {
            self.in_background(Task::Learn(Vec::new()));
        }
    }

    fn adopt(&mut self, cache: &ProgramCache, mapped: Mapped, origin: ImageOrigin) {
        mapped.freshness.check_ahead(cache.config.read_only);
        // Stops the thread that checks an image which this one replaces.
        self.finder.next_moment();
        self.finder.mapped = Some(mapped);
        self.report.image = origin;
        self.report.misses.retain(|miss| miss.reason != Reason::NoImage);
    }
}

/// A few edits are cheaper to compile than to fetch. After a large change, the server may have
/// the whole program.
fn is_mostly_current(mapped: &Mapped) -> bool {
    let Sample { size, stale } = mapped.sample();
    stale < 4 || stale * 4 < size
}
