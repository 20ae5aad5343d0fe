//! One loader's replacements of modules.

use preheat_client::resolve::{Mode, ResolveError};
use preheat_client::{EmbeddedSession, ModuleId, Place};
use rustc_hash::FxHashMap;

use super::host_module::{HostModules, is_host};

/// Overrides go by file, so it does not matter how an importer spells the specifier. A replacement
/// is not itself replaced.
#[derive(Default)]
pub(super) struct Overrides(FxHashMap<Place, Place>);

impl Overrides {
    pub fn resolve(
        session: &mut EmbeddedSession,
        modules: &HostModules,
        base: &str,
        pairs: &[(String, String)],
    ) -> Result<Self, ResolveError> {
        let mut overrides = Self::default();
        for (replaced, replacement) in pairs {
            let base = session.place(base.into());
            let mut locate = |specifier| modules.locate(session, &base, specifier, Mode::Import);
            let (replaced, replacement) = (locate(replaced)?, locate(replacement)?);
            overrides.0.insert(replaced, replacement);
        }
        Ok(overrides)
    }

    pub fn replaces(&self, module: ModuleId) -> bool {
        self.0.contains_key(&Place::Listed(module))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn leads_to(&self, place: &Place) -> bool {
        self.0.values().any(|replacement| replacement == place)
    }

    pub fn apply(&self, session: &EmbeddedSession, place: Place) -> Place {
        if let Some(replacement) = self.0.get(&place) {
            return replacement.clone();
        }
        // If `a.js` is replaced by `b.js`, then `a.js?query` is replaced by `b.js?query`.
        let Place::File(path, suffix) = &place else { return place };
        let may_match = !suffix.is_empty() && !self.0.is_empty();
        match may_match.then(|| self.0.get(&session.place(path))).flatten() {
            Some(replacement) if is_host(replacement) => replacement.clone(),
            Some(replacement) => Place::File(session.path(replacement), suffix.clone()),
            None => place,
        }
    }
}
