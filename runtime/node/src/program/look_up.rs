//! Finds bytecode for a text that Node is about to compile.

use std::sync::Arc;

use camino::Utf8Path;
use preheat_client::{Found, Place, Reason, Source, Syntax, resolve::Format, scan};
use preheat_proto::{Digest, SourceKey, SourceKind, Verified};

use super::{
    Program, UnitId,
    unit::{Home, Reading, Unit},
};
use crate::{
    code::{BOM, Code},
    sections::Placed,
};

/// The kind of a payload that is found by the text that Node compiles, and not by a file.
const TEXT: SourceKind = SourceKind(16);

impl Program {
    /// Looks for the bytecode of a text. `None` if none can be right for it, or may be saved.
    /// `is_module` asks Node whether the text alone makes it an ES module.
    pub fn look_up(
        &mut self,
        path: &Utf8Path,
        text: &str,
        syntax: Syntax,
        is_module: impl FnOnce() -> bool,
    ) -> Option<UnitId> {
        self.yield_before(syntax);
        if self.session.excludes(path) {
            self.count_uncached();
            self.miss(Reason::Excluded, path.as_str());
            return None;
        }
        // V8 warns of invalid asm.js only as it compiles it, and keeps no bytecode of valid.
        if scan::may_have_asm(text) {
            self.skip(path);
            self.miss(Reason::Rejected, &format!("{path} may hold asm.js"));
            return None;
        }
        let place = self.session.place(path);
        let of_file = match self.session.find(&place) {
            Ok(Found::InImage(_)) => self.match_image(&place, path, (text, syntax), is_module),
            Ok(Found::Source(source)) => {
                self.match_file(place.clone(), source, (text, syntax), is_module)
            }
            Err(_) => None,
        };
        let id = of_file.unwrap_or_else(|| self.match_text(place, path, text, syntax));
        self.unit_mut(id).length = text.len();
        self.has_unsaved |= !self.unit(id).is_trained;
        self.training.begin_compiling();
        Some(id)
    }

    /// Counts a file that Node compiles from its text, with no cache at all.
    pub fn skip(&mut self, path: &Utf8Path) {
        self.yield_unless_linking();
        self.count_uncached();
        self.has_unsaved |= !self.add_without_bytecode(path);
    }

    /// Whether a module's own payload is the one for this compilation, or may become it.
    fn is_own(&self, code: &Code, made_as: Syntax, path: &Utf8Path, syntax: Syntax) -> bool {
        self.has_first_flags()
            && (code.bytecode.is_empty() || (made_as == syntax && code.fits(path)))
    }

    /// `None` unless `text` is what Node itself would make of `file`.
    fn reading(
        &self,
        (path, file, format): (&Utf8Path, &[u8], Format),
        has_bom: bool,
        code: &Code,
        text: &str,
    ) -> Option<Reading> {
        if format.is_typescript() {
            let stripping =
                self.stripping((path, str::from_utf8(file).ok()?), code, text)?.encode();
            return Some(Reading { has_bom: false, stripping });
        }
        let text = if has_bom { text.strip_prefix(BOM)? } else { text };
        (text.as_bytes() == file).then(|| Reading { has_bom, ..Reading::default() })
    }

    fn match_image(
        &mut self,
        place: &Place,
        path: &Utf8Path,
        (text, syntax): (&str, Syntax),
        is_module: impl FnOnce() -> bool,
    ) -> Option<UnitId> {
        let (&Place::Listed(module), image) = (place, self.image.clone()?) else { return None };
        let (graph, code) = (image.graph(), Placed::new(&image, module).code());
        self.session.use_module(module);
        let file = (path, image.text(module), graph.format(module));
        let reading = self.reading(file, code.has_bom, &code, text)?;
        let is_own = graph.syntax(module) == syntax && self.is_own(&code, syntax, path, syntax);
        if !is_own || is_forced(graph.format(module), syntax, &code, is_module) {
            return None;
        }
        let id = self.add_unit_in_image(module)?;
        self.unit_mut(id).home = Home::File(reading);
        Some(id)
    }

    /// The file joins the next image even if a hook has changed its text, for the sake of its edges.
    fn match_file(
        &mut self,
        place: Place,
        source: Source,
        (text, syntax): (&str, Syntax),
        is_module: impl FnOnce() -> bool,
    ) -> Option<UnitId> {
        let (key, path) = (source.key()?, source.path().to_owned());
        let has_bom = source.has_bom && syntax == Syntax::CommonJs;
        let payload = self.sound_payload(&source);
        let found = payload.as_ref().and_then(|payload| Code::of(payload, self.thread.engine, key));
        let (code, made_as) = found.unwrap_or((Code::default(), syntax));
        let reading =
            self.reading((&path, source.text.as_bytes(), source.format), has_bom, &code, text);
        let is_own = syntax_of(&source).is_none_or(|told| told == syntax)
            && self.is_own(&code, made_as, &path, syntax);
        let format = source.format;
        self.new_files.insert(place.clone(), (source, payload.clone()));

        let reading = reading.filter(|_| is_own && !is_forced(format, syntax, &code, is_module))?;
        let home = Home::File(reading);
        Some(self.add(Unit::new((place, syntax), key, home, self.v8_flags, code.bytecode.to_vec())))
    }

    /// For a text that a hook changed, or that is compiled under other flags or at another path.
    fn match_text(&mut self, place: Place, path: &Utf8Path, text: &str, syntax: Syntax) -> UnitId {
        let bound_to = if self.thread.release.has_old_v8 { path.as_str() } else { "" };
        let parts = [&[syntax as u8][..], &self.v8_flags.0, bound_to.as_bytes(), text.as_bytes()];
        let key = SourceKey { kind: TEXT, hash: Digest::of_parts("preheat node text", &parts) };
        let payload = self.session.local_payload(key);
        let code = payload.as_ref().and_then(|payload| Code::of(payload, self.thread.engine, key));
        let bytecode = code.map(|(code, _)| code.bytecode.to_vec()).unwrap_or_default();
        self.add(Unit::new((place, syntax), key, Home::Store, self.v8_flags, bytecode))
    }

    /// Adds a file that Node compiles unaided to the graph. Says whether the image had it already.
    pub(super) fn add_without_bytecode(&mut self, path: &Utf8Path) -> bool {
        let place = self.session.place(path);
        match self.session.find(&place) {
            Ok(Found::InImage(module)) => return self.session.use_module(module),
            Ok(Found::Source(source)) if source.key().is_some() => {
                let payload = self.sound_payload(&source);
                self.new_files.insert(place, (source, payload));
            }
            _ => {}
        }
        false
    }

    fn sound_payload(&mut self, source: &Source) -> Option<Arc<Verified>> {
        let payload = self.session.payload(source)?;
        if Code::of(&payload, self.thread.engine, source.key()?).is_none() {
            let detail = format!("{}: its payload is not one for this source", source.path());
            self.miss(Reason::DamagedPayload, &detail);
            return None;
        }
        Some(payload)
    }
}

/// Whether only a hook or an option makes this file an ES module. If that became the file's own
/// syntax, later starts without them would run it as one too.
fn is_forced(
    format: Format,
    syntax: Syntax,
    code: &Code,
    is_module: impl FnOnce() -> bool,
) -> bool {
    let is_open = format.untyped() == Format::Ambiguous && code.bytecode.is_empty();
    is_open && syntax == Syntax::Module && !is_module()
}

/// The syntax that a file's name and package demand, if any.
pub(super) fn syntax_of(source: &Source) -> Option<Syntax> {
    match source.format.untyped() {
        Format::Module => Some(Syntax::Module),
        Format::CommonJs => Some(Syntax::CommonJs),
        Format::Json => Some(Syntax::Json),
        _ => None,
    }
}
