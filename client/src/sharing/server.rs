//! Decides whether the server is asked at all, and turns its failures into misses.

use std::{
    path::Path,
    sync::{Arc, OnceLock},
    time::Duration,
};

use preheat_proto::{Digest, Token};

use super::connections::Connections;
use crate::{
    link::Day,
    program::ProgramCache,
    remote::{Remote, RemoteError},
    report::{Reason, Report},
    store::ImageRecord,
};

/// How long a server that failed is left alone, by every process that shares the store.
const BACK_OFF: Duration = Duration::from_secs(30);
/// How long the server's word that some credentials may not write is taken for true.
const READ_ONLY_FOR: Duration = Duration::from_secs(300);

/// The server, as one thread of one program uses it.
#[derive(Clone)]
pub(super) struct Server {
    pub(super) cache: Arc<ProgramCache>,
    pub(super) id: Digest,
    connections: Connections,
    token: OnceLock<Option<Token>>,
    /// Whether it has failed this thread, or was found to be resting.
    pub(super) has_failed: bool,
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
            connections: Connections::default(),
            token: OnceLock::new(),
            has_failed: false,
        })
    }

    pub fn over(self, connections: &Connections) -> Self {
        Self { connections: connections.clone(), ..self }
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
    pub(super) fn token(&self) -> Option<&Token> {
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

    /// False if it has failed this thread, or lately any process.
    pub(super) fn may_be_asked(&mut self, report: &mut Report) -> bool {
        if !self.has_failed && self.has_failed_lately() {
            report.miss(Reason::ServerResting, self.url());
            self.has_failed = true;
        }
        !self.has_failed
    }

    pub(super) fn url(&self) -> &str {
        self.cache.config.server.as_deref().unwrap_or("")
    }

    /// Runs one exchange. A failure is a miss. If the server refuses, `refusal` is what that means.
    pub(super) fn call<T>(
        &mut self,
        report: &mut Report,
        refusal: Refusal,
        exchange: impl FnOnce(&Remote) -> Result<T, RemoteError>,
    ) -> Option<T> {
        let answer = self.connections.lend((&self.cache.config, self.token()), |remote| {
            let (before, untrusted) = (remote.traffic(), remote.untrusted_hits());
            let answer = exchange(remote);
            report.fetched_bytes += remote.traffic().fetched_bytes - before.fetched_bytes;
            report.pushed_bytes += remote.traffic().pushed_bytes - before.pushed_bytes;
            for _ in untrusted..remote.untrusted_hits() {
                report.miss(Reason::Untrusted, "no trusted key signed a payload of the server's");
            }
            if remote.is_read_only() && matches!(self.publisher(), Publisher::ThisProcess) {
                self.cache.store.mark(self.marker(Refusal::Write));
            }
            answer
        });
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
        self.has_failed = true;
    }
}
