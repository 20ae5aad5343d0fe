//! Step three of a start: get the payloads of sources that the server has seen in any program.

use std::sync::Arc;

use preheat_proto::{SourceKey, Verified};
use rustc_hash::FxHashMap;

use super::{Scope, Server, Verdict};
use crate::{
    Report, Source,
    resolve::Mode,
    scan::{self, MentionKind},
    session::Finder,
};

impl Server {
    /// Asks, in one exchange, for `source` and for everything that it seems to lead to.
    pub fn look_up(
        &mut self,
        source: &Source,
        finder: &mut Finder,
        payloads: &mut FxHashMap<SourceKey, Arc<Verified>>,
        report: &mut Report,
    ) {
        let is_new = self.scouted.insert(finder.place(source.path().to_owned(), String::new()));
        if !is_new || !self.may_be_asked(report) {
            return;
        }
        let mut keys = self.scout(source, finder);
        keys.sort_unstable();
        keys.dedup();
        let store = &self.cache.store;
        keys.retain(|key| {
            !payloads.contains_key(key) && !matches!(store.payload(*key), Ok(Some(_)))
        });
        if keys.is_empty() {
            return;
        }

        report.exchanges += 1;
        let (engine, timeout) = (self.cache.engine.id(), self.cache.config.timeout);
        let found = self.call(report, Verdict::Refused, |remote| {
            remote.lookup_payloads(engine, &keys, timeout)
        });
        payloads.extend(found.into_iter().flatten().map(|(key, payload)| (key, Arc::new(payload))));
    }

    /// Follows the specifiers that the text mentions, without compiling. A wrong guess costs only
    /// time: the loader resolves everything itself.
    fn scout(&mut self, source: &Source, finder: &mut Finder) -> Vec<SourceKey> {
        let (scope, mut keys) = (Scope::of(&self.cache), Vec::new());
        let mut pending = vec![source.clone()];
        // The search stops at modules that the image has, so those behind them are added here.
        if !std::mem::replace(&mut self.has_scouted_image, true) {
            for place in finder.outdated() {
                if self.scouted.insert(place.clone()) {
                    pending.extend(finder.read(finder.path(&place)));
                }
            }
        }
        while let Some(source) = pending.pop() {
            let Some(key) = source.key() else { continue };
            keys.extend(scope.allows(source.path()).then_some(key));
            for mention in scan::mentions(&source.text) {
                let mode =
                    if mention.kind == MentionKind::Require { Mode::Require } else { Mode::Import };
                if let Ok((place, _)) = finder.resolve(source.path(), &mention.specifier, mode)
                    && finder.in_image(&place).is_none()
                    && self.scouted.insert(place.clone())
                {
                    pending.extend(finder.read(finder.path(&place)));
                }
            }
        }
        keys
    }
}
