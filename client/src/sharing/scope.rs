//! Decides which files the server may hear of: those of the project, and installed packages.

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::{Affinity, ProgramKey};

use crate::{
    config::Exclusions,
    program::{ProgramCache, ProgramId},
    project::{Root, is_installed, project_folder},
};

/// The files whose bytecode may be published, and whose hashes may be looked up.
pub(super) struct Scope {
    /// The entry's project, and that of `preheat exec`.
    projects: Vec<Utf8PathBuf>,
    exclusions: Exclusions,
}

impl Scope {
    pub fn of(ProgramCache { config, id, .. }: &ProgramCache) -> Self {
        let folders = id.entry.parent().into_iter().chain(config.exec_project.as_deref());
        let projects = folders.filter_map(|folder| project_folder(folder, config.home.as_deref()));
        Self { projects: projects.collect(), exclusions: Exclusions::new(config) }
    }

    /// Whether the file at this real path is in a project or a package, be it excluded or not.
    pub fn reaches(&self, path: &Utf8Path) -> bool {
        is_installed(path) || self.projects.iter().any(|project| path.starts_with(project))
    }

    /// How the server knows a program. `None` if its entry is in no project and no package.
    pub fn key(&self, id: &ProgramId, root: &Root) -> Option<(ProgramKey, Affinity)> {
        self.reaches(&id.entry).then(|| {
            let key = root.key(&id.entry, id.engine, id.resolver);
            (key, root.affinity(self.allows(&id.entry).then_some(&id.entry)))
        })
    }

    pub fn allows(&self, path: &Utf8Path) -> bool {
        self.reaches(path) && !self.exclusions.cover(path)
    }
}
