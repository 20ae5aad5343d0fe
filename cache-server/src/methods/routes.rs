//! The HTTP requests of task runners.
//!
//! ```text
//! /v8/artifacts[/status | /events | /KEY]?slug=NAMESPACE    Turborepo
//! /nx/NAMESPACE/v1/cache/KEY                                Nx
//! ```

use http::{Method, Uri};
use preheat_proto::Namespace;

use super::Right::{self, Read, Write};

/// The task runner whose protocol a request follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Tool {
    Turbo,
    Nx,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Get,
    Head,
    Put,
    Query,
    Status,
    Events,
    Preflight,
}

/// What an HTTP request asks for. The layers find it among the request's extensions.
#[derive(Clone, Debug)]
pub(crate) struct Route {
    pub tool: Tool,
    pub action: Action,
    /// As the client wrote it, and so perhaps not a valid name.
    pub namespace: String,
    /// The tool's own hash of a task. Empty if the action has none.
    pub key: String,
}

impl Route {
    pub fn parse(method: &Method, uri: &Uri) -> Option<Self> {
        use {Action::*, Tool::*};

        // Both tools append a path to the URL that they are given, which may end in a slash.
        let parts = Vec::from_iter(uri.path().split('/').filter(|part| !part.is_empty()));
        let (tool, action, key) = match (method.as_str(), &parts[..]) {
            ("GET", ["nx", _, "v1", "cache", key]) => (Nx, Get, *key),
            ("PUT", ["nx", _, "v1", "cache", key]) => (Nx, Put, *key),
            ("OPTIONS", ["v8", "artifacts", ..]) => (Turbo, Preflight, ""),
            ("POST", ["v8", "artifacts"]) => (Turbo, Query, ""),
            ("POST", ["v8", "artifacts", "events"]) => (Turbo, Events, ""),
            ("GET", ["v8", "artifacts", "status"]) => (Turbo, Status, ""),
            ("GET", ["v8", "artifacts", key]) => (Turbo, Get, *key),
            ("HEAD", ["v8", "artifacts", key]) => (Turbo, Head, *key),
            ("PUT", ["v8", "artifacts", key]) => (Turbo, Put, *key),
            _ => return None,
        };
        let namespace = if tool == Nx { parts[1].into() } else { team(uri) };
        Some(Self { tool, action, namespace, key: key.into() })
    }

    pub(super) fn name_and_right(&self) -> (&'static str, Option<Right>) {
        match (self.tool, self.action) {
            (Tool::Nx, Action::Put) => ("nx/Put", Some(Write)),
            (Tool::Nx, _) => ("nx/Get", Some(Read)),
            (_, Action::Get) => ("turbo/Get", Some(Read)),
            (_, Action::Head) => ("turbo/Head", Some(Read)),
            (_, Action::Put) => ("turbo/Put", Some(Write)),
            (_, Action::Query) => ("turbo/Query", Some(Read)),
            (_, Action::Status) => ("turbo/Status", Some(Read)),
            (_, Action::Events) => ("turbo/Events", Some(Read)),
            (_, Action::Preflight) => ("turbo/Preflight", None),
        }
    }
}

/// The slug comes first. It is what `TURBO_TEAM` sets, and the id may be left from a `turbo link`.
fn team(uri: &Uri) -> String {
    let value = |name| {
        let mut pairs = url::form_urlencoded::parse(uri.query()?.as_bytes());
        pairs.find(|(key, _)| key == name).map(|(_, value)| value.into_owned())
    };
    value("slug").or_else(|| value("teamId")).unwrap_or_else(|| Namespace::default().to_string())
}
