//! The calls of a loader that resolves with Preheat's resolver, and has a module's bytecode as soon
//! as it has compiled it.

use std::{
    ops::{Deref, DerefMut},
    path::Path,
    sync::Arc,
};

use camino::Utf8Path;
use preheat_proto::Verified;
use rustc_hash::FxHashMap;

use super::Session;
use crate::{
    config::Config,
    facts::{Source, read_at},
    format::{Edge, Format, Image, Mode, ModuleId, Syntax, text_of},
    link::{Engine, Update},
    program::{EntryError, Place},
    resolve::{ResolveError, Resolver},
};

/// How the loader got a module's code.
pub enum Loaded {
    /// It runs from the image.
    InPlace(ModuleId),
    /// From this payload.
    FromPayload(Source, Arc<Verified>),
    /// By compiling, which may have given a payload. JSON gives none.
    FromSource(Source, Option<Verified>),
    /// From an earlier load of the same source in this process.
    Again(Source),
}

/// The session of a runtime that embeds an engine, and writes the module loader for it. It saves by
/// itself once the program has stopped loading modules for a while.
pub struct EmbeddedSession {
    session: Session,
    /// Answers whose targets have yet to load. One whose target never loads is not saved.
    waiting: FxHashMap<Place, Vec<Update>>,
}

impl EmbeddedSession {
    /// Maps or fetches the image of the program at `entry`.
    ///
    /// Until [`Session::yield_to_program`], each file is checked only once, perhaps ahead of its
    /// use, so nothing that could change files may run in between.
    pub fn begin(
        config: Config,
        engine: Arc<dyn Engine>,
        resolver: Resolver,
        entry: &Path,
    ) -> Result<Self, EntryError> {
        let session = Session::begin(config, engine, resolver, entry)?;
        Ok(Self { session, waiting: FxHashMap::default() })
    }

    /// What a file's name and package say that it is.
    pub fn format(&mut self, path: &Utf8Path) -> Result<Format, ResolveError> {
        self.finder.format(path).0
    }

    /// The text of the file at `place` as it is now, for an error message.
    pub fn text(&self, place: &Place) -> Option<Arc<str>> {
        Some(text_of(&read_at(self.path(place).as_str()).ok()?.0))
    }

    /// Where one of the image's edges leads, if the facts that it rests on still hold.
    pub fn follow(&mut self, edge: &Edge) -> Option<ModuleId> {
        let target = self.finder.view.as_ref()?.freshness.follow(edge)?;
        self.report.replayed += 1;
        Some(target)
    }

    /// Where `specifier` leads from `importer` now, by the image or else by the resolver.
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
            let update = Update::Answer { importer, specifier: specifier.to_owned(), mode, answer };
            if self.is_in_next_image(&place) {
                self.updates.push(update);
            } else {
                self.waiting.entry(place.clone()).or_default().push(update);
            }
        }
        Ok(place)
    }

    /// Counts the module at `place`, and sees to it that the next image has it.
    pub fn loaded(&mut self, place: &Place, how: Loaded) {
        let Self { session, waiting } = self;
        let is_added = match how {
            Loaded::InPlace(module) => {
                let is_code = |image: &&Arc<Image>| image.graph().syntax(module) != Syntax::Json;
                if let Some(bytes) = session.image().filter(is_code).map(|it| it.text(module).len())
                {
                    session.count_cached(bytes);
                    session.report.in_place += 1;
                }
                return session.note_use(module);
            }
            Loaded::FromPayload(source, payload) => {
                session.count_cached(source.text.len());
                session.add(place, source, Some(payload))
            }
            Loaded::FromSource(source, payload) => {
                let is_json = source.format == Format::Json;
                session.report.compiled += u64::from(!is_json);
                session.compiled.extend(source.key());
                // An excluded file has no payload, and `add` reports that as the reason.
                (is_json || payload.is_some() || session.finder.excludes(source.path()))
                    && session.add(place, source, payload.map(Arc::new))
            }
            Loaded::Again(source) => {
                session.report.cached += u64::from(source.format != Format::Json);
                session.added.insert(place.clone());
                true
            }
        };
        if is_added {
            session.updates.extend(waiting.remove(place).into_iter().flatten());
        }
    }
}

impl Deref for EmbeddedSession {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for EmbeddedSession {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}
