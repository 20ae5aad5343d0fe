//! What this process's credentials allow, as far as is known without asking the server.

use std::{path::Path, time::Duration};

use preheat_proto::{Digest, Token};

use super::Server;

/// How long the server's word that some credentials may not write is taken for true.
const READ_ONLY_FOR: Duration = Duration::from_secs(300);

/// Who publishes what a process learns.
pub(super) enum Publisher<'a> {
    Nobody,
    ThisProcess,
    Outbox(&'a Path),
}

/// What a server has said to one token in one namespace. It says nothing about any other.
#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Refused,
    ReadOnly,
    /// It had no room for a publish, or could not take one for another reason.
    PublishFailed,
}

impl Server {
    /// `None` also if its file cannot be read, which the first exchange reports.
    fn token(&self) -> Option<&Token> {
        self.token.get_or_init(|| self.cache.config.read_token().unwrap_or_default()).as_ref()
    }

    pub(super) fn publisher(&self) -> Publisher<'_> {
        let config = &self.cache.config;
        let is_read_only = self.token().is_some_and(Token::is_read_only);
        match &config.outbox {
            Some(outbox) if !config.signs() && (is_read_only || self.token().is_none()) => {
                Publisher::Outbox(outbox)
            }
            _ if !config.keys_allow_publishing() => Publisher::Nobody,
            _ if is_read_only || self.was_told(Verdict::ReadOnly, READ_ONLY_FOR) => {
                Publisher::Nobody
            }
            _ => Publisher::ThisProcess,
        }
    }

    fn marker(&self, verdict: Verdict) -> Digest {
        let namespace = self.cache.config.namespace.as_str().as_bytes();
        let token = self.token().map_or("", |token| &token.0).as_bytes();
        Digest::of_parts("preheat verdict", &[&self.id.0, namespace, token, &[verdict as u8]])
    }

    pub(super) fn was_told(&self, verdict: Verdict, within: Duration) -> bool {
        self.cache.store.since_failure(self.marker(verdict)).is_some_and(|since| since < within)
    }

    pub(super) fn note(&self, verdict: Verdict) {
        // In a store that cannot be written, each process finds out for itself.
        let _ = self.cache.store.note_failure(self.marker(verdict));
    }

    /// The server has answered a read by saying that these credentials may not write.
    pub(super) fn note_read_only(&self) {
        if matches!(self.publisher(), Publisher::ThisProcess) {
            self.note(Verdict::ReadOnly);
        }
    }
}
