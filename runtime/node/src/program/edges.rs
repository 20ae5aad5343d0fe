//! Replays where specifiers lead, and notes Node's own answers to the rest.

use camino::{Utf8Path, Utf8PathBuf};
use preheat_client::{Edge, EngineAnswer, ModuleId, Place, resolve::Mode};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Program;

/// Answers wait until both their ends are modules. Some never are.
const MAX_WAITING: usize = 1 << 20;

#[derive(Default)]
pub(super) struct Edges {
    /// Node resolves each import only once, so each edge, by its address, keeps its first answer.
    imports: FxHashMap<usize, Option<ModuleId>>,
    waiting: FxHashSet<EngineAnswer>,
}

impl Program {
    /// Where `require(specifier)` leads from `importer`, if the image can tell.
    pub fn replay_require(&mut self, importer: &Utf8Path, specifier: &str) -> Option<Utf8PathBuf> {
        self.yield_to_program();
        let request = (importer, specifier, Mode::Require);
        let Place::Listed(importer) = self.session.place(importer) else { return None };
        let edge = self.image.as_ref()?.graph().edge(importer, specifier, Mode::Require)?;
        let target = self.session.replay(edge)?;
        self.unless_verifying(request, self.session.path(&Place::Listed(target)))
    }

    /// Where an import leads, if the image can tell.
    pub fn replay_import(&mut self, importer: &Utf8Path, specifier: &str) -> Option<Utf8PathBuf> {
        let request = (importer, specifier, Mode::Import);
        let Place::Listed(importer) = self.session.place(importer) else { return None };
        let image = self.image.clone()?;
        let edge = image.graph().edge(importer, specifier, Mode::Import)?;
        let address: *const Edge = edge;
        let target = match self.edges.imports.get(&address.addr()) {
            Some(&first) => first,
            None => {
                // Only program code asks for anything but a static import.
                self.is_linking_entry &=
                    image.graph().requests(importer).as_ptr_range().contains(&address);
                self.yield_unless_linking();
                *self.edges.imports.entry(address.addr()).or_insert(self.session.replay(edge))
            }
        }?;
        self.unless_verifying(request, self.session.path(&Place::Listed(target)))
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
    }

    /// Passes on the answers whose ends are both modules of the next image.
    pub(super) fn add_answers(&mut self) {
        let waiting = std::mem::take(&mut self.edges.waiting);
        self.edges.waiting = self.session.add_answers(waiting).into_iter().collect();
    }
}
