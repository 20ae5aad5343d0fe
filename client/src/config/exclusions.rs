//! Decides which files stay out of the cache, by every `preheat.toml` above each of them.
//!
//! That takes a look into each folder on the way. So it is done when a module is compiled, linked
//! or published, and never for one that a start finds in its image.

use std::cell::RefCell;

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::Namespace;
use rustc_hash::FxHashMap;

use super::{Config, ConfigProblem, ProjectFile, TrustedKeys};

/// Why a file is compiled at each start, and neither stored nor published.
#[derive(Debug, thiserror::Error)]
pub enum Exclusion {
    /// The `preheat.toml` at this path has a pattern for it.
    #[error("{0} excludes it")]
    Pattern(Utf8PathBuf),
    /// The one at this path lists keys, and the process may hold code that none of them signed.
    #[error("{0} lists keys that the program was not held to; start it with `preheat exec` there")]
    OtherKeys(Utf8PathBuf),
    /// One cannot be used, and may have been meant to exclude it.
    #[error("{0}")]
    Unusable(String),
}

/// It reads each `preheat.toml` once, so each save and each publish makes its own.
pub(crate) struct Exclusions {
    namespace: Namespace,
    /// The keys in force. `None` if they are the user's, which win over any project's.
    keys: Option<TrustedKeys>,
    by_folder: RefCell<FxHashMap<String, Result<Option<ProjectFile>, ConfigProblem>>>,
}

impl Config {
    /// Why the file at this real path stays out of the cache, if it does.
    pub fn exclusion(&self, path: &Utf8Path) -> Option<Exclusion> {
        Exclusions::new(self).cause(path)
    }
}

impl Exclusions {
    pub fn new(config: &Config) -> Self {
        let are_users = !config.trusted_keys.is_empty() && !config.project.has_chosen_keys;
        Self {
            namespace: config.namespace.clone(),
            keys: (!are_users).then(|| config.trusted_keys.clone()),
            by_folder: RefCell::default(),
        }
    }

    pub fn cover(&self, path: &Utf8Path) -> bool {
        self.cause(path).is_some()
    }

    fn cause(&self, path: &Utf8Path) -> Option<Exclusion> {
        let mut by_folder = self.by_folder.borrow_mut();
        path.ancestors().skip(1).find_map(|folder| {
            if !by_folder.contains_key(folder.as_str()) {
                by_folder.insert(folder.to_string(), ProjectFile::in_folder(folder));
            }
            match by_folder[folder.as_str()].as_ref().map(Option::as_ref).transpose()? {
                Err(problem) => Some(Exclusion::Unusable(problem.to_string())),
                Ok(file) if file.excludes(path) => Some(Exclusion::Pattern(file.path.clone())),
                Ok(file) => {
                    (!self.meets_keys_of(file)).then(|| Exclusion::OtherKeys(file.path.clone()))
                }
            }
        })
    }

    /// Nothing in the store says who signed it. So a part of the store serves a project only if
    /// the project lists every key that has let code into that part.
    fn meets_keys_of(&self, file: &ProjectFile) -> bool {
        let (Some(keys), false) = (&self.keys, file.trusted_keys.is_empty()) else { return true };
        let is_listed = |key| file.trusted_keys.pairs(&self.namespace).any(|listed| listed == key);
        !keys.is_empty() && keys.pairs(&self.namespace).all(is_listed)
    }
}
