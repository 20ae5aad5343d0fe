//! Moving whole programs on purpose: between a store, a server and a file.
//!
//! A start turns every fault into a miss. These calls fail instead, and say why.

mod archive;
mod install;

use std::{io, time::Duration};

use preheat_proto::{PayloadRef, TaggedProgram};

pub use self::{
    archive::{read_archive, write_archive},
    install::Installed,
};
use crate::{
    Config, StoredProgram,
    program_cache::{Fault, ProgramCache},
    remote::{FetchedProgram, ProgramBlobs, Remote, RemoteError, SigningKey},
    sharing::{AnyEngine, Payloads, Stored},
    store::Store,
};

/// One version of one program, with all that it is linked from but its sources.
pub struct Parcel {
    /// How a tag names it.
    pub tagged: TaggedProgram,
    pub(crate) blobs: ProgramBlobs,
    pub(crate) payloads: Payloads,
}

/// Why a program could not be moved.
#[derive(Debug, thiserror::Error)]
pub enum FleetError {
    /// The server failed, or sent what cannot be trusted.
    #[error(transparent)]
    Remote(#[from] RemoteError),
    /// A file could not be read or written.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// The checkout lacks the file that the program starts at.
    #[error("this project has no such entry")]
    NoEntry,
    /// Anything else, in words for the user.
    #[error("{0}")]
    Unusable(String),
}

type Result<T> = std::result::Result<T, FleetError>;

impl From<Fault> for FleetError {
    fn from(fault: Fault) -> Self {
        Self::Unusable(fault.to_string())
    }
}

fn unusable(problem: impl ToString) -> FleetError {
    FleetError::Unusable(problem.to_string())
}

fn cache_is_off() -> FleetError {
    unusable("the cache is off")
}

impl Parcel {
    /// What still holds of a program in the local store, signed if `config` has a key.
    pub fn of_stored(config: &Config, program: &StoredProgram) -> Result<Self> {
        if !config.keys_allow_publishing() {
            return Err(unusable("PREHEAT_TRUSTED_KEYS and a signing key have to be set together"));
        }
        SigningKey::of(config)?.map(|key| key.check_is_trusted(config)).transpose()?;
        let (engine, resolver) = program.record.about.ids;
        let cache = ProgramCache::open(
            config.clone(),
            AnyEngine::with(engine),
            resolver,
            program.entry().into(),
        );
        Ok(cache?.ok_or_else(cache_is_off)?.portable(&program.linked()?)?)
    }

    /// Fetches what the local store lacks of a tagged program.
    pub fn fetch(
        config: &Config,
        remote: &Remote,
        tagged: &TaggedProgram,
        deadline: Duration,
    ) -> Result<Self> {
        let store = Store::open(config, tagged.key.engine)?;
        let stored = Stored::new(store.as_ref());
        let fetched = remote.fetch_tagged(tagged, &|wanted| stored.has(wanted), deadline)?;
        let FetchedProgram { manifest, graph, strings, payloads: arrived } =
            fetched.ok_or_else(|| unusable("the server has lost its manifest or graph"))?;

        let mut payloads = stored.into_payloads();
        payloads.extend(arrived.into_iter().map(|(key, payload)| (key, payload.into())));
        let blobs = ProgramBlobs { manifest, graph, strings };
        Ok(Self { tagged: tagged.clone(), blobs, payloads })
    }

    /// The number of distinct sources that it has bytecode for.
    pub fn modules(&self) -> usize {
        self.payloads.len()
    }

    /// Uploads what the server lacks, and files the program under its key.
    pub fn publish(
        &self,
        remote: &Remote,
        deadline: Duration,
    ) -> std::result::Result<(), RemoteError> {
        self.publish_against(None, remote, deadline)
    }

    pub(crate) fn publish_against(
        &self,
        base: Option<&ProgramBlobs>,
        remote: &Remote,
        deadline: Duration,
    ) -> std::result::Result<(), RemoteError> {
        let load = |wanted: &PayloadRef| self.payloads.get(&wanted.source).map(|p| (**p).clone());
        let TaggedProgram { key, affinity, .. } = &self.tagged;
        remote.publish_program(key, affinity, &self.blobs, base, &load, deadline)
    }
}
