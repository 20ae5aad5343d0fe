//! The local store as a whole, for the commands that show it and tidy it.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use camino::Utf8Path;
use preheat_proto::{EngineId, ResolverId};
use serde::Serialize;
use walkdir::WalkDir;

use super::{
    ImageRecord, ProgramFolder, Start, StoredImage,
    files::{Use, read_sealed},
    journal, open_store, program, trim,
};
use crate::{config::Config, format::Image};

/// An open store.
pub struct Catalog(PathBuf);

/// One program's image in one checkout.
pub struct StoredProgram {
    folder: PathBuf,
    pub(crate) record: ImageRecord,
}

/// What a store holds.
#[derive(Debug, Serialize)]
pub struct Totals {
    /// StoredImage images.
    pub programs: usize,
    /// Single modules' bytecode.
    pub payloads: usize,
    /// The room that the whole store takes.
    pub bytes: u64,
}

impl Catalog {
    /// Opens the store that `config` names.
    pub fn open(config: &Config) -> io::Result<Self> {
        let folder = open_store(config)?.ok_or(io::Error::other("the cache is off"))?;
        Ok(Self(folder.canonicalize()?))
    }

    /// The folder of this format version.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    fn paths(&self, kind: &str, depth: usize) -> impl Iterator<Item = PathBuf> + use<> {
        let entries = WalkDir::new(self.0.join(kind)).min_depth(depth).max_depth(depth);
        let is_temporary = |name: &std::ffi::OsStr| name.as_encoded_bytes().starts_with(b".");
        entries
            .into_iter()
            .flatten()
            .filter(move |e| !is_temporary(e.file_name()))
            .map(|e| e.into_path())
    }

    /// In the order of their entries. What Preheat runs from the store itself is left out.
    pub fn programs(&self) -> Vec<StoredProgram> {
        let read =
            |folder: PathBuf| Some(StoredProgram { record: program::peek(&folder).ok()??, folder });
        let mut programs: Vec<_> = self.paths("programs", 1).filter_map(read).collect();
        programs.retain(|program| !program.entry().starts_with(&self.0));
        programs.sort_by_cached_key(|p| (p.entry().to_owned(), p.runtime().to_owned()));
        programs
    }

    /// The latest processes and workers that have reported, the oldest first.
    pub fn starts(&self) -> Vec<Start> {
        let mut starts = journal::read(&self.0);
        starts.retain(|start| !Path::new(&start.entry).starts_with(&self.0));
        starts
    }

    /// Takes a look at every file.
    pub fn totals(&self) -> Totals {
        let (programs, payloads) = (self.programs().len(), self.paths("payloads", 2).count());
        Totals { programs, payloads, bytes: trim::size_of(&self.0) }
    }

    /// Hashes every payload and image, and removes those that are damaged. Gives their paths.
    pub fn verify(&self) -> Vec<PathBuf> {
        let is_damage = |error: io::Error| error.kind() == io::ErrorKind::InvalidData;
        let payloads = self
            .paths("payloads", 2)
            .filter(|path| read_sealed(path, Use::Uncounted).is_err_and(is_damage));
        let payloads = payloads.inspect(|path| drop(fs_err::remove_file(path)));
        let programs = self.paths("programs", 1).filter(|folder| !program::is_sound(folder));
        payloads.chain(programs.inspect(|folder| program::remove(folder))).collect()
    }

    /// Removes the programs whose entry is gone, and then what has gone unused for longest, until
    /// the store takes at most `bytes`.
    pub fn prune(&self, bytes: u64) -> io::Result<()> {
        let gone = self.programs().into_iter().filter(|program| !program.entry().exists());
        gone.for_each(|gone| program::remove(&gone.folder));
        trim::trim_to(&self.0, bytes)
    }

    /// Removes all but the loaders, which running programs still use.
    pub fn clear(&self) -> io::Result<()> {
        self.paths("programs", 1).for_each(|folder| program::remove(&folder));
        let lists = journal::FILES.map(|name| self.0.join(name));
        for file in self.paths("payloads", 2).chain(self.paths("servers", 1)).chain(lists) {
            match fs_err::remove_file(file) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        trim::trim_to(&self.0, u64::MAX)
    }
}

impl StoredProgram {
    /// The entry's real path.
    pub fn entry(&self) -> &Utf8Path {
        &self.record.about.entry
    }

    /// The folder that its graph's paths are relative to.
    pub fn root(&self) -> &Utf8Path {
        self.record.root.path()
    }

    /// What it was linked for, such as "Node 24.1.0".
    pub fn runtime(&self) -> &str {
        &self.record.about.runtime
    }

    /// What it was linked under.
    pub fn ids(&self) -> (EngineId, ResolverId) {
        self.record.about.ids
    }

    /// Whether a start under `config` could use it: its namespace and trusted keys are the same.
    pub fn is_for(&self, config: &Config) -> bool {
        self.record.about.partition == config.partition().as_str()
    }

    /// Maps its image.
    pub fn image(&self) -> io::Result<Arc<Image>> {
        Ok(self.open()?.image)
    }

    pub(crate) fn folder(&self) -> ProgramFolder {
        program::peek_folder(&self.folder, &self.record)
    }

    pub(crate) fn open(&self) -> io::Result<StoredImage> {
        self.folder().open().map_err(io::Error::other)?.ok_or(io::ErrorKind::NotFound.into())
    }
}
