//! Decides whether the server is asked at all, and turns its failures into misses.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use preheat_proto::{Digest, Token};
use rustc_hash::FxHashSet;

use crate::{
    link::Day,
    program::{Place, ProgramCache},
    remote::{Remote, RemoteError},
    report::{Reason, Report},
    store::ImageRecord,
};

/// How long a server that failed is left alone, by every process that shares the store.
const BACK_OFF: Duration = Duration::from_secs(30);
/// How long the server's word that some credentials may not write is taken for true.
const READ_ONLY_FOR: Duration = Duration::from_secs(300);
/// A program that computes its specifiers cannot be scanned ahead. It must not pay a round trip
/// for each module.
const MAX_EXCHANGES: u64 = 16;

/// The server, as one thread of one program uses it.
pub(crate) struct Server {
    pub(super) cache: Arc<ProgramCache>,
    pub(super) id: Digest,
    remote: Option<Remote>,
    token: OnceLock<Option<Token>>,
    /// How long the start has waited for the server so far. The maximum once that has failed.
    pub(super) waited: Duration,
    /// Modules that a lookup has covered.
    pub(super) scanned: FxHashSet<Place>,
    pub(super) has_scanned_image: bool,
}

/// Who publishes what this process saves.
pub(super) enum Publisher<'a> {
    Nobody,
    ThisProcess,
    Outbox(&'a Path),
}

/// What a server has refused one token in one namespace. It says nothing about any other.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Refusal {
    Read,
    Write,
    /// The token may write, but the server had no room, or failed for another reason.
    FailedWrite,
}

impl Server {
    /// `None` if no server is set, or nothing could be saved. Nothing is sent until it is needed.
    pub fn of(cache: &Arc<ProgramCache>) -> Option<Self> {
        let address = cache.config.server.as_ref().filter(|_| !cache.config.read_only)?;
        Some(Self {
            id: Digest::of(address.as_bytes()),
            cache: cache.clone(),
            remote: None,
            token: OnceLock::new(),
            waited: Duration::ZERO,
            scanned: FxHashSet::default(),
            has_scanned_image: false,
        })
    }

    /// Whether the server has yet to be given this record's program, and may be. A server can evict
    /// or lose what it had, so a publish counts only for that day.
    pub fn lacks(&self, record: &ImageRecord) -> bool {
        record.published_to != Some(self.has_it_today())
            && !matches!(self.publisher(), Publisher::Nobody)
    }

    /// The value of [`ImageRecord::published_to`] after a publish or a fetch.
    pub(super) fn has_it_today(&self) -> (Digest, Day) {
        (self.id, Day::today())
    }

    pub(super) fn publisher(&self) -> Publisher<'_> {
        let config = &self.cache.config;
        let is_read_only = self.token().is_some_and(Token::is_read_only);
        match &config.outbox {
            Some(outbox) if !config.signs() && (is_read_only || self.token().is_none()) => {
                Publisher::Outbox(outbox)
            }
            _ if !config.keys_allow_publishing() => Publisher::Nobody,
            _ if is_read_only || self.has_refused(Refusal::Write) => Publisher::Nobody,
            _ => Publisher::ThisProcess,
        }
    }

    /// `None` also if its file cannot be read, which the first exchange reports.
    fn token(&self) -> Option<&Token> {
        self.token.get_or_init(|| self.cache.config.read_token().unwrap_or_default()).as_ref()
    }

    fn marker(&self, refusal: Refusal) -> Digest {
        let namespace = self.cache.config.namespace.as_str().as_bytes();
        let token = self.token().map_or("", |token| &token.0).as_bytes();
        Digest::of_parts("preheat verdict", &[&self.id.0, namespace, token, &[refusal as u8]])
    }

    pub(super) fn has_refused(&self, refusal: Refusal) -> bool {
        let lately = if refusal == Refusal::Write { READ_ONLY_FOR } else { BACK_OFF };
        self.cache.store.is_marked(self.marker(refusal), lately)
    }

    pub(super) fn has_failed_lately(&self) -> bool {
        self.cache.store.is_marked(self.id, BACK_OFF) || self.has_refused(Refusal::Read)
    }

    /// Whether a start may wait for another exchange.
    pub(super) fn may_be_asked(&mut self, report: &mut Report) -> bool {
        if self.waited >= self.cache.config.timeout || report.exchanges >= MAX_EXCHANGES {
            return false;
        }
        if self.has_failed_lately() {
            report.miss(Reason::ServerResting, self.cache.config.server.as_deref().unwrap_or(""));
            self.waited = Duration::MAX;
        }
        self.waited != Duration::MAX
    }

    /// Runs one exchange. A failure is a miss. If the server refuses, `refusal` is what that means.
    pub(super) fn call<T>(
        &mut self,
        report: &mut Report,
        refusal: Refusal,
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
            if remote.is_read_only() && matches!(self.publisher(), Publisher::ThisProcess) {
                self.cache.store.mark(self.marker(Refusal::Write));
            }
            self.remote = Some(remote);
            answer
        });
        self.waited = self.waited.saturating_add(began.elapsed());
        answer.map_err(|error| self.fail(error, refusal, report)).ok()
    }

    /// Only a fault of the server's own keeps processes with other tokens from asking it.
    fn fail(&mut self, error: RemoteError, refusal: Refusal, report: &mut Report) {
        let store = &self.cache.store;
        match error {
            // Its payloads may still be signed, as part of other programs.
            RemoteError::Untrusted(_) => return report.miss(Reason::Untrusted, error),
            RemoteError::Refused(_) => store.mark(self.marker(refusal)),
            RemoteError::Credentials(_) | RemoteError::BadToken => {}
            // A server with a full disk, or without its bucket, still answers reads.
            RemoteError::Failed(_) | RemoteError::Busy(_) if refusal == Refusal::Write => {
                store.mark(self.marker(Refusal::FailedWrite));
            }
            _ => store.mark(self.id),
        }
        report.miss(Reason::ServerFailed, error);
        self.waited = Duration::MAX;
    }
}
