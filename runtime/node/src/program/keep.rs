//! Turns the bytecode that V8 made into payloads, and modules into lessons.

use std::sync::Arc;

use preheat_client::{Interface, ModuleId, Place, Reason, Source, Syntax, scan};
use preheat_proto::{SourceKey, Verified};
use rustc_hash::FxHashMap;

use super::{Program, Ticket, arrive::syntax_of};
use crate::{
    code::{Code, interface},
    engine::V8Flags,
    sections::Placed,
};

/// Files that the image lacks, each with its payload so far. They are learned only when the
/// program has settled, by when a temporary file is gone.
pub(super) type Unlearned = FxHashMap<Place, (Source, Option<Arc<Verified>>)>;

/// Where a compilation's bytecode is kept.
pub(super) enum Home {
    /// In its file's payload. The image has the interface, unless it is given here.
    File { interface: Option<Box<Interface>>, has_bom: bool },
    /// In the local store alone.
    Loose,
}

/// One compilation.
pub(super) struct Unit {
    pub place: Place,
    key: SourceKey,
    home: Home,
    flags: V8Flags,
    /// The size of the best bytecode that V8 accepts, or 0.
    size: usize,
    pub is_in_place: bool,
}

impl Unit {
    pub fn new(place: Place, key: SourceKey, home: Home, flags: V8Flags, size: usize) -> Self {
        Self { place, key, home, flags, size, is_in_place: false }
    }

    /// Bytecode differs a little on every run, so only a clear gain is worth a new image.
    fn gains_by(&self, bytecode: &[u8]) -> bool {
        self.size == 0 || bytecode.len() > self.size + self.size / 10 + 256
    }
}

impl Program {
    pub(super) fn add(&mut self, unit: Unit) -> Ticket {
        self.units.push(unit);
        Ticket(self.units.len() as u32 - 1)
    }

    pub(super) fn unit_in_image(&self, module: ModuleId) -> Option<Unit> {
        let image = self.image.as_ref()?;
        let (key, code) = (image.graph().source_key(module)?, Placed::new(image, module).code());
        let home = Home::File { interface: None, has_bom: code.has_bom };
        let unit = Unit::new(Place::Listed(module), key, home, self.v8_flags, code.bytecode.len());
        Some(Unit { is_in_place: unit.size > 0, ..unit })
    }

    /// Counts a compilation, once it is known whether V8 used its bytecode.
    pub fn count(&mut self, ticket: Ticket, is_cached: bool) {
        self.training.end_compiling();
        let unit = &mut self.units[ticket.0 as usize];
        if is_cached {
            self.session.report().cached += 1;
            self.session.report().in_place += u64::from(unit.is_in_place);
            return;
        }
        self.session.report().compiled += 1;
        let path = self.session.path(&unit.place);
        if std::mem::take(&mut unit.size) > 0 {
            self.session
                .report()
                .miss(Reason::Rejected, format_args!("V8 refused the bytecode of {path}"));
        } else if matches!(unit.home, Home::Loose) {
            let why = "for this text, these V8 flags and, on Node 20, this path";
            self.session
                .report()
                .miss(Reason::NotInImage, format_args!("{path} has no bytecode {why}"));
        } else if matches!(unit.home, Home::File { interface: None, .. }) {
            self.session
                .report()
                .miss(Reason::NotInImage, format_args!("{path} has no bytecode yet"));
        }
    }

    /// Counts a module that Node compiles with no help.
    pub fn count_uncached(&mut self) {
        self.session.report().compiled += 1;
    }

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
        let bound_to = self.thread.release.binds_paths().then_some(path.as_str());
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

    /// Starts saving what has been learned. The loader has handed in its bytecode, and has had
    /// Node write its own.
    pub fn settle(&mut self) {
        self.yield_to_program();
        self.collect_entries();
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
