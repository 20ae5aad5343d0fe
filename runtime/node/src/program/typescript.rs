//! Answers in place of Node's stripper of TypeScript, which takes longer to load than most programs.

use std::time::Duration;

use camino::Utf8Path;
use preheat_client::{Found, Syntax};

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
    /// The source that it saw last, and what it did. Node compiles that next.
    latest: Option<(String, Stripping)>,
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
        let stripping = match self.session.find(&place).ok()? {
            Found::InImage(module) => {
                let image =
                    self.image.as_ref().filter(|it| it.text(module) == source.as_bytes())?;
                Stripping::decode(Placed::new(image, module).code().stripping)
            }
            Found::Source(file) => {
                let payload = self.session.payload(&file).filter(|_| *file.text == *source)?;
                Stripping::decode(Code::of(&payload, self.thread.engine, file.key()?)?.0.stripping)
            }
        };
        stripping?.apply(source)
    }

    /// Notes what the stripper itself has made of `source`.
    pub fn note_stripped(&mut self, source: &str, stripped: &str) {
        let source = without_bom(source);
        self.stripper.has_run = true;
        self.stripper.latest = Stripping::between(source, stripped).map(|it| (source.into(), it));
    }

    /// How `text` comes from the TypeScript `file`, if by stripping alone, and as `code` was made.
    pub(super) fn stripping(&self, file: &str, code: &Code, text: &str) -> Option<Stripping> {
        let Some(known) = Stripping::decode(code.stripping) else {
            let (_, latest) = self.stripper.latest.as_ref().filter(|(source, _)| source == file)?;
            return latest.clone().leading_to(file, text);
        };
        let ending = known.ending.clone();
        known.leading_to(file, text).filter(|it| it.ending == ending)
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
