//! What a runtime does with its program's entry: load it, start it, or compile all that it reaches.

use preheat_client::scan::{self, MentionKind};
use preheat_client::{Syntax, resolve::Mode};
use rquickjs::{Promise, Result};

use super::commonjs::{self, Parent};
use super::{host_module::is_host, records::RecordId, registry::Registry};

impl<'js> Registry<'js> {
    /// Loads and links the entry, and runs nothing.
    pub fn load_entry(&self) -> Result<RecordId> {
        self.with(|loader| {
            let entry = loader.instance(loader.entry())?;
            if loader.records[entry].syntax == Syntax::Module {
                loader.link(entry)?;
                // An ES module's graph is mostly loaded by now, so saving can overlap the run.
                loader.cache.session.save();
            }
            Ok(entry)
        })
    }

    /// Starts the entry. An ES module gives the promise of its evaluation.
    pub fn start(&self, entry: RecordId) -> Result<Option<Promise<'js>>> {
        let (syntax, module) =
            self.with(|loader| Ok((loader.records[entry].syntax, loader.records[entry].module)))?;
        match syntax {
            Syntax::Module => module.evaluate(self.ctx()).map(Some),
            _ => commonjs::run(self, entry, Parent::Nobody).map(|_| None),
        }
    }

    /// Loads what every `import()` and `require()` of a literal specifier asks for. A failure is left
    /// for the run to report, because the program may never reach it, or may expect it.
    pub fn preload(&self) -> Result<()> {
        self.with(|loader| {
            let mut next = 0;
            while next < loader.records.all.len() {
                let id = RecordId(next as u32);
                next += 1;
                if loader.records[id].syntax == Syntax::Json || is_host(&loader.records[id].place) {
                    continue;
                }
                for mention in scan::mentions(&loader.text(id)) {
                    let mode = match mention.kind {
                        MentionKind::Require if loader.records[id].syntax == Syntax::Module => {
                            continue;
                        }
                        MentionKind::Require => Mode::Require,
                        MentionKind::Import | MentionKind::DynamicImport => Mode::Import,
                    };
                    let place =
                        loader.locate(&loader.records[id].place.clone(), &mention.specifier, mode);
                    if place.is_ok_and(|place| loader.instance(place).is_err()) {
                        loader.ctx.catch();
                    }
                }
            }
            Ok(())
        })
    }
}
