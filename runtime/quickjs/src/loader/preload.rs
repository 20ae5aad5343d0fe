//! Loads what a program may ask for later, without running it.

use preheat_client::{
    Syntax,
    resolve::Mode,
    scan::{self, MentionKind},
};
use rquickjs::Ctx;

use super::{Loading, RecordId, host_module::is_host};

impl<'js> Loading<'_, 'js> {
    /// Follows every `import()` and `require()` of a literal specifier. One that fails is left for
    /// the run to report, because the program may never reach it, or may expect it to fail.
    pub fn preload(&mut self, ctx: &Ctx<'js>) {
        let mut next = 0;
        while next < self.records.all.len() {
            let id = RecordId(next as u32);
            next += 1;
            if self.records[id].syntax == Syntax::Json || is_host(&self.records[id].place) {
                continue;
            }
            for mention in scan::mentions(&self.text(id)) {
                let mode = match mention.kind {
                    MentionKind::Require if self.records[id].syntax == Syntax::Module => continue,
                    MentionKind::Require => Mode::Require,
                    MentionKind::Import | MentionKind::DynamicImport => Mode::Import,
                };
                let place = self.locate(&self.records[id].place.clone(), &mention.specifier, mode);
                if place.is_ok_and(|place| self.instance(ctx, place).is_err()) {
                    ctx.catch();
                }
            }
        }
    }
}
