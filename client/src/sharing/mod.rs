//! What a start asks of the server, and what it gives back.

mod access;
mod bundle;
mod fetch;
mod look_up;
mod merge;
mod outbox;
mod parcel;
mod publish;
mod scope;

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use preheat_proto::{Digest, Token, Verified};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use self::access::{Publisher, Verdict};
pub(crate) use self::{
    bundle::Bundle,
    fetch::{Fetched, Outcome, Payloads, Stored},
    outbox::AnyEngine,
    publish::{is_due, leave_in_outbox, publish_current},
    scope::Scope,
};
pub use self::{outbox::Outbox, parcel::Parcel, publish::publish};
use crate::{
    Place, Reason, Report,
    program_cache::ProgramCache,
    remote::{ProgramBlobs, Remote, RemoteError, address},
    store::{Day, Record},
};

/// How long a server that failed is left alone, by every process that shares the store.
const REST: Duration = Duration::from_secs(30);
/// A program that computes its specifiers cannot be scanned ahead. It must not pay a round trip
/// for each module.
const MAX_EXCHANGES: u64 = 16;

/// One spelling for all the ways to type an address.
pub(crate) fn plain_address(url: &str) -> Result<String, String> {
    address::parse(url).map(|uri| uri.to_string()).map_err(|error| error.to_string())
}

/// The server, as one thread of one program uses it.
pub(crate) struct Server {
    cache: Arc<ProgramCache>,
    id: Digest,
    remote: Option<Remote>,
    token: OnceLock<Option<Token>>,
    /// How long the start has waited for the server so far.
    waited: Duration,
    /// Modules that a lookup has covered.
    scouted: FxHashSet<Place>,
    has_scouted_image: bool,
}

/// A program as a server has it: the base against which the next version is sent.
#[derive(Serialize, Deserialize)]
pub(crate) struct Shared {
    server: Digest,
    #[serde(with = "serde_bytes")]
    manifest: Vec<u8>,
    #[serde(with = "serde_bytes")]
    graph: Vec<u8>,
    #[serde(with = "serde_bytes")]
    strings: Vec<u8>,
}

impl Shared {
    fn new(server: Digest, blobs: ProgramBlobs) -> Self {
        Self {
            server,
            manifest: blobs.manifest.into_inner(),
            graph: blobs.graph.into_inner(),
            strings: blobs.strings.into_inner(),
        }
    }

    fn into_blobs(self) -> ProgramBlobs {
        let [manifest, graph, strings] =
            [self.manifest, self.graph, self.strings].map(Verified::made_here);
        ProgramBlobs { manifest, graph, strings }
    }
}

impl Server {
    /// `None` if no server is set, or nothing could be kept. Nothing is sent until it is needed.
    pub fn of(cache: &Arc<ProgramCache>) -> Option<Self> {
        let address = cache.config.server.as_ref().filter(|_| !cache.config.read_only)?;
        Some(Self {
            id: Digest::of(address.as_bytes()),
            cache: cache.clone(),
            remote: None,
            token: OnceLock::new(),
            waited: Duration::ZERO,
            scouted: FxHashSet::default(),
            has_scouted_image: false,
        })
    }

    /// Whether the server has yet to be given this record's program, and may be. It can evict or
    /// lose what it had, so its word counts only for the day.
    pub fn lacks(&self, record: &Record) -> bool {
        record.shared_with != Some(self.has_it_today())
            && !matches!(self.publisher(), Publisher::Nobody)
    }

    pub fn has_it_today(&self) -> (Digest, Day) {
        (self.id, Day::today())
    }

    fn is_resting(&self) -> bool {
        self.cache.store.since_failure(self.id).is_some_and(|since| since < REST)
            || self.was_told(Verdict::Refused, REST)
    }

    /// Whether a start may wait for another exchange.
    fn may_be_asked(&mut self, report: &mut Report) -> bool {
        if self.waited >= self.cache.config.timeout || report.exchanges >= MAX_EXCHANGES {
            return false;
        }
        if self.is_resting() {
            report.miss(Reason::ServerResting, self.cache.config.server.as_deref().unwrap_or(""));
            self.waited = Duration::MAX;
        }
        self.waited != Duration::MAX
    }

    /// Runs one exchange. A failure is a miss. If the server refuses, `refusal` is what that means.
    fn call<T>(
        &mut self,
        report: &mut Report,
        refusal: Verdict,
        exchange: impl FnOnce(&Remote) -> Result<T, RemoteError>,
    ) -> Option<T> {
        let remote = self.remote.take().map_or_else(|| Remote::from_config(&self.cache.config), Ok);
        let began = Instant::now();
        let answer = remote.and_then(|remote| {
            let (before, untrusted) = (remote.traffic(), remote.untrusted_hits());
            let answer = exchange(&remote);
            report.fetched_bytes += remote.traffic().fetched_bytes - before.fetched_bytes;
            report.pushed_bytes += remote.traffic().pushed_bytes - before.pushed_bytes;
            for _ in untrusted..remote.untrusted_hits() {
                report.miss(Reason::Untrusted, "no trusted key signed a payload of the server's");
            }
            if remote.is_read_only() {
                self.note_read_only();
            }
            self.remote = Some(remote);
            answer
        });
        self.waited = self.waited.saturating_add(began.elapsed());
        answer.map_err(|error| self.fail(error, refusal, report)).ok()
    }

    /// Only a fault of the server's own makes it rest for everyone.
    fn fail(&mut self, error: RemoteError, refusal: Verdict, report: &mut Report) {
        match error {
            // Its payloads may still be signed, as part of other programs.
            RemoteError::Untrusted(_) => return report.miss(Reason::Untrusted, error),
            RemoteError::Refused(_) => self.note(refusal),
            RemoteError::Credentials(_) | RemoteError::BadToken => {}
            // A server with a full disk, or without its bucket, still answers reads.
            RemoteError::Failed(_) | RemoteError::Busy(_)
                if matches!(refusal, Verdict::ReadOnly) =>
            {
                self.note(Verdict::PublishFailed);
            }
            // In a store that cannot be written, each process finds out for itself.
            _ => drop(self.cache.store.note_failure(self.id)),
        }
        report.miss(Reason::ServerFailed, error);
        self.waited = Duration::MAX;
    }
}
