//! One compilation: the bytecode that V8 is given for it, and how it is counted.

use std::mem::replace;

use preheat_client::{Interface, ModuleId, Place, Reason, Syntax};
use preheat_proto::SourceKey;

use super::{Program, Ticket};
use crate::{engine::V8Flags, sections::Placed};

/// Where a compilation's bytecode is kept.
pub(super) enum Home {
    /// In its file's payload. The image has the interface, unless it is given here.
    File { interface: Option<Box<Interface>>, has_bom: bool },
    /// In the local store alone.
    Loose,
}

/// What a compilation starts from.
enum Offer {
    InImage(ModuleId),
    /// Empty if there is nothing, and once V8 has had it.
    Copy(Vec<u8>),
}

/// One compilation.
pub(super) struct Unit {
    pub place: Place,
    syntax: Syntax,
    pub key: SourceKey,
    pub home: Home,
    pub flags: V8Flags,
    offer: Offer,
    /// The size of the best bytecode that V8 accepts, or 0.
    pub size: usize,
}

impl Unit {
    pub fn new(
        (place, syntax): (Place, Syntax),
        key: SourceKey,
        home: Home,
        flags: V8Flags,
        bytecode: Vec<u8>,
    ) -> Self {
        Self { place, syntax, key, home, flags, size: bytecode.len(), offer: Offer::Copy(bytecode) }
    }

    pub fn has_bytecode(&self) -> bool {
        self.size > 0
    }

    pub fn is_in_place(&self) -> bool {
        self.has_bytecode() && matches!(self.offer, Offer::InImage(_))
    }

    /// Bytecode differs a little on every run, so only a clear gain is worth a new image.
    pub fn gains_by(&self, bytecode: &[u8]) -> bool {
        self.size == 0 || bytecode.len() > self.size + self.size / 10 + 256
    }
}

impl Program {
    pub(super) fn add(&mut self, unit: Unit) -> Ticket {
        if let Some(ticket) = self.released.pop() {
            self.units[ticket.0 as usize] = unit;
            return ticket;
        }
        self.units.push(unit);
        Ticket(self.units.len() as u32 - 1)
    }

    pub(super) fn unit_in_image(&self, module: ModuleId) -> Option<Unit> {
        let image = self.image.as_ref()?;
        let (key, code) = (image.graph().source_key(module)?, Placed::new(image, module).code());
        let home = Home::File { interface: None, has_bom: code.has_bom };
        let module_and_syntax = (Place::Listed(module), image.graph().syntax(module));
        let unit = Unit::new(module_and_syntax, key, home, self.v8_flags, Vec::new());
        Some(Unit { offer: Offer::InImage(module), size: code.bytecode.len(), ..unit })
    }

    /// What a compilation's text is, and the bytecode to give V8 for it, which may be empty.
    pub fn bytecode(&self, ticket: Ticket) -> (Syntax, &[u8]) {
        let unit = &self.units[ticket.0 as usize];
        let bytecode = match (&unit.offer, &self.image) {
            (Offer::InImage(module), Some(image)) => Placed::new(image, *module).code().bytecode,
            (Offer::Copy(bytecode), _) => bytecode,
            (Offer::InImage(_), None) => &[],
        };
        (unit.syntax, bytecode)
    }

    /// Forgets the bytecode of a compilation, which V8 has refused.
    pub fn reject(&mut self, ticket: Ticket) {
        let unit = &mut self.units[ticket.0 as usize];
        (unit.size, unit.offer) = (0, Offer::Copy(Vec::new()));
        let path = self.session.path(&unit.place);
        self.miss(Reason::Rejected, &format!("V8 refused the bytecode of {path}"));
    }

    /// Counts a compilation that V8 has finished.
    pub fn count(&mut self, ticket: Ticket) {
        self.training.end_compiling();
        let unit = &mut self.units[ticket.0 as usize];
        let report = self.session.report();
        report.cached += u64::from(unit.has_bytecode());
        report.in_place += u64::from(unit.is_in_place());
        report.compiled += u64::from(!unit.has_bytecode());
        let was_in_image =
            matches!(replace(&mut unit.offer, Offer::Copy(Vec::new())), Offer::InImage(_));
        let lacking = match unit.home {
            _ if unit.has_bytecode() => return,
            Home::Loose => "for this text, these V8 flags and, on Node 20, this path",
            Home::File { .. } if was_in_image => "yet",
            Home::File { .. } => return,
        };
        let path = self.session.path(&unit.place);
        self.miss(Reason::NotInImage, &format!("{path} has no bytecode {lacking}"));
    }

    /// Counts a module that Node compiles with no help.
    pub fn count_uncached(&mut self) {
        self.session.report().compiled += 1;
    }
}
