//! Nx's self-hosted cache: <https://nx.dev/docs/kb/self-hosted-caching>.

use axum::{extract::Request, response::Response};
use http::StatusCode;
use tonic::{Code, Status};

use super::{Tasks, download::found, key_of, text, upload::Incoming};
use crate::{
    cache::IfPresent,
    call::Call,
    methods::{Action, Route},
    status::{CallResult, http_status},
    telemetry::Lookup,
};

pub(super) async fn answer(tasks: &Tasks, route: Route, request: Request) -> CallResult<Response> {
    let (call, key) =
        (Call::new(&tasks.cache, request.extensions())?, key_of(route.tool, &route.key)?);
    if route.action != Action::Put {
        return Ok(match tasks.download(&call, Lookup::Nx, key).await? {
            Some((artifact, body)) => found(&artifact, body),
            None => text(StatusCode::NOT_FOUND, "there is no such artifact"),
        });
    }
    let body = Incoming::new(request, tasks.largest)?;
    let is_saved = !call.blocking(move |call| call.own().has_artifact(key)).await?
        && tasks.upload(&call, key, Default::default(), IfPresent::Keep, body).await?;
    Ok(match is_saved {
        true => text(StatusCode::OK, ""),
        false => text(StatusCode::CONFLICT, "the key has an artifact already"),
    })
}

/// Nx takes only 404 for a read, and 403 or 409 for a write, as a plain no. On any other status it
/// tries again or fails the build. That is right for a mistake in the set-up, but a fault of the
/// cache must cost no more than a miss.
pub(super) fn failure(action: Action, status: &Status) -> Response {
    let told = match status.code() {
        code @ (Code::Unauthenticated | Code::PermissionDenied | Code::InvalidArgument) => {
            http_status(code)
        }
        _ if action == Action::Put => StatusCode::FORBIDDEN,
        _ => StatusCode::NOT_FOUND,
    };
    text(told, status.message())
}
