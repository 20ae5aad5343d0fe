//! Replays where specifiers lead, and notes Node's own answers to the rest.

use std::ptr;

use camino::Utf8PathBuf;
use preheat_client::{Edge, EngineAnswer, ModuleId, Syntax, resolve::Mode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;

/// Answers wait until both their ends are modules. Some never are.
const MAX_WAITING: usize = 1 << 20;
/// Answers are passed on in batches of this size, so that they are checked while the program runs.
const BATCH: usize = 256;

#[derive(Default)]
pub(super) struct Edges {
    /// Node resolves each import only once, so each edge, by its address, keeps its first answer.
    imports: FxHashMap<usize, Option<ModuleId>>,
    waiting: FxHashSet<EngineAnswer>,
    /// How many were left waiting by the last batch.
    left: usize,
}

impl Program {
    /// Where `require(specifier)` leads from `importer`, if the image can tell.
    pub fn replay_require(&mut self, importer: ModuleId, specifier: &str) -> Option<ModuleId> {
        self.yield_to_program();
        let edge = self.image.as_ref()?.graph().edge(importer, specifier, Mode::Require)?;
        let target = self.session.replay(edge)?;
        self.unless_verifying((importer, specifier, Mode::Require), target)
    }

    /// Where an import leads, if the image can tell.
    pub fn replay_import(&mut self, importer: ModuleId, specifier: &str) -> Option<ModuleId> {
        let image = self.image.clone()?;
        let edge = image.graph().edge(importer, specifier, Mode::Import)?;
        // Only program code asks for anything but a static import.
        self.is_linking_entry &=
            image.graph().requests(importer).as_ptr_range().contains(&ptr::from_ref(edge));
        self.yield_unless_linking();
        let target = self.first_answer(edge)?;
        self.unless_verifying((importer, specifier, Mode::Import), target)
    }

    fn first_answer(&mut self, edge: &Edge) -> Option<ModuleId> {
        let answer = self.edges.imports.entry(ptr::from_ref(edge).addr());
        *answer.or_insert_with(|| self.session.replay(edge))
    }

    /// Whether the image's requests of `module` are V8's own, so that it can be linked by position.
    pub fn can_link(&mut self, module: ModuleId) -> bool {
        !self.thread.settings.config.verify && self.is_servable(module, Syntax::Module)
    }

    /// For each request of such a module, the ES module of the image that it leads to. `None` leaves
    /// that request to Node. No program code may have run since [`Program::can_link`].
    pub fn link(&mut self, module: ModuleId) -> Vec<Option<ModuleId>> {
        let Some(image) = self.image.clone() else { return Vec::new() };
        let target = |edge: &Edge| {
            let has_attributes = !image.graph().strings.text(edge.attributes).is_empty();
            let target = edge.target().filter(|_| !has_attributes)?;
            (image.graph().syntax(target) == Syntax::Module).then_some(())?;
            self.first_answer(edge).filter(|&target| self.is_servable(target, Syntax::Module))
        };
        image.graph().requests(module).iter().map(target).collect()
    }

    /// For a module whose linking failed at this request. Node would not have resolved the later
    /// ones yet, so their answers must not count as first ones.
    pub fn forget_answers_after(&mut self, module: ModuleId, request: usize) {
        let edges = self.image.iter().flat_map(|image| image.graph().requests(module));
        for edge in edges.skip(request + 1) {
            self.edges.imports.insert(ptr::from_ref(edge).addr(), None);
        }
    }

    /// Notes where Node's resolver led a request that was not replayed.
    pub fn record_answer(
        &mut self,
        importer: Utf8PathBuf,
        specifier: String,
        is_import: bool,
        target: Utf8PathBuf,
    ) {
        self.session.report().resolved += 1;
        self.has_unsaved = true;
        let mode = if is_import { Mode::Import } else { Mode::Require };
        let answer = EngineAnswer { importer, specifier, mode, target };
        if !self.verify(&answer) && self.edges.waiting.len() < MAX_WAITING {
            self.edges.waiting.insert(answer);
        }
        if self.edges.waiting.len() >= 2 * self.edges.left + BATCH {
            self.add_answers(false);
        }
    }

    /// Passes on the answers whose ends are both modules of the next image.
    pub(super) fn add_answers(&mut self, is_saving: bool) {
        let waiting = std::mem::take(&mut self.edges.waiting);
        let is_coming = |place: &_| self.new_files.contains_key(place);
        let left = match is_saving {
            true => self.session.add_answers(waiting, is_coming),
            false => self.session.add_answers_early(waiting, is_coming),
        };
        self.edges.left = left.len();
        self.edges.waiting = left.into_iter().collect();
    }
}
