//! One run of one program: the five steps of a start, behind the few calls that a loader makes.

mod background;
mod baked;
mod begin;
mod finder;
mod hosted;
mod mapped;
mod save;
mod witness;

use std::{fmt::Display, sync::Arc, time::Instant};

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::{SourceKey, Verified};
use rustc_hash::{FxHashMap, FxHashSet};

use self::background::{Background, Task};
#[cfg(feature = "remote")]
pub(crate) use self::begin::real_entry;
pub use self::{
    begin::EntryError,
    finder::{LoadError, Place},
    witness::Witnessed,
};
pub(crate) use self::{finder::Finder, mapped::Mapped};
use crate::{
    Edge, Image, ModuleId, Reason, Report, Source, Syntax,
    facts::read_at,
    program::Lesson,
    program_cache::ProgramCache,
    resolve::{Format, Mode, ResolveError},
    sharing::Server,
    source::text_of,
    store::Day,
};

/// What a [`Place`] holds.
pub enum Found {
    /// A module that the image has, as the checkout has it.
    InImage(ModuleId),
    /// A module to load from its payload if there is one, and else to compile.
    Source(Source),
}

/// A loader's link to the cache. No fault of the cache ever comes out of it.
pub struct Session {
    entry: Utf8PathBuf,
    finder: Finder,
    /// `None` when the cache is off or unusable.
    cache: Option<Arc<ProgramCache>>,
    server: Option<Server>,
    /// Payloads from the server that no image holds.
    fetched: FxHashMap<SourceKey, Arc<Verified>>,
    /// Sources that this process compiled. Whether their payloads are stored yet is a race.
    compiled: FxHashSet<SourceKey>,
    lessons: Vec<Lesson>,
    /// Answers whose targets have yet to load. One that never loads teaches nothing.
    unconfirmed: FxHashMap<Place, Vec<Lesson>>,
    learned: FxHashSet<Place>,
    background: Option<Background>,
    has_renewed_stamps: bool,
    remembers_missing_packages: bool,
    today: Day,
    report: Report,
}

impl Session {
    /// The image that this run uses. It never changes.
    pub fn image(&self) -> Option<&Arc<Image>> {
        self.finder.mapped.as_ref().map(Mapped::image)
    }

    /// Where the program starts.
    pub fn entry(&self) -> Place {
        self.finder.place(self.entry.clone(), String::new())
    }

    /// A place's real path.
    pub fn path(&self, place: &Place) -> Utf8PathBuf {
        self.finder.path(place)
    }

    /// Whether a `preheat.toml` keeps the file at this real path out of the cache.
    pub fn excludes(&self, path: &Utf8Path) -> bool {
        self.finder.excludes(path)
    }

    /// What a file's name and package say that it is.
    pub fn format(&mut self, path: &Utf8Path) -> Result<Format, ResolveError> {
        self.finder.format(path).0
    }

    /// The text of the file at `place` as it is now, for an error message.
    pub fn text(&self, place: &Place) -> Option<Arc<str>> {
        let (bytes, _) = read_at(self.path(place).as_str()).ok()?;
        Some(text_of(&bytes))
    }

    /// Where one of the image's edges leads, if the facts that it rests on still hold.
    pub fn follow(&mut self, edge: &Edge) -> Option<ModuleId> {
        let target = self.finder.mapped.as_ref()?.freshness.follow(edge)?;
        self.report.replayed += 1;
        Some(target)
    }

    /// Where `specifier` leads from `importer`, now.
    pub fn resolve(
        &mut self,
        importer: &Place,
        specifier: &str,
        mode: Mode,
    ) -> Result<Place, ResolveError> {
        if let Some(target) = self.finder.replay(importer, specifier, mode) {
            self.report.replayed += 1;
            return Ok(Place::Listed(target));
        }
        self.report.resolved += 1;
        let importer = self.finder.path(importer);
        let (place, answer) = self.finder.resolve(&importer, specifier, mode)?;
        if let Some(answer) = answer {
            let lesson = Lesson::Answer { importer, specifier: specifier.to_owned(), mode, answer };
            if self.finder.in_image(&place).is_some() || self.learned.contains(&place) {
                self.lessons.push(lesson);
            } else {
                self.unconfirmed.entry(place.clone()).or_default().push(lesson);
            }
        }
        Ok(place)
    }

    /// What is at `place`, now. The caller goes on with one of the `loaded_*` calls if it can use it.
    pub fn find(&mut self, place: &Place) -> Result<Found, LoadError> {
        match self.finder.in_image(place) {
            Some(module) => Ok(Found::InImage(module)),
            None => self.finder.read(self.finder.path(place)).map(Found::Source),
        }
    }

    /// A source's payload, from this process, the store or the server.
    pub fn payload(&mut self, source: &Source) -> Option<Arc<Verified>> {
        let (cache, key) = (self.cache.as_ref()?, source.key()?);
        if self.compiled.contains(&key) {
            return None;
        }
        if let Some(payload) = self.fetched.get(&key) {
            return Some(payload.clone());
        }
        match cache.store.payload(key) {
            Ok(Some(payload)) => return Some(Arc::new(payload)),
            Ok(None) => {}
            Err(error) => self.report.miss(Reason::DamagedPayload, error),
        }
        if let Some(server) = cache.config.project.server_to_allow()
            && !cache.config.read_only
            && !self.report.misses.iter().any(|miss| miss.reason == Reason::ServerNotAllowed)
        {
            self.report.miss(Reason::ServerNotAllowed, &server.url);
        }
        let server = self.server.as_mut()?;
        let (finder, fetched) = (&mut self.finder, &mut self.fetched);
        server.look_up(source, finder, fetched, &mut self.report);
        self.fetched.get(&key).cloned()
    }

    /// Notes that the engine could not use a payload.
    pub fn rejected(&mut self, source: &Source, why: impl Display) {
        self.report.miss(Reason::DamagedPayload, format_args!("{}: {why}", source.path()));
    }

    /// Notes that the module at `place` now runs from the image.
    pub fn loaded_in_place(&mut self, place: &Place, module: ModuleId) {
        if self.image().is_some_and(|image| image.graph().syntax(module) != Syntax::Json) {
            self.report.cached += 1;
            self.report.in_place += 1;
        }
        self.renew(place, module);
    }

    fn renew(&mut self, place: &Place, module: ModuleId) {
        let Some(mapped) = &mut self.finder.mapped else { return };
        let last_used = &mut mapped.last_used[module.index()];
        if last_used.is_worth_renewing(self.today) {
            *last_used = self.today;
            self.lessons.push(Lesson::Used(self.finder.path(place)));
        }
    }

    /// Notes that the module at `place` was loaded from `payload`.
    pub fn loaded_from_payload(&mut self, place: &Place, source: Source, payload: Arc<Verified>) {
        self.report.cached += 1;
        self.learn(place, source, Some(payload));
    }

    /// Notes that the module at `place` was compiled, or is JSON.
    pub fn loaded_from_source(&mut self, place: &Place, source: Source, payload: Option<Verified>) {
        let is_json = source.format == Format::Json;
        self.report.compiled += u64::from(!is_json);
        self.compiled.extend(source.key());
        if is_json || payload.is_some() || self.excludes(source.path()) {
            self.learn(place, source, payload.map(Arc::new));
        }
    }

    /// Notes that the module at `place` got what an earlier load made of the same source.
    pub fn loaded_again(&mut self, place: &Place, source: &Source) {
        self.report.cached += u64::from(source.format != Format::Json);
        self.lessons.extend(self.unconfirmed.remove(place).into_iter().flatten());
        self.learned.insert(place.clone());
    }

    /// Adds a module to the next image, without counting it.
    pub fn learn(&mut self, place: &Place, source: Source, payload: Option<Arc<Verified>>) {
        if self.cache.is_none() {
            return;
        }
        if self.excludes(source.path()) {
            return self.report.miss(Reason::Excluded, source.path());
        }
        if self.finder.listed(place).is_some() {
            self.report.miss(Reason::Changed, source.path());
        } else if self.finder.mapped.is_some() {
            self.report.miss(Reason::NotInImage, source.path());
        }
        self.lessons.push(Lesson::Module { source, payload });
        self.lessons.extend(self.unconfirmed.remove(place).into_iter().flatten());
        self.learned.insert(place.clone());
    }

    /// Call this before any program code runs: from then on, files may change. What has been
    /// learned is saved once the program has stopped loading modules for a while.
    pub fn yield_to_program(&mut self) {
        self.finder.next_moment();
        let has_new_stamps =
            self.finder.mapped.as_ref().is_some_and(|m| m.freshness.has_new_stamps());
        if !self.lessons.is_empty() || (has_new_stamps && !self.has_renewed_stamps) {
            self.has_renewed_stamps |= has_new_stamps;
            let lessons = std::mem::take(&mut self.lessons);
            self.in_background(Task::Learn(lessons));
        }
    }

    /// Starts saving at once, for a loader that expects little more to be loaded.
    pub fn save_now(&mut self) {
        self.yield_to_program();
        self.background.iter().for_each(|background| background.send(Task::SaveNow));
    }

    fn in_background(&mut self, task: Task) {
        if let (None, Some(cache)) = (&self.background, &self.cache)
            && !cache.config.read_only
        {
            let started = Background::start(cache.clone());
            self.background = started.map_err(|e| self.report.miss(Reason::NotSaved, e)).ok();
        }
        if let Some(background) = &self.background {
            background.send(task);
        }
    }

    /// Waits for the local save, and for publishing too under [`crate::Config::sync`].
    /// It gives up at `deadline`, which leaves the store as a crash would.
    pub fn wait_until_saved(&mut self, deadline: Option<Instant>) {
        self.yield_to_program();
        if let Some(background) = self.background.take() {
            background.finish(&mut self.report, deadline);
        }
    }

    /// Waits as [`Session::wait_until_saved`] does, and says what happened since the last call.
    pub fn finish(&mut self) -> Report {
        self.wait_until_saved(None);
        let mut report = std::mem::take(&mut self.report);
        self.report.setup.clone_from(&report.setup);
        self.report.engine_id.clone_from(&report.engine_id);
        self.report.resolver_id.clone_from(&report.resolver_id);
        report.entry = self.entry.to_string();
        report.modules = report.cached + report.compiled;
        if let Some(cache) = self.cache.as_ref().filter(|_| report.modules > 0) {
            report.remember(&cache.config);
        }
        report
    }
}
