//! Turns the bytecode that V8 made into payloads, and modules into lessons.

use std::sync::Arc;

use preheat_client::{Interface, Place, Reason, Source, Syntax, scan};
use preheat_proto::{SourceKey, Verified};
use rustc_hash::FxHashMap;

use super::{Program, Ticket, arrive::syntax_of, unit::Home};
use crate::{
    code::{Code, interface},
    engine::V8Flags,
};

/// Files that the image lacks, each with its payload so far. They are learned only when the
/// program has settled, by when a temporary file is gone.
pub(super) type Unlearned = FxHashMap<Place, (Source, Option<Arc<Verified>>)>;

impl Program {
    /// Takes a compilation's bytecode, if it betters what there is. With `at_once`, it is stored
    /// without waiting for the program to settle.
    pub fn keep(&mut self, ticket: Ticket, bytecode: &[u8], at_once: bool) {
        let unit = &mut self.units[ticket.0 as usize];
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
        if !unit.gains_by(bytecode) {
            return;
        }
        self.training.count += u64::from(unit.size > 0);
        unit.size = bytecode.len();

        let path = self.session.path(&unit.place);
        let bound_to = self.thread.release.has_old_v8.then_some(path.as_str());
        let (interface, has_bom) = match (&unit.home, &unit.place, &self.image) {
            (Home::File { interface: Some(interface), has_bom }, ..) => {
                ((**interface).clone(), *has_bom)
            }
            (Home::File { has_bom, .. }, Place::Listed(module), Some(image)) => {
                (image.graph().interface(*module), *has_bom)
            }
            _ => (Interface::default(), false),
        };
        let code = Code { has_bom, bound_to, bytecode };
        let payload = Arc::new(code.into_payload(self.thread.engine, unit.key, interface));
        let is_loose = matches!(unit.home, Home::Loose);
        if at_once || (is_loose && path.exists()) {
            self.session.store(unit.key, payload.clone());
        }
        match self.unlearned.get_mut(&unit.place) {
            _ if is_loose => {}
            Some((source, kept)) if source.key() == Some(unit.key) => *kept = Some(payload),
            _ => self.session.improve(&unit.place, unit.key, payload),
        }
    }

    /// Forgets a compilation, and its file if that has gone, so that reloading costs no memory.
    pub fn release(&mut self, ticket: Ticket) {
        let place = &self.units[ticket.0 as usize].place;
        if self.unlearned.get(place).is_some_and(|(source, _)| !source.is_current()) {
            let path = self.session.path(place);
            self.unlearned.remove(place);
            self.miss(Reason::Changed, &format!("{path} changed or went away"));
        }
        self.released.push(ticket);
    }

    /// Starts saving what has been learned. The loader has handed in its bytecode, and has had
    /// Node write its own.
    pub fn settle(&mut self) {
        self.yield_to_program();
        self.remove_fleeting_entries();
        for (place, (source, payload)) in std::mem::take(&mut self.unlearned) {
            let Some(key) = source.key().filter(|_| source.is_current()) else {
                self.miss(Reason::Changed, &format!("{} changed or went away", source.path()));
                continue;
            };
            // Another process may have stored bytecode by now, which this must not replace.
            let payload = payload.or_else(|| self.session.stored(key));
            let payload = payload.unwrap_or_else(|| self.without_bytecode(&source, key).into());
            self.session.learn(&place, source, Some(payload));
        }
        self.learn_edges();
        self.session.save_now();
    }

    fn without_bytecode(&self, source: &Source, key: SourceKey) -> Verified {
        let guess = || {
            if scan::has_module_syntax(&source.text) { Syntax::Module } else { Syntax::CommonJs }
        };
        let syntax = syntax_of(source).unwrap_or_else(guess);
        let code =
            Code { has_bom: source.has_bom && syntax == Syntax::CommonJs, ..Code::default() };
        code.into_payload(self.thread.engine, key, interface(syntax, &source.text))
    }
}
