//! The client of a cache server, for callers that block.
//!
//! Each call has a deadline that covers name lookup, connecting and the whole exchange, and
//! returns only bytes whose digest it has checked.

mod address;
mod download;
mod error;
mod fetch;
mod link;
mod publish;
mod session;
mod upload;

use std::{
    fmt,
    sync::{
        Arc,
        atomic::{AtomicU64, Ordering},
    },
    time::Duration,
};

use preheat_proto::{
    Affinity, Digest, EngineId, Namespace, PayloadRef, ProgramKey, SourceKey, Verified,
};

pub use self::error::RemoteError;
use self::session::Connector;

/// One namespace of one server. It may be used and dropped on any thread, async or not.
pub struct Remote {
    connector: Connector,
    fetched: Arc<AtomicU64>,
    pushed: Arc<AtomicU64>,
}

/// The blobs that describe a program, apart from its payloads.
#[derive(Clone, Debug)]
pub struct ProgramBlobs {
    /// The encoded [`Manifest`](preheat_proto::Manifest).
    pub manifest: Verified,
    /// The graph that the manifest names.
    pub graph: Verified,
    /// The string table that the manifest names.
    pub strings: Verified,
}

/// A program as a server sent it.
#[derive(Clone, Debug)]
pub struct FetchedProgram {
    /// The encoded [`Manifest`](preheat_proto::Manifest), whose two ids are the key's.
    pub manifest: Verified,
    /// The graph that the manifest names.
    pub graph: Verified,
    /// The string table that the manifest names.
    pub strings: Verified,
    /// The payloads that the caller lacked and the server still had, in the manifest's order.
    pub payloads: Vec<(SourceKey, Verified)>,
}

/// The bytes of all gRPC messages as they travelled, also those of calls that failed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Sent and received by fetches and lookups.
    pub fetched_bytes: u64,
    /// Sent and received by publishes.
    pub pushed_bytes: u64,
}

impl Remote {
    /// Checks the settings, and does no I/O. A `url` with no scheme means `http`.
    pub fn new(
        url: &str,
        namespace: Namespace,
        token: Option<String>,
    ) -> Result<Self, RemoteError> {
        let connector = Connector::new(url, &namespace, token)?;
        Ok(Self { connector, fetched: Arc::default(), pushed: Arc::default() })
    }

    /// Fetches the key's best manifest, with each payload for which `have` is false.
    ///
    /// `None` if the server has no program for the key, or its best manifest is `known`.
    pub fn fetch_program(
        &self,
        key: &ProgramKey,
        affinity: &Affinity,
        known: Option<Digest>,
        have: &(dyn Fn(&PayloadRef) -> bool + Sync),
        deadline: Duration,
    ) -> Result<Option<FetchedProgram>, RemoteError> {
        let fetch = |link| fetch::program(link, key, affinity, known, have);
        self.connector.call(&self.fetched, deadline, fetch)
    }

    /// Fetches the payloads that the server has for `sources`, in their order, in one round trip.
    pub fn lookup_payloads(
        &self,
        engine: EngineId,
        sources: &[SourceKey],
        deadline: Duration,
    ) -> Result<Vec<(SourceKey, Verified)>, RemoteError> {
        if sources.is_empty() {
            return Ok(Vec::new());
        }
        self.connector.call(&self.fetched, deadline, |link| fetch::payloads(link, engine, sources))
    }

    /// Publishes a program under a key.
    ///
    /// `base` is an earlier version of it. If the server has that, only the differences travel.
    /// `load` is asked only for the payloads that the server lacks.
    pub fn publish_program(
        &self,
        key: &ProgramKey,
        affinity: &Affinity,
        program: &ProgramBlobs,
        base: Option<&ProgramBlobs>,
        load: &(dyn Fn(&PayloadRef) -> Option<Verified> + Sync),
        deadline: Duration,
    ) -> Result<(), RemoteError> {
        let publish = |link| publish::program(link, key, affinity, program, base, load);
        self.connector.call(&self.pushed, deadline, publish)
    }

    /// Publishes payloads for [`Self::lookup_payloads`], uploading those that the server lacks.
    pub fn publish_payloads(
        &self,
        engine: EngineId,
        payloads: &[(SourceKey, Verified)],
        deadline: Duration,
    ) -> Result<(), RemoteError> {
        if payloads.is_empty() {
            return Ok(());
        }
        let publish = |link| publish::payloads(link, engine, payloads);
        self.connector.call(&self.pushed, deadline, publish)
    }

    /// What all calls so far have moved.
    pub fn traffic(&self) -> Traffic {
        Traffic {
            fetched_bytes: self.fetched.load(Ordering::Relaxed),
            pushed_bytes: self.pushed.load(Ordering::Relaxed),
        }
    }
}

impl fmt::Debug for Remote {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Remote").field("server", self.connector.server()).finish_non_exhaustive()
    }
}
