//! The layer that ends a call whose client falls silent, or that takes too long altogether.

use axum::{
    body::{Body, HttpBody},
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use http_body_util::{BodyStream, StreamBody};
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_stream::StreamExt;
use tonic::Status;

use crate::{
    LimitsConfig,
    methods::is_watch,
    status::{CallError, CallResult, trailers},
};

pub(crate) async fn time_out(
    State(limits): State<LimitsConfig>,
    request: Request,
    next: Next,
) -> CallResult<Response> {
    if is_watch(request.uri().path()) {
        return Ok(next.run(request).await);
    }
    let (stall, longest) = (limits.stall_seconds.get(), limits.call_seconds.get());
    let (deadline, too_long) = (Instant::now() + longest, CallError::TooLong(longest));
    let request = request.map(|body| {
        let silent = move |_| Err(axum::Error::new(Status::from(CallError::Silent(stall))));
        let pieces = body.into_data_stream().timeout(stall);
        Body::from_stream(pieces.map(move |piece| piece.unwrap_or_else(silent)))
    });
    let response = timeout_at(deadline, next.run(request)).await.map_err(|_| too_long)?;
    if response.body().is_end_stream() {
        return Ok(response);
    }
    // An answer ends at its first trailers, whichever of the two streams they come from.
    let expiry = tokio_stream::once(()).then(move |()| async move {
        sleep_until(deadline).await;
        Ok(trailers(Err(CallError::TooLong(longest))))
    });
    Ok(response.map(|body| Body::new(StreamBody::new(BodyStream::new(body).merge(expiry)))))
}
