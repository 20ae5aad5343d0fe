//! One thread's run of one program: what may be served to Node, and what is worth keeping.
//!
//! A module takes one of two paths. If the image has it as the checkout has it, it is *served*:
//! text and bytecode come from the mapping. Otherwise Node, or another tool's hook, produces a
//! text, which *arrives* here and is matched with bytecode by its content.

mod arrive;
mod edges;
mod entries;
mod keep;
mod training;
mod verify;

use std::{ops::Range, path::PathBuf, sync::Arc};

use camino::Utf8Path;
use preheat_client::{
    Image, ModuleId, Place, Reason, Session, Syntax,
    resolve::{Format, Resolver},
};

pub use self::arrive::Arrived;
use self::{
    edges::Edges, entries::Entries, keep::Unit, keep::Unlearned, training::Training,
    verify::Verification,
};
use crate::{
    Text, Thread,
    engine::{V8Flags, linker},
    process::{report_uncached, write_report},
    sections::{self, Placed},
};

/// Names one compilation, so that its bytecode can be handed in later.
#[derive(Clone, Copy)]
pub struct Ticket(pub u32);

/// A CommonJS module from the image.
pub struct Served<'a> {
    /// For [`Program::count`] and [`Program::keep`].
    pub ticket: Ticket,
    /// What its name and package say that it is.
    pub format: Format,
    /// Its text, in the mapping.
    pub text: Text<'a>,
    /// Where its bytecode lies in [`Program::bytecode`].
    pub bytecode: Range<usize>,
}

/// The state behind one thread's loader. No fault of the cache ever comes out of it.
pub struct Program {
    thread: Thread,
    session: Session,
    image: Option<Arc<Image>>,
    engine_folder: PathBuf,
    /// V8's flags as they are now.
    v8_flags: V8Flags,
    /// Whether Node is still loading the entry's static imports, so that no program code has run.
    is_linking_entry: bool,
    units: Vec<Unit>,
    unlearned: Unlearned,
    edges: Edges,
    entries: Entries,
    training: Training,
    verification: Verification,
    has_reported: bool,
}

impl Program {
    /// Maps or fetches the image of the program at `entry`. `None` if the store cannot be used,
    /// which is then in the report.
    pub fn begin(thread: Thread, entry: &Utf8Path) -> Option<Self> {
        let (engine, resolver) =
            (linker(thread.engine, thread.setup.clone()), Resolver::new(thread.conditions.clone()));
        let session = Session::begin(thread.config.clone(), engine, resolver, entry.as_ref());
        let mut session =
            session.map_err(|e| report_uncached(thread.config, Reason::SteppedAside, e)).ok()?;
        let Some(engine_folder) = session.engine_folder() else {
            write_report(thread.config, &session.finish());
            return None;
        };
        if thread.release.remembers_missing_packages() {
            session.remember_missing_packages();
        }
        Some(Self {
            image: session.image().cloned(),
            v8_flags: thread.v8_flags,
            training: Training::new(&engine_folder),
            thread,
            session,
            engine_folder,
            is_linking_entry: true,
            units: Vec::new(),
            unlearned: Unlearned::default(),
            edges: Edges::default(),
            entries: Entries::default(),
            verification: Verification::default(),
            has_reported: false,
        })
    }

    /// The mapping that served texts and bytecode lie in.
    pub fn image(&self) -> Option<&Arc<Image>> {
        self.image.as_ref()
    }

    /// The bytecode of all the image's modules.
    pub fn bytecode(&self) -> Option<&[u8]> {
        Some(self.image.as_ref()?.engine_section(sections::ENTRIES))
    }

    /// Call this if program code may have run since the last call. Every call for CommonJS
    /// implies it, and after the first, every other call does too.
    pub fn yield_to_program(&mut self) {
        self.is_linking_entry = false;
        self.session.yield_to_program();
    }

    fn yield_unless_linking(&mut self) {
        if !self.is_linking_entry {
            self.session.yield_to_program();
        }
    }

    /// Takes V8's flags from a new probe, after the program may have changed them.
    pub fn set_v8_flags(&mut self, probe: &[u8]) {
        self.v8_flags = V8Flags::of(probe).unwrap_or(self.v8_flags);
    }

    fn has_first_flags(&self) -> bool {
        self.v8_flags == self.thread.v8_flags
    }

    /// Records the cause of a miss that the loader saw.
    pub fn miss(&mut self, reason: Reason, detail: &str) {
        self.session.report().miss(reason, detail);
    }

    /// The image's module at `path`, if Node would load just that, with this syntax, right now.
    fn servable(&mut self, path: &Utf8Path, syntax: Syntax) -> Option<ModuleId> {
        let Place::Listed(module) = self.session.place(path) else { return None };
        let image = self.image.as_ref()?;
        // Releases of Node differ on files with any other name.
        let is_plain = matches!(path.extension(), Some("js" | "cjs" | "mjs"));
        let fits =
            image.graph().syntax(module) == syntax && Placed::new(image, module).code().fits(path);
        (is_plain && fits && self.has_first_flags() && self.session.admit(module)).then_some(module)
    }

    /// The CommonJS module at `path`, if the image has it.
    pub fn serve(&mut self, path: &Utf8Path) -> Option<Served<'_>> {
        self.yield_to_program();
        let module = self.servable(path, Syntax::CommonJs)?;
        let ticket = self.add(self.unit_in_image(module)?);
        let image = self.image.as_ref()?;
        let (placed, format) = (Placed::new(image, module), image.graph().format(module));
        Some(Served { ticket, format, text: placed.text(), bytecode: placed.bytecode_range() })
    }

    /// Waits until all that was learned is saved.
    pub fn flush(&mut self) {
        self.session.wait_until_saved();
        if std::mem::take(&mut self.session.report().is_unpublished) {
            let entry = self.session.path(&self.session.entry());
            let handed_over = self.thread.hand_over(entry.into());
            handed_over.unwrap_or_else(|error| self.session.report().miss(Reason::NotSaved, error));
        }
    }

    /// Flushes, and reports what was loaded since the last report.
    pub fn finish(&mut self) {
        let verified = self.finish_verifying();
        self.flush();
        let mut report = self.session.finish();
        report.engine.extend(self.thread.config.verify.then_some(("verified", verified)));
        report.engine.insert("retrained", self.training.take_count());
        if !std::mem::replace(&mut self.has_reported, true) || report.modules > 0 {
            write_report(self.thread.config, &report);
        }
    }
}

/// A worker that is terminated runs no exit handlers, but Node still drops this.
impl Drop for Program {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            self.settle();
            self.finish();
        }
    }
}
