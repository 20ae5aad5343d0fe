//! Step three of a start: get the payloads of sources that the server has seen in any program.

use std::sync::Arc;

use preheat_proto::SourceKey;

use super::{
    scope::Scope,
    server::{Refusal, Server},
};
use crate::{
    facts::Source,
    format::Mode,
    program::{Finder, Payloads},
    report::{Report, log},
    scan,
    scan::MentionKind,
};

impl Server {
    /// Asks, in one exchange, for `source` and for everything that it seems to lead to.
    pub fn look_up(
        &mut self,
        source: &Source,
        finder: &mut Finder,
        payloads: &mut Payloads,
        report: &mut Report,
    ) {
        let is_new = self.scanned.insert(finder.place(source.path(), ""));
        if !is_new || !self.may_be_asked(report) {
            return;
        }
        let mut keys = self.scan_ahead(source, finder);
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
        let (engine, timeout) = (self.cache.id.engine, self.cache.config.timeout);
        let found = self
            .call(report, Refusal::Read, |remote| remote.lookup_payloads(engine, &keys, timeout));
        let found = found.unwrap_or_default();
        log(format_args!("looked up {} sources, and found {}", keys.len(), found.len()));
        payloads.extend(found.into_iter().map(|(key, payload)| (key, Arc::new(payload))));
    }

    /// Follows the specifiers that the text mentions, without compiling. A wrong guess costs only
    /// time: the loader resolves everything itself.
    fn scan_ahead(&mut self, source: &Source, finder: &mut Finder) -> Vec<SourceKey> {
        let (scope, mut keys) = (Scope::of(&self.cache), Vec::new());
        let mut pending = vec![source.clone()];
        // The search stops at modules that the image has, so those behind them are added here.
        if !std::mem::replace(&mut self.has_scanned_image, true) {
            for place in finder.outdated() {
                if self.scanned.insert(place.clone()) {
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
                    && self.scanned.insert(place.clone())
                {
                    pending.extend(finder.read(finder.path(&place)));
                }
            }
        }
        keys
    }
}
