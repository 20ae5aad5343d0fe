//! The remote caches of the task runners Turborepo and Nx: two HTTP protocols over artifacts.
//!
//! Their requests pass the same layers as gRPC calls, and fail with the same errors. Each tool's
//! file then says how that tool is told of a failure.

mod download;
mod nx;
mod turbo;
mod upload;

use std::{sync::Arc, time::Duration};

use axum::{
    Router,
    body::Body,
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use bytes::Bytes;
use bytesize::ByteSize;
use http::{
    HeaderValue, StatusCode,
    header::{CACHE_CONTROL, CONTENT_LENGTH, CONTENT_TYPE, WWW_AUTHENTICATE},
};
use tokio::sync::Semaphore;
use tonic::{Code, Status};

use crate::{
    LimitsConfig,
    answers::AnswerMemory,
    cache::{ArtifactKey, Cache},
    load::discard_leftovers,
    methods::{Route, Tool},
    status::{CallError, CallResult, http_status},
};

/// How much of an artifact moves between the disk and a connection at a time.
const PIECE: usize = 256 << 10;
/// Uploads that are being saved at once. With a bucket, each keeps a thread until it is there.
const SAVES: usize = 32;

/// What the handlers share.
struct Tasks {
    cache: Arc<Cache>,
    memory: Arc<AnswerMemory>,
    largest: ByteSize,
    saves: Semaphore,
}

pub(crate) fn router(cache: Arc<Cache>, memory: Arc<AnswerMemory>, limits: LimitsConfig) -> Router {
    let tasks =
        Tasks { cache, memory, largest: limits.artifact_size, saves: Semaphore::new(SAVES) };
    Router::new().fallback(answer).with_state(Arc::new(tasks))
}

async fn answer(State(tasks): State<Arc<Tasks>>, mut request: Request) -> CallResult<Response> {
    let route: Route = request.extensions_mut().remove().ok_or(CallError::NoRoute)?;
    match route.tool {
        Tool::Turbo => turbo::answer(&tasks, route, request).await,
        Tool::Nx => nx::answer(&tasks, route, request).await,
    }
}

/// The outermost layer, which tells the others what a request asks for.
pub(crate) async fn prepare(State(stall): State<Duration>, mut request: Request) -> Request {
    if let Some(route) = Route::parse(request.method(), request.uri()) {
        request.extensions_mut().insert(route);
    }
    discard_leftovers(request, stall)
}

/// The layer that turns a failure into what the tool understands.
pub(crate) async fn translate(request: Request, next: Next) -> Response {
    let route = request.extensions().get::<Route>().map(|route| (route.tool, route.action));
    let mut response = next.run(request).await;
    if let Some(status) = response.extensions_mut().remove::<Status>() {
        response = match route {
            Some((Tool::Turbo, _)) => turbo::failure(&status),
            Some((Tool::Nx, action)) => nx::failure(action, &status),
            None => text(http_status(status.code()), status.message()),
        };
        if status.code() == Code::Unauthenticated {
            response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
        }
        // The metrics and the log get the true cause, whatever the tool was told.
        response.extensions_mut().insert(status);
    }
    // A proxy that kept an answer would give it to callers whose rights nobody has checked.
    response.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

fn key_of(tool: Tool, key: &str) -> CallResult<ArtifactKey> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    if !(1..=128).contains(&key.len()) || !key.bytes().all(is_plain) {
        let rule = "an artifact's key has 1 to 128 letters, digits, '-', '_' or '.'";
        return Err(CallError::Malformed(rule.into()));
    }
    Ok(ArtifactKey::new(tool.into(), key))
}

/// The layers around a body hide its length, so every answer states it.
fn response(status: StatusCode, kind: &'static str, length: u64, body: Body) -> Response {
    let mut response = Response::new(body);
    *response.status_mut() = status;
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response.headers_mut().insert(CONTENT_LENGTH, length.into());
    response
}

/// Nx shows the text of a refusal only if its type is exactly this, with no charset.
fn text(status: StatusCode, text: &str) -> Response {
    let bytes = Bytes::copy_from_slice(text.as_bytes());
    response(status, "text/plain", bytes.len() as u64, bytes.into())
}
