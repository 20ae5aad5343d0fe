//! Turborepo's remote cache: <https://turborepo.dev/docs/openapi>.

use std::{collections::BTreeMap, sync::Arc};

use axum::{body::Body, extract::Request, response::Response};
use bytesize::ByteSize;
use futures_util::{StreamExt, TryStreamExt, stream};
use http::{
    HeaderMap, HeaderValue, StatusCode,
    header::{ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS},
};
use preheat_proto::grpc::limits;
use serde::Deserialize;
use serde_json::{Value, json};
use tonic::Status;

use super::{
    Tasks,
    download::{describe, found},
    key_of, response, text,
    upload::Incoming,
};
use crate::{
    cache::IfPresent,
    call::Call,
    methods::{Action, Route, Tool},
    status::{CallError, CallResult, http_status},
    store::Artifact,
    telemetry::Lookup,
};

const DURATION: &str = "x-artifact-duration";
/// The headers that are kept with an artifact, and their names in the answer to a query.
const NOTES: [(&str, &str); 4] = [
    (DURATION, "taskDurationMs"),
    ("x-artifact-tag", "tag"),
    ("x-artifact-sha", "sha"),
    ("x-artifact-dirty-hash", "dirtyHash"),
];
/// The specification's limit for a tag, which is the longest of them.
const LONGEST_NOTE: usize = 600;
const LARGEST_JSON: ByteSize = ByteSize::mib(1);
/// The keys of a query that are looked up at once. With a bucket, each is a request to it.
const IN_FLIGHT: usize = 16;

pub(super) async fn answer(tasks: &Tasks, route: Route, request: Request) -> CallResult<Response> {
    let (call, key) =
        (Call::new(&tasks.cache, request.extensions()), key_of(route.tool, &route.key));
    Ok(match route.action {
        Action::Get => hit_or_miss(tasks.download(&call?, Lookup::Turbo, key?).await?),
        Action::Head => {
            let artifact = describe(&call?, Lookup::Turbo, key?).await?;
            hit_or_miss(artifact.map(|artifact| (artifact, Body::empty())))
        }
        Action::Put => {
            let (notes, url) = (notes(request.headers())?, request.uri().to_string());
            let body = Incoming::new(request, tasks.largest)?;
            // `turbo run --force`, or a new key for signatures, has to replace what is there.
            tasks.upload(&call?, key?, notes, IfPresent::Replace, body).await?;
            json(StatusCode::OK, json!({ "urls": [url] }))
        }
        Action::Query => query(&call?, Incoming::new(request, LARGEST_JSON)?).await?,
        Action::Status => json(StatusCode::OK, json!({ "status": "enabled" })),
        // The server counts its hits and misses itself.
        Action::Events => text(StatusCode::OK, ""),
        Action::Preflight => preflight(),
    })
}

fn notes(headers: &HeaderMap) -> CallResult<BTreeMap<String, String>> {
    let sent = NOTES.iter().filter_map(|&(name, _)| Some((name, headers.get(name)?)));
    let checked = |(name, value): (&str, &HeaderValue)| {
        let broken = |rule| Err(CallError::Malformed(format!("{name} has to be {rule}")));
        match value.to_str() {
            Ok(text) if name == DURATION && text.parse::<u64>().is_err() => {
                broken("a whole number")
            }
            Ok(text) if text.len() <= LONGEST_NOTE => Ok((name.into(), text.into())),
            _ => broken(&format!("at most {LONGEST_NOTE} characters of ASCII")),
        }
    };
    sent.map(checked).collect()
}

fn hit_or_miss(artifact: Option<(Artifact, Body)>) -> Response {
    let Some((artifact, body)) = artifact else {
        return error(StatusCode::NOT_FOUND, "NotFound", "there is no such artifact");
    };
    let mut response = found(&artifact, body);
    for (name, _) in NOTES {
        if let Some(value) = artifact.notes.get(name).and_then(|text| text.parse().ok()) {
            response.headers_mut().insert(name, value);
        }
    }
    response
}

async fn query(call: &Arc<Call>, body: Incoming) -> CallResult<Response> {
    #[derive(Deserialize)]
    struct Query {
        hashes: Vec<String>,
    }
    let Query { hashes } = serde_json::from_slice(&body.whole().await?)
        .map_err(|error| CallError::Malformed(format!("the query is malformed: {error}")))?;
    limits::MESSAGE_ITEMS.check(hashes.len() as u64)?;
    let look_up = |hash: String| async move {
        let artifact = describe(call, Lookup::Turbo, key_of(Tool::Turbo, &hash)?).await?;
        CallResult::Ok((hash, artifact.map_or(Value::Null, summary)))
    };
    let answers = stream::iter(hashes).map(look_up).buffered(IN_FLIGHT).try_collect().await?;
    Ok(json(StatusCode::OK, Value::Object(answers)))
}

fn summary(Artifact { size, mut notes, .. }: Artifact) -> Value {
    let duration = notes.remove(DURATION).and_then(|text| text.parse::<u64>().ok());
    let mut summary = json!({ "size": size, "taskDurationMs": duration.unwrap_or(0) });
    for (header, field) in NOTES {
        if let Some(text) = notes.remove(header) {
            summary[field] = text.into();
        }
    }
    summary
}

/// With `--preflight`, Turborepo sends its token only if this allows it. No origin is allowed.
fn preflight() -> Response {
    let mut response = text(StatusCode::OK, "");
    let headers = "Authorization, Content-Type, User-Agent, x-artifact-duration, x-artifact-tag, \
                   x-artifact-sha, x-artifact-dirty-hash";
    response.headers_mut().extend([
        (ACCESS_CONTROL_ALLOW_HEADERS, HeaderValue::from_static(headers)),
        (ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, HEAD, PUT, POST")),
    ]);
    response
}

pub(super) fn failure(status: &Status) -> Response {
    error(http_status(status.code()), &format!("{:?}", status.code()), status.message())
}

/// The specification has the two fields at the top, and Turborepo looks for them under `error`.
fn error(status: StatusCode, code: &str, message: &str) -> Response {
    let error = json!({ "code": code, "message": message });
    json(status, json!({ "code": code, "message": message, "error": error }))
}

fn json(status: StatusCode, value: Value) -> Response {
    let text = value.to_string();
    response(status, "application/json", text.len() as u64, text.into())
}
