//! Decides which files the server may hear of: those of the project, and installed packages.

use camino::{Utf8Path, Utf8PathBuf};

use crate::{
    config::Exclusions,
    program_cache::ProgramCache,
    project::{is_installed, project_folder},
};

/// The files whose bytecode may be published, and whose hashes may be looked up.
pub(crate) struct Scope {
    /// The entry's project, and that of `preheat exec`.
    projects: Vec<Utf8PathBuf>,
    exclusions: Exclusions,
}

impl Scope {
    pub fn of(ProgramCache { config, entry, .. }: &ProgramCache) -> Self {
        let folders = entry.parent().into_iter().chain(config.exec_project.as_deref());
        let projects = folders.filter_map(|folder| project_folder(folder, config.home.as_deref()));
        Self { projects: projects.collect(), exclusions: Exclusions::new(config) }
    }

    /// Whether the file at this real path is in a project or a package, be it excluded or not.
    pub fn reaches(&self, path: &Utf8Path) -> bool {
        is_installed(path) || self.projects.iter().any(|project| path.starts_with(project))
    }

    pub fn allows(&self, path: &Utf8Path) -> bool {
        self.reaches(path) && !self.exclusions.cover(path)
    }
}
