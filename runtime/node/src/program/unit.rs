//! One compilation: the bytecode that V8 is given for it, and how it is counted.

use std::mem::replace;

use preheat_client::{ModuleId, Place, Reason, Syntax};
use preheat_proto::SourceKey;

use super::{Program, UnitId};
use crate::{engine::V8Flags, sections::Placed};

pub(super) const IN_USE: &str = "the loader names only units that it was given";

/// How the text that V8 is given comes from its file.
#[derive(Default)]
pub(super) struct Reading {
    pub has_bom: bool,
    /// An encoded `Stripping`, or nothing.
    pub stripping: Vec<u8>,
}

/// Where a compilation's bytecode is kept.
pub(super) enum Home {
    /// In its file's payload.
    File(Reading),
    /// In the local store alone, under the hash of the text.
    Store,
}

/// What a compilation starts from.
enum Bytecode {
    InImage(ModuleId),
    /// Empty if there is nothing, and once V8 has had it.
    Copy(Vec<u8>),
}

/// One compilation.
pub(super) struct Unit {
    pub place: Place,
    pub syntax: Syntax,
    pub key: SourceKey,
    pub home: Home,
    pub flags: V8Flags,
    bytecode: Bytecode,
    /// The length of its text.
    pub length: usize,
    /// The size of the best bytecode that V8 accepts, or 0.
    pub size: usize,
    /// Whether that bytecode has been through a run of this program, and so holds what it calls.
    pub is_trained: bool,
}

impl Unit {
    pub fn new(
        (place, syntax): (Place, Syntax),
        key: SourceKey,
        home: Home,
        flags: V8Flags,
        bytecode: Vec<u8>,
    ) -> Self {
        let (size, bytecode) = (bytecode.len(), Bytecode::Copy(bytecode));
        Self { place, syntax, key, home, flags, bytecode, length: 0, size, is_trained: false }
    }

    pub fn has_bytecode(&self) -> bool {
        self.size > 0
    }

    fn is_in_place(&self) -> bool {
        self.has_bytecode() && matches!(self.bytecode, Bytecode::InImage(_))
    }

    /// Bytecode differs a little on every run, so only a clear gain is worth a new image.
    pub fn gains_by(&self, bytecode: &[u8]) -> bool {
        self.size == 0 || bytecode.len() > self.size + self.size / 10 + 256
    }
}

impl Program {
    pub(super) fn add(&mut self, unit: Unit) -> UnitId {
        if let Some(id) = self.released.pop() {
            self.units[id.0 as usize] = Some(unit);
            return id;
        }
        self.units.push(Some(unit));
        UnitId(self.units.len() as u32 - 1)
    }

    pub(super) fn unit(&self, id: UnitId) -> &Unit {
        self.units[id.0 as usize].as_ref().expect(IN_USE)
    }

    pub(super) fn unit_mut(&mut self, id: UnitId) -> &mut Unit {
        self.units[id.0 as usize].as_mut().expect(IN_USE)
    }

    pub(super) fn add_unit_in_image(&mut self, module: ModuleId) -> Option<UnitId> {
        let image = self.image.as_ref()?;
        let (key, code) = (image.graph().source_key(module)?, Placed::new(image, module).code());
        let home = Home::File(Reading { has_bom: code.has_bom, stripping: code.stripping.into() });
        let module_and_syntax = (Place::Listed(module), image.graph().syntax(module));
        let unit = Unit::new(module_and_syntax, key, home, self.v8_flags, Vec::new());
        let (length, size) = (image.text(module).len(), code.bytecode.len());
        let bytecode = Bytecode::InImage(module);
        let unit = Unit { bytecode, length, size, is_trained: size > 0, ..unit };
        self.units[module.index()] = Some(unit);
        Some(UnitId(module.index() as u32))
    }

    /// What a compilation's text is, and the bytecode to give V8 for it, which may be empty.
    pub fn bytecode(&self, id: UnitId) -> (Syntax, &[u8]) {
        let unit = self.unit(id);
        let bytecode = match (&unit.bytecode, &self.image) {
            (Bytecode::InImage(module), Some(image)) => Placed::new(image, *module).code().bytecode,
            (Bytecode::Copy(bytecode), _) => bytecode,
            (Bytecode::InImage(_), None) => &[],
        };
        (unit.syntax, bytecode)
    }

    /// Forgets the bytecode of a compilation, which V8 has refused.
    pub fn reject(&mut self, id: UnitId) {
        let unit = self.units[id.0 as usize].as_mut().expect(IN_USE);
        (unit.size, unit.bytecode, unit.is_trained) = (0, Bytecode::Copy(Vec::new()), false);
        self.has_unsaved = true;
        let path = self.session.path(&unit.place);
        self.miss(Reason::Rejected, &format!("V8 refused the bytecode of {path}"));
    }

    /// Counts a compilation that V8 has finished.
    pub fn count(&mut self, id: UnitId) {
        self.training.end_compiling();
        let unit = self.units[id.0 as usize].as_mut().expect(IN_USE);
        if unit.has_bytecode() {
            self.session.count_cached(unit.length);
            if matches!(&unit.home, Home::File(reading) if !reading.stripping.is_empty()) {
                self.stripper.spared_bytes += unit.length;
            }
        }
        let report = self.session.report();
        report.in_place += u64::from(unit.is_in_place());
        report.compiled += u64::from(!unit.has_bytecode());
        let was_in_image =
            matches!(replace(&mut unit.bytecode, Bytecode::Copy(Vec::new())), Bytecode::InImage(_));
        let lacking = match unit.home {
            _ if unit.has_bytecode() => return,
            Home::Store => "for this text, these V8 flags or this path",
            Home::File(_) if was_in_image => "yet",
            Home::File(_) => return,
        };
        let path = self.session.path(&unit.place);
        self.miss(Reason::NotInImage, &format!("{path} has no bytecode {lacking}"));
    }

    /// Counts a module that Node compiles with no help.
    pub fn count_uncached(&mut self) {
        self.session.report().compiled += 1;
    }

    /// Counts a file that the program has compiled itself.
    pub fn count_through_vm(&mut self, name: &str) {
        self.count_uncached();
        self.through_vm += 1;
        self.miss(Reason::CompiledByProgram, name);
    }
}
