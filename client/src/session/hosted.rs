//! The calls of a loader that is added to an engine with a resolver and a compiler of its own.

use std::{
    ops::{Deref, DerefMut},
    path::{Path, PathBuf},
    sync::Arc,
};

use camino::Utf8Path;
use preheat_proto::{SourceKey, Verified};

use super::{Found, Session, saver::Task};
use crate::{
    config::Config,
    facts::Source,
    format::{Edge, ModuleId},
    link::{Engine, EngineAnswer, Update},
    program::{EntryError, ImageView, Place},
    resolve::Resolver,
};

/// The session of a loader inside an engine such as Node. That engine makes a payload long after it
/// loads the module, so the loader chooses when to [save](Session::save).
///
/// Like Node, the engine is taken to read each `package.json` only once in a run.
pub struct HostedSession {
    session: Session,
    remembers_missing_packages: bool,
}

impl HostedSession {
    /// As [`crate::EmbeddedSession::begin`]. The flag says whether the engine also looks only once
    /// for a `package.json` that is not there.
    pub fn begin(
        config: Config,
        engine: Arc<dyn Engine>,
        (resolver, remembers_missing_packages): (Resolver, bool),
        entry: &Path,
    ) -> Result<Self, EntryError> {
        let session = Session::begin(config, engine, resolver, entry)?;
        Ok(Self { session, remembers_missing_packages })
    }

    /// A folder for what the engine derives for this program in this checkout. It may not exist
    /// yet. `None` if the cache is off or unusable.
    pub fn engine_folder(&self) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.folder.path().join("engine"))
    }

    /// Whether a `preheat.toml` keeps the file at this real path out of the cache.
    pub fn excludes(&self, path: &Utf8Path) -> bool {
        self.finder.excludes(path)
    }

    /// Whether the file of the image's `module` is unchanged. If so, the module counts as used.
    pub fn use_module(&mut self, module: ModuleId) -> bool {
        let Some(ImageView { freshness, .. }) = &self.finder.view else { return false };
        let holds = freshness.module_holds(module);
        if holds {
            let facts = freshness.image().graph().format_facts(module);
            freshness.pin_packages(facts, self.remembers_missing_packages);
            self.note_use(module);
        }
        holds
    }

    /// Where an edge leads, if the engine's resolver would agree now. The target counts as used.
    pub fn replay(&mut self, edge: &Edge) -> Option<ModuleId> {
        let freshness = &self.finder.view.as_ref()?.freshness;
        let target = freshness.follow(edge)?;
        let facts = freshness.image().graph().edge_facts(edge);
        freshness.pin_packages(facts, self.remembers_missing_packages);
        self.report.replayed += 1;
        self.note_use(target);
        Some(target)
    }

    /// Adds a module to the next image.
    pub fn add_module(&mut self, place: &Place, source: Source, payload: Arc<Verified>) {
        self.add(place, source, Some(payload));
    }

    /// Adds answers of the engine's resolver to the next save, if Preheat's resolver agrees. Another
    /// thread finds that out, so call this early: `is_coming` names the modules yet to be added.
    /// Gives back the answers that join files which are not both modules of the next image.
    pub fn add_answers(
        &mut self,
        answers: impl IntoIterator<Item = EngineAnswer>,
        is_coming: impl Fn(&Place) -> bool,
    ) -> Vec<EngineAnswer> {
        let answers = Vec::from_iter(answers);
        for EngineAnswer { importer, target, .. } in &answers {
            if target.extension() == Some("json")
                && let importer = self.place(importer)
                && (is_coming(&importer) || self.is_in_next_image(&importer))
            {
                self.add_json(target);
            }
        }
        let mut waiting = self.add_answers_early(answers, is_coming);
        waiting.retain(|answer| answer.target.exists());
        waiting
    }

    /// The same while the program is still loading. It gives back the answers that lead to JSON too,
    /// since that would be saved before the modules that need it.
    pub fn add_answers_early(
        &mut self,
        answers: impl IntoIterator<Item = EngineAnswer>,
        is_coming: impl Fn(&Place) -> bool,
    ) -> Vec<EngineAnswer> {
        let is_module = |it: &Self, place: &Place| is_coming(place) || it.is_in_next_image(place);
        let (ready, waiting): (Vec<_>, Vec<_>) = answers.into_iter().partition(|answer| {
            is_module(self, &self.place(&answer.importer))
                && is_module(self, &self.place(&answer.target))
        });
        if !ready.is_empty() {
            let resolver = Resolver::new(self.finder.resolver.conditions().to_vec());
            self.send(Task::Confirm(resolver, ready));
        }
        waiting
    }

    /// The engine reads JSON itself, so such a file joins the next image only here.
    fn add_json(&mut self, path: &Utf8Path) {
        let place = self.place(path);
        if !self.is_in_next_image(&place)
            && let Ok(Found::Source(source)) = self.find(&place)
        {
            self.add(&place, source, None);
        }
    }

    /// Gives the module at `place` another payload in the next image.
    pub fn replace_payload(&mut self, place: &Place, key: SourceKey, payload: Arc<Verified>) {
        let path = self.path(place);
        self.updates.push(Update::Payload { path, key, payload });
    }

    /// A payload from the local store alone.
    pub fn local_payload(&mut self, key: SourceKey) -> Option<Arc<Verified>> {
        self.read_payload(key)
    }

    /// Lets another thread begin to store a payload that is about to be added with its module.
    pub fn save_ahead(&mut self, key: SourceKey, payload: Arc<Verified>) {
        self.send(Task::SaveAhead(key, payload));
    }

    /// Puts a payload into the local store without waiting for an image. That does not publish it.
    pub fn save_payload(&mut self, key: SourceKey, payload: Arc<Verified>) {
        self.send(Task::SavePayload(key, payload));
    }
}

impl Deref for HostedSession {
    type Target = Session;

    fn deref(&self) -> &Session {
        &self.session
    }
}

impl DerefMut for HostedSession {
    fn deref_mut(&mut self) -> &mut Session {
        &mut self.session
    }
}
