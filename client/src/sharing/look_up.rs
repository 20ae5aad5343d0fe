//! Finds the sources to look up together, so that one exchange covers many modules.

use camino::Utf8Path;
use rustc_hash::FxHashSet;

use crate::{
    facts::Source,
    format::Mode,
    program::{Finder, Place},
    scan::{self, MentionKind},
};

#[derive(Default)]
pub(super) struct ScanAhead {
    /// Modules that a lookup has covered.
    scanned: FxHashSet<Place>,
    has_scanned_image: bool,
}

impl ScanAhead {
    /// Whether no earlier scan has covered `source`. From now on one has.
    pub fn is_new(&mut self, source: &Source, finder: &Finder) -> bool {
        self.scanned.insert(finder.place(source.path(), ""))
    }

    /// Visits `source`, and every new one that it seems to lead to.
    pub fn from(&mut self, source: &Source, finder: &mut Finder, mut visit: impl FnMut(&Source)) {
        let (mut places, mut pending) = (Vec::new(), vec![source.clone()]);
        // The search stops at modules that the image has, so those behind them are added here.
        if !std::mem::replace(&mut self.has_scanned_image, true) {
            places = finder.outdated();
        }
        loop {
            for place in places.drain(..).filter(|place| self.scanned.insert(place.clone())) {
                pending.extend(finder.read(finder.path(&place)));
            }
            let Some(source) = pending.pop() else { return };
            if source.key().is_some() {
                visit(&source);
                places.extend(
                    leads_to(source.path(), &source.text, finder).into_iter().map(|it| it.0),
                );
            }
        }
    }
}

/// Where the specifiers that a text mentions lead, unless the image has that. A wrong guess costs
/// only time: the loader resolves everything itself.
pub(super) fn leads_to(
    path: &Utf8Path,
    text: &str,
    finder: &mut Finder,
) -> Vec<(Place, MentionKind)> {
    let places = scan::mentions(text).into_iter().filter_map(|mention| {
        let mode = if mention.kind == MentionKind::Require { Mode::Require } else { Mode::Import };
        let (place, _) = finder.resolve(path, &mention.specifier, mode).ok()?;
        finder.in_image(&place).is_none().then_some((place, mention.kind))
    });
    places.collect()
}
