//! Adds a project's settings to the user's.
//!
//! A repository is not trusted as the user's variables are. So those win, and a server that only
//! the repository names is used once the user has allowed it. Even then it is shown no secret, and
//! what it sends stays apart from other projects' code.

use std::{os::unix::fs::MetadataExt, sync::Arc};

use camino::{Utf8Path, Utf8PathBuf};

use super::{Config, ConfigProblem, TlsFiles, address::plain_address, project_file::ProjectFile};
use crate::project::{Root, outside_packages};

/// What [`Config::in_project`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ProjectSettings {
    /// Each `preheat.toml` that was read.
    pub files: Vec<Arc<ProjectFile>>,
    /// The server that the project names.
    pub server: Option<ProjectServer>,
    /// Whether the trusted keys are a project's, and not the user's.
    pub(super) has_chosen_keys: bool,
}

/// A server that a `preheat.toml` names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProjectServer {
    /// Its URL, in one spelling.
    pub url: String,
    /// The `preheat.toml`.
    pub file: Utf8PathBuf,
    /// Whether it is used.
    pub consent: Consent,
}

/// What the user has said of a project's server.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consent {
    /// Nothing, so it is not contacted.
    NotAllowed,
    /// It is used, without the user's credentials.
    Allowed {
        /// Whether there are any.
        withholds_credentials: bool,
    },
    /// The user has named it too.
    Named,
    /// The user has named another.
    Overridden,
}

/// Each `preheat.toml` above one folder.
#[derive(Default)]
struct Above {
    nearest_first: Vec<Arc<ProjectFile>>,
    /// The one in the project's root. Only that may name a server or a namespace.
    own: Option<Arc<ProjectFile>>,
}

impl Config {
    /// Adds the settings of the project that the real path `folder` lies in, and of
    /// [`Config::exec_project`]. A `preheat.toml` that cannot be used turns the cache off, since it
    /// may have named the keys to trust.
    pub fn in_project(mut self, folder: &Utf8Path) -> (Self, Option<ConfigProblem>) {
        if self.store.is_none() {
            return (self, None);
        }
        let Err(mut fault) = self.add_settings(folder) else { return (self, None) };
        self.store = None;
        fault.problem += "; the cache is off";
        // A process that has dropped its privileges may not even see whether there is such a file.
        let is_there = Utf8Path::new(&fault.setting).symlink_metadata().is_ok();
        (self, is_there.then_some(fault))
    }

    /// As [`Config::in_project`], for the program that starts at the real path `entry`.
    pub fn for_entry(&self, entry: &Utf8Path) -> (Self, Option<ConfigProblem>) {
        self.clone().in_project(entry.parent().unwrap_or(entry))
    }

    /// Makes `folder` the [`Config::exec_project`], for a `preheat exec` that starts there. Below
    /// another whose project lists keys, that project stays, so that its keys go on holding.
    pub fn begin_exec(&mut self, folder: &Utf8Path) -> &Utf8Path {
        let is_binding = |outer: &Utf8PathBuf| {
            Above::folder(outer, &[]).map_or(true, |above| above.with_keys().is_some())
        };
        let project = self.exec_project.take().filter(is_binding);
        self.exec_project.insert(project.unwrap_or_else(|| folder.to_owned()))
    }

    fn add_settings(&mut self, folder: &Utf8Path) -> Result<(), ConfigProblem> {
        let entry = Above::folder(folder, &[])?;
        let exec = match self.exec_project.as_deref().filter(|&project| project != folder) {
            Some(project) => Above::folder(project, &entry.nearest_first)?,
            None => Above::default(),
        };

        // `exec` publishes only to its own project's namespace.
        let namespace = entry.own.iter().chain(&exec.own).find_map(|file| file.namespace.clone());
        if let Some(namespace) = namespace.filter(|_| !self.keeps_namespace) {
            self.namespace = namespace;
        }
        // A tool from elsewhere must not loosen the keys of the project that runs it.
        let with_keys = exec.with_keys().or(entry.with_keys());
        if let Some(file) = with_keys.filter(|_| self.trusted_keys.is_empty()) {
            self.trusted_keys = file.trusted_keys.clone();
            self.project.has_chosen_keys = true;
            // The user would be signing whatever the project's keys have let in.
            (self.signing_key, self.signing_key_file) = (None, None);
        }
        if let Some(file) = entry.own.as_ref().or(exec.own.as_ref()) {
            self.add_server(file)?;
        }

        self.project.files = entry.nearest_first;
        for file in exec.nearest_first {
            if !self.project.files.iter().any(|known| Arc::ptr_eq(known, &file)) {
                self.project.files.push(file);
            }
        }
        Ok(())
    }

    fn add_server(&mut self, file: &ProjectFile) -> Result<(), ConfigProblem> {
        let Some(written) = &file.server else { return Ok(()) };
        let url = plain_address(written).map_err(|why| fault(file, format!("server: {why}")))?;
        let mut server = ProjectServer { url, file: file.path.clone(), consent: Consent::Named };
        server.consent = match self.server.as_deref().map(plain_address) {
            Some(Ok(named)) if named == server.url => Consent::Named,
            Some(_) => Consent::Overridden,
            None if self.allowances().is_some_and(|allowances| allowances.cover(&server)) => {
                self.server = Some(server.url.clone());
                Consent::Allowed { withholds_credentials: self.forget_credentials() }
            }
            None => Consent::NotAllowed,
        };
        self.project.server = Some(server);
        Ok(())
    }

    /// Says whether there were any.
    fn forget_credentials(&mut self) -> bool {
        let had_any = self.signs()
            || self.token.is_some()
            || self.token_file.is_some()
            || self.tls.key.is_some();
        (self.token, self.token_file, self.outbox) = (None, None, None);
        (self.signing_key, self.signing_key_file) = (None, None);
        self.tls = TlsFiles { ca: self.tls.ca.take(), ..TlsFiles::default() };
        had_any
    }
}

impl ProjectSettings {
    /// The server that would be used if the user allowed it.
    pub fn server_to_allow(&self) -> Option<&ProjectServer> {
        self.server.as_ref().filter(|server| server.consent == Consent::NotAllowed)
    }

    pub(super) fn server_in_use(&self) -> Option<&ProjectServer> {
        let server = self.server.as_ref();
        server.filter(|it| matches!(it.consent, Consent::Named | Consent::Allowed { .. }))
    }
}

impl Above {
    /// The files in `known` are not read again.
    fn folder(folder: &Utf8Path, known: &[Arc<ProjectFile>]) -> Result<Self, ConfigProblem> {
        // A package that is installed in the project is part of it, even if it has a lockfile.
        let folder = outside_packages(folder);
        let mut nearest_first = Vec::new();
        for above in folder.ancestors() {
            match known.iter().find(|file| file.folder() == above) {
                Some(file) => nearest_first.push(file.clone()),
                None => nearest_first.extend(ProjectFile::in_folder(above)?.map(Arc::new)),
            }
        }
        // Most projects have none, and are spared the search for the root.
        if nearest_first.is_empty() {
            return Ok(Self::default());
        }

        let (root, mut own) = (Root::of_folder(&folder), None);
        for file in nearest_first.iter().filter(|file| root.contains(&file.path)) {
            if file.folder() == root.path() {
                check_owner(file, &folder)?;
                own = Some(file.clone());
            } else if file.server.is_some() || file.namespace.is_some() {
                let problem = "with a server or a namespace, it belongs in the project's root";
                return Err(fault(file, format!("{problem}, {}", root.path())));
            }
        }
        Ok(Self { nearest_first, own })
    }

    fn with_keys(&self) -> Option<&Arc<ProjectFile>> {
        self.nearest_first.iter().find(|file| !file.trusted_keys.is_empty())
    }
}

/// Anybody can make a project of a shared folder, such as /tmp.
fn check_owner(file: &ProjectFile, code: &Utf8Path) -> Result<(), ConfigProblem> {
    let code_owner = code.metadata().map_or(0, |found| found.uid());
    if [0, rustix::process::geteuid().as_raw(), code_owner].contains(&file.owner) {
        return Ok(());
    }
    Err(fault(file, "it belongs to another user than the project does".into()))
}

fn fault(file: &ProjectFile, problem: String) -> ConfigProblem {
    ConfigProblem::new(file.path.as_str(), problem)
}
