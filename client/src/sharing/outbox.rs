//! A folder in which processes without secrets name programs for one with secrets to publish.

use std::{
    io,
    path::{Path, PathBuf},
};

use tempfile::NamedTempFile;

use crate::program::ProgramId;

const EXTENSION: &str = "job";

/// The reading end of the folder that [`crate::Config::outbox`] names. Each file holds a
/// [`ProgramId`], so the store, the server and the namespace are the reader's to choose.
#[derive(Clone, Debug)]
pub struct Outbox(pub PathBuf);

pub(super) fn add(outbox: &Path, program: &ProgramId) -> io::Result<()> {
    let mut file = NamedTempFile::new_in(outbox)?;
    serde_json::to_writer(&mut file, program)?;
    let name = file.path().with_extension(EXTENSION);
    file.persist(name)?;
    Ok(())
}

impl Outbox {
    /// The programs that wait, each with its file. Remove that only after publishing, so that
    /// another process can take over if this one ends first.
    pub fn programs(&self) -> impl Iterator<Item = (ProgramId, PathBuf)> {
        let paths = self.0.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        let jobs = paths.filter(|path| path.extension().is_some_and(|end| end == EXTENSION));
        jobs.filter_map(|path| {
            let program = serde_json::from_slice(&std::fs::read(&path).ok()?);
            // What names no program would be read again at every look.
            Some((program.map_err(|_| std::fs::remove_file(&path)).ok()?, path))
        })
    }
}
