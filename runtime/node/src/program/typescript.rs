//! Answers in place of Node's stripper of TypeScript, which takes longer to load than most programs.

use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use preheat_client::{Found, Source, Syntax};
use rustc_hash::FxHashMap;

use super::Program;
use crate::{
    code::{BOM, Code},
    sections::Placed,
    stripping::Stripping,
};

const LOADING_THE_STRIPPER: Duration = Duration::from_millis(40);
const STRIPPING_A_BYTE: Duration = Duration::from_nanos(200);

/// What Node's stripper has done in this thread, and what it was spared.
#[derive(Default)]
pub(super) struct Stripper {
    /// For each file, the source that it saw last and what it did.
    done: FxHashMap<Utf8PathBuf, (String, Stripping)>,
    has_run: bool,
    pub spared_bytes: usize,
}

impl Stripper {
    /// Since the last call.
    pub fn take_time_spared(&mut self) -> Duration {
        let bytes = std::mem::take(&mut self.spared_bytes);
        let has_spared_loading = bytes > 0 && !std::mem::replace(&mut self.has_run, true);
        STRIPPING_A_BYTE * bytes.try_into().unwrap_or(u32::MAX)
            + LOADING_THE_STRIPPER * has_spared_loading.into()
    }
}

/// The stripper drops it.
fn without_bom(source: &str) -> &str {
    source.strip_prefix(BOM).unwrap_or(source)
}

impl Program {
    /// Says that Node would strip types, so that the image may serve stripped modules.
    pub fn allow_stripping(&mut self) {
        self.thread.strips_types = true;
    }

    /// What the stripper makes of `source`, if that is the text of the file at `path` and the cache knows.
    pub fn stripped(&mut self, path: &Utf8Path, source: &str) -> Option<String> {
        self.yield_unless_linking();
        let (source, place) = (without_bom(source), self.session.place(path));
        let answer = |file: &str, code: Code| {
            let known = Stripping::decode(code.stripping)?;
            if file == source {
                return known.apply(source);
            }
            let is_second_pass =
                known.passes() == 2 && known.leading_to(file, source)?.passes() == 1;
            is_second_pass.then(|| source.into())
        };
        match self.session.find(&place).ok()? {
            Found::InImage(module) => {
                let image = self.image.as_ref()?;
                answer(str::from_utf8(image.text(module)).ok()?, Placed::new(image, module).code())
            }
            Found::Source(file) => {
                let payload = self.session.payload(&file)?;
                answer(&file.text, Code::of(&payload, self.thread.engine, file.key()?)?.0)
            }
        }
    }

    /// Notes what the stripper itself has made of `source`, which Node has for the file at `path`.
    pub fn note_stripped(&mut self, path: &Utf8Path, source: &str, stripped: &str) {
        let Stripper { done, has_run, .. } = &mut self.stripper;
        let source = without_bom(source);
        *has_run = true;
        let is_output = |(file, first): &(String, Stripping)| {
            first.clone().leading_to(file, source).is_some_and(|it| it.passes() == 1)
        };
        let first_pass = done.remove(path).filter(|first| source == stripped && is_output(first));
        let pass =
            first_pass.or_else(|| Some((source.into(), Stripping::between(source, stripped)?)));
        done.extend(pass.map(|pass| (path.into(), pass)));
    }

    /// How `text` comes from the TypeScript `file`, if by stripping alone, and as `code` was made.
    pub(super) fn stripping(
        &self,
        (path, file): (&Utf8Path, &str),
        code: &Code,
        text: &str,
    ) -> Option<Stripping> {
        let Some(known) = Stripping::decode(code.stripping) else {
            let (_, done) = self.stripper.done.get(path).filter(|(source, _)| source == file)?;
            return done.clone().leading_to(file, text);
        };
        let ending = known.ending.clone();
        known.leading_to(file, text).filter(|it| it.ending == ending || code.bytecode.is_empty())
    }

    /// What the stripper has done to this file, encoded. Empty if it has not seen it.
    pub(super) fn noted_stripping(&self, file: &Source) -> Vec<u8> {
        let done = self.stripper.done.get(file.path()).filter(|(source, _)| **source == *file.text);
        done.map(|(_, stripping)| stripping.encode()).unwrap_or_default()
    }

    /// Whether the stripped text of the file at `path` can be served without asking Node, which
    /// refuses files in packages, and may put a name into the text that only it knows.
    pub(super) fn may_serve_stripped(&self, path: &Utf8Path, code: &Code, syntax: Syntax) -> bool {
        self.thread.strips_types
            && syntax == Syntax::Module
            && code.bound_to.is_none()
            && !path.as_str().contains("node_modules")
    }
}
