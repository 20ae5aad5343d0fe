//! Keeps web pages away from the HTTP requests.
//!
//! A page can make its visitor's browser call a port on loopback. If the page's own host name is
//! then pointed at 127.0.0.1 (DNS rebinding), the browser even lets it write and read the answers.

use std::net::IpAddr;

use axum::extract::Request;
use http::{
    header::{HOST, ORIGIN},
    uri::Authority,
};

use crate::{
    Config,
    status::{CallError, CallResult},
};

pub(super) struct Browsers {
    /// The host that the server listens on, if being on loopback is all that guards it.
    only_host: Option<String>,
}

impl Browsers {
    pub fn new(Config { listen, auth, tls, .. }: &Config) -> Self {
        // With TLS, a browser would find that the certificate is not for the page's host.
        let is_guarded = auth.tokens.is_some() || auth.allow_unauthenticated || tls.cert.is_some();
        let host = listen.rsplit_once(':').map_or("", |(host, _)| host);
        Self { only_host: (!is_guarded).then(|| host.into()) }
    }

    pub fn refuse(&self, request: &Request) -> CallResult<()> {
        // A page cannot remove these. Its browser sends the first with every write.
        let headers = request.headers();
        if headers.contains_key(ORIGIN) || headers.contains_key("sec-fetch-site") {
            return Err(CallError::FromBrowser);
        }
        let Some(own) = &self.only_host else { return Ok(()) };
        let in_header = || Authority::try_from(headers.get(HOST)?.as_bytes()).ok();
        let authority = request.uri().authority().cloned().or_else(in_header);
        let host = authority.as_ref().map_or("", Authority::host);
        let is_own = [own, "localhost"].iter().any(|name| host.eq_ignore_ascii_case(name))
            || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
        if is_own { Ok(()) } else { Err(CallError::ForeignHost) }
    }
}
