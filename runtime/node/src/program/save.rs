//! Decides whether there is anything to save, and turns the bytecode that V8 made into payloads.
//!
//! When to save is up to `loader/run.cjs`, since only the JavaScript can wait on Node's timers.

use std::{io::ErrorKind, sync::Arc, time::Instant};

use camino::Utf8Path;
use preheat_client::{Place, Reason, Source, Syntax, scan};
use preheat_proto::{SourceKey, Verified};
use rustc_hash::FxHashMap;

use super::{
    Program, UnitId,
    look_up::syntax_of,
    unit::{Home, IN_USE},
};
use crate::{
    code::{Code, interface, scan_interface},
    engine::V8Flags,
    stripping::Stripping,
};

/// Files that the image lacks, each with its payload so far. They join the next image only at
/// a save, by when a temporary file is gone.
pub(super) type NewFiles = FxHashMap<Place, (Source, Option<Arc<Verified>>)>;

/// Whether a later start may load a module at this path, which a temporary file rules out. Yarn has
/// paths that lead into archives, and others that only stand for real ones.
fn is_lasting(path: &Utf8Path) -> bool {
    path.metadata().err().is_none_or(|error| error.kind() == ErrorKind::NotADirectory)
        || path.as_str().contains("/__virtual__/")
}

impl Program {
    /// Whether anything has loaded since the last save that the image lacks.
    pub fn has_unsaved(&self) -> bool {
        self.has_unsaved && !self.thread.settings.config.read_only
    }

    /// Whether there is anything to save. If so, the loader serializes the units that it holds,
    /// has Node write its own cache, and calls [`Program::save`].
    pub fn should_save(&mut self, is_ending: bool) -> bool {
        if self.thread.settings.config.read_only || !(self.has_unsaved || is_ending) {
            return false;
        }
        if self.session.has_late_image() {
            return false;
        }
        let is_richer = self.training.is_richer_run() || (is_ending && self.has_trainer());
        self.units.iter_mut().flatten().for_each(|unit| unit.is_trained &= !is_richer);
        self.yield_to_program();
        self.serializing_since = (self.has_unsaved || is_richer).then(Instant::now);
        self.serializing_since.inspect(|_| self.prepare_to_save()).is_some()
    }

    /// Settles which files are saved, so that another thread can work while the loader serializes.
    fn prepare_to_save(&mut self) {
        self.take_turn();
        self.add_answers(true);
        for (_, (source, _)) in self.new_files.extract_if(|_, (source, _)| !source.is_current()) {
            let detail = format_args!("{} changed or went away", source.path());
            self.session.report().miss(Reason::Changed, detail);
        }
    }

    /// Whether a unit that has just been compiled has to be serialized before it runs.
    pub fn wants_bytecode_at_once(&self, id: UnitId) -> bool {
        !self.unit(id).has_bytecode()
            && !self.thread.settings.config.read_only
            && (self.is_pooled || !self.has_first_flags() || self.training.changes_v8_flags())
    }

    /// Whether a unit that has run is worth serializing, and there is time for that. It is only once.
    pub fn wants_bytecode(&mut self, id: UnitId) -> bool {
        !std::mem::replace(&mut self.unit_mut(id).is_trained, true) && self.has_time()
    }

    /// Whether there is time left for making bytecode.
    pub fn has_time(&self) -> bool {
        self.deadline.is_none_or(|deadline| Instant::now() < deadline)
    }

    /// Takes a unit's bytecode, if it betters what there is. `requests` are as V8 lists them.
    pub fn put_bytecode(&mut self, id: UnitId, bytecode: &[u8], requests: Vec<(String, bool)>) {
        let has_trainer = self.has_trainer();
        let unit = self.units[id.0 as usize].as_mut().expect(IN_USE);
        if V8Flags::of(bytecode) != Some(unit.flags) {
            if unit.size == 0 {
                self.training.note_changing_flags();
                self.miss(
                    Reason::Rejected,
                    "the program changed V8's flags after it had loaded modules",
                );
            }
            return;
        }
        if !(unit.gains_by(bytecode) || (has_trainer && bytecode.len() > unit.size)) {
            return;
        }
        // A pool may end this thread before its next save.
        let is_urgent = self.is_pooled && !unit.has_bytecode();
        self.training.count += u64::from(unit.size > 0);
        unit.size = bytecode.len();

        let path = self.session.path(&unit.place);
        let (has_bom, stripping) = match &unit.home {
            Home::File(reading) => (reading.has_bom, &reading.stripping[..]),
            Home::Store => (false, &[][..]),
        };
        let is_named = Stripping::decode(stripping).is_some_and(|it| !it.ending.is_empty());
        let bound_to = (self.thread.release.has_old_v8 || is_named).then_some(path.as_str());
        let interface = interface(unit.syntax, requests);
        let code = Code { has_bom, bound_to, stripping, bytecode };
        let payload = Arc::new(code.into_payload(self.thread.engine, unit.key, interface));
        let is_by_text = matches!(unit.home, Home::Store);
        let (key, place) = (unit.key, unit.place.clone());
        let payload = self.richest(key, payload);
        if is_urgent || (is_by_text && is_lasting(&path)) {
            self.session.save_payload(key, payload.clone());
        }
        match self.new_files.get_mut(&place) {
            _ if is_by_text => {}
            Some((source, kept)) if source.key() == Some(key) => {
                if self.serializing_since.is_some() {
                    self.session.save_ahead(key, payload.clone());
                }
                *kept = Some(payload);
            }
            _ => self.session.replace_payload(&place, key, payload),
        }
    }

    /// Forgets a compilation, and its file if that has gone, so that reloading costs no memory.
    pub fn release(&mut self, id: UnitId) {
        if (id.0 as usize) < self.module_count() {
            return;
        }
        let place = &self.units[id.0 as usize].as_ref().expect(IN_USE).place;
        if self.new_files.get(place).is_some_and(|(source, _)| !source.is_current()) {
            let path = self.session.path(place);
            self.new_files.remove(place);
            self.miss(Reason::Changed, &format!("{path} changed or went away"));
        }
        self.released.push(id);
    }

    /// Starts saving in the background.
    pub fn save(&mut self) {
        self.yield_to_program();
        self.has_unsaved = false;
        if self.serializing_since.is_none() {
            self.prepare_to_save();
        }
        self.units.iter_mut().flatten().for_each(|unit| unit.is_trained = true);
        self.remove_temporary_entries();
        for (place, (source, payload)) in std::mem::take(&mut self.new_files) {
            let Some(key) = source.key() else { continue };
            // Another process may have stored bytecode by now, which this must not replace.
            let payload = payload.or_else(|| self.session.local_payload(key));
            let payload = payload.unwrap_or_else(|| self.without_bytecode(&source, key).into());
            let payload = self.richest(key, payload);
            self.session.add_module(&place, source, payload.clone());
            if self.has_trainer() {
                // An image that another thread has linked of the same modules would otherwise stay.
                self.session.replace_payload(&place, key, payload);
            }
        }
        self.save_node_code();
        self.session.save();
        let spent = self.serializing_since.take().map(|since| since.elapsed());
        self.session.report().saved.spent += spent.unwrap_or_default();
        self.end_turn();
    }

    fn without_bytecode(&self, source: &Source, key: SourceKey) -> Verified {
        let guess = || {
            if scan::has_module_syntax(&source.text) { Syntax::Module } else { Syntax::CommonJs }
        };
        let syntax = syntax_of(source).unwrap_or_else(guess);
        let stripping = &self.noted_stripping(source);
        let has_bom = source.has_bom && syntax == Syntax::CommonJs && stripping.is_empty();
        let code = Code { has_bom, stripping, ..Code::default() };
        code.into_payload(self.thread.engine, key, scan_interface(syntax, &source.text))
    }
}
