//! Under `PREHEAT_VERIFY`, Node resolves everything itself, and the image's answers are only
//! compared with its own.

use camino::{Utf8Path, Utf8PathBuf};
use preheat_client::{EngineAnswer, ModuleId, Reason, resolve::Mode};
use rustc_hash::FxHashMap;

use super::Program;
use crate::process::complain;

type Request = (Utf8PathBuf, String, Mode);

#[derive(Default)]
pub(super) struct Verification {
    /// What the image says of requests that Node has yet to answer.
    expected: FxHashMap<Request, Utf8PathBuf>,
    agreed: u64,
}

impl Program {
    /// Gives the image's answer to replay, or holds it back to be verified.
    pub(super) fn unless_verifying(
        &mut self,
        (importer, specifier, mode): (ModuleId, &str, Mode),
        target: ModuleId,
    ) -> Option<ModuleId> {
        if !self.thread.settings.config.verify {
            return Some(target);
        }
        // Every answer is held back, and the session has counted this one.
        self.session.report().replayed = 0;
        let (request, target) =
            ((self.path(importer), specifier.to_owned(), mode), self.path(target));
        if let Some(unanswered) = self.verification.expected.insert(request.clone(), target) {
            self.disagree(&request, &unanswered, "no file");
        }
        None
    }

    /// Says whether the image had an answer to this request too.
    pub(super) fn verify(
        &mut self,
        EngineAnswer { importer, specifier, mode, target }: &EngineAnswer,
    ) -> bool {
        if self.verification.expected.is_empty() {
            return false;
        }
        let request = (importer.clone(), specifier.clone(), *mode);
        match self.verification.expected.remove(&request) {
            None => return false,
            Some(expected) if expected == *target => self.verification.agreed += 1,
            Some(expected) => self.disagree(&request, &expected, target.as_str()),
        }
        true
    }

    /// Node never answered what is left, so its resolver threw. Gives how many answers agreed.
    pub(super) fn finish_verifying(&mut self) -> u64 {
        let Verification { expected, agreed } = std::mem::take(&mut self.verification);
        expected.iter().for_each(|(request, target)| self.disagree(request, target, "no file"));
        agreed
    }

    fn disagree(&mut self, (importer, specifier, _): &Request, ours: &Utf8Path, nodes: &str) {
        let detail = format!("from {importer}, {specifier:?} leads to {nodes}, and not to {ours}");
        complain(format_args!("a replay would have been wrong: {detail}"));
        self.miss(Reason::WrongReplay, &detail);
    }
}
