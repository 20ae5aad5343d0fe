//! Moves whole programs for `push`, `warm`, `export` and `import`: between a store, a server and a
//! file.
//!
//! A start turns every fault into a miss. These calls fail instead, and say why.

mod archive;
mod candidate;
mod install;

use std::{io, time::Duration};

use preheat_proto::{Manifest, TaggedProgram};

pub use self::{
    archive::{read_archive, write_archive},
    candidate::TagCandidate,
    install::Installed,
};
pub use super::version::ProgramVersion;
use super::version::{LocalPayloads, fetch_if_trusted, split};
use crate::{
    config::Config,
    program::Fault,
    remote::{Remote, RemoteError, Replaced},
    store::Store,
};

/// Why a program could not be moved.
#[derive(Debug, thiserror::Error)]
pub enum TagError {
    /// The server failed, or sent what cannot be trusted.
    #[error(transparent)]
    Remote(#[from] RemoteError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The checkout lacks the file that the program starts at.
    #[error("this project has no such entry")]
    NoEntry,
    /// The entry is in no project and no installed package.
    #[error(
        "it is in no project, and only the files of projects and installed packages are shared. \
         Give it a package.json, which in the home folder needs a \"name\""
    )]
    NoProject,
    /// The local store has lost payloads, which a warm start does not make again.
    #[error(
        "the local store has evicted the bytecode of {modules} of its modules, such as {first}. \
         Raise PREHEAT_DIR_MAX_SIZE, run `preheat cache clear`, and run the program again"
    )]
    Evicted {
        /// How many.
        modules: usize,
        /// The path of one.
        first: String,
    },
    /// Anything else, in words for the user.
    #[error("{0}")]
    Unusable(String),
}

type Result<T> = std::result::Result<T, TagError>;

impl From<Fault> for TagError {
    fn from(fault: Fault) -> Self {
        Self::Unusable(fault.to_string())
    }
}

fn unusable(problem: impl ToString) -> TagError {
    TagError::Unusable(problem.to_string())
}

impl ProgramVersion {
    /// Fetches what the local store lacks of a tagged program. Fails if the server lacks it too.
    pub fn fetch(
        config: &Config,
        remote: &Remote,
        tagged: &TaggedProgram,
        deadline: Duration,
    ) -> Result<Self> {
        let store = Store::open(config, tagged.key.engine)?;
        let stored = LocalPayloads::new(store.as_ref());
        let fetched = remote.fetch_tagged(tagged, &|wanted| stored.has(wanted), deadline)?;
        let lost = || unusable("the server has lost its manifest or graph: push the tag again");
        let (blobs, mut payloads) = split(fetched.ok_or_else(lost)?);
        payloads.extend(stored.into_payloads());
        let named = Manifest::decode(&blobs.manifest).map_err(unusable)?.payloads;
        let lost = named.iter().filter(|entry| !payloads.contains_key(&entry.source)).count();
        if lost > 0 {
            return Err(unusable(format!(
                "the server has lost the bytecode of {lost} of its modules: push the tag again"
            )));
        }
        Ok(Self { tagged: tagged.clone(), blobs, payloads })
    }

    /// Uploads what the server lacks, and files the program under its key as it is. A trusted
    /// version there that has all of its modules stays, since that may have more.
    pub fn publish(&self, remote: &Remote, deadline: Duration) -> Result<()> {
        let Replaced::Conflict(current) = self.replace(None, None, remote, deadline)? else {
            return Ok(());
        };
        let version = TaggedProgram { manifest: current, ..self.tagged.clone() };
        let theirs = fetch_if_trusted(remote, &version, &|_| true, deadline)?;
        if !theirs.is_some_and(|(theirs, _)| self.is_covered_by(&theirs)) {
            // After a second conflict the key has a newer version, and the blobs are there all the same.
            let _ = self.replace(Some(current), Some(&self.blobs), remote, deadline)?;
        }
        Ok(())
    }
}
