//! The layer that ends a call whose client falls silent, or that takes too long altogether.

use std::time::Duration;

use axum::{
    body::{Body, HttpBody},
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use http::HeaderMap;
use http_body_util::{BodyStream, StreamBody};
use tokio::time::{Instant, sleep_until, timeout_at};
use tokio_stream::StreamExt;
use tonic::Status;

use crate::{
    LimitsConfig,
    methods::{Method, stated_length},
    status::{CallError, CallResult, trailers},
};

/// The bytes of an artifact for which its call gets one more second.
const SLOWEST_RATE: u64 = 256 << 10;

pub(crate) async fn time_out(
    State(limits): State<LimitsConfig>,
    request: Request,
    next: Next,
) -> CallResult<Response> {
    let method = Method::of(&request);
    if method.is_watch {
        return Ok(next.run(request).await);
    }
    // A body that states no length may be as long as any.
    let time_for_body = |headers: &HeaderMap| {
        let length = stated_length(headers).unwrap_or(u64::MAX).min(limits.artifact_size.as_u64());
        Duration::from_secs(length / SLOWEST_RATE)
    };
    let stall = limits.stall_seconds.get();
    let mut longest = limits.call_seconds.get();
    if !method.is_grpc && !request.body().is_end_stream() {
        longest += time_for_body(request.headers());
    }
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
    if !method.is_grpc {
        // Plain HTTP has no status at its end, so a late answer can only be broken off.
        let deadline = deadline + time_for_body(response.headers());
        let in_time = move |piece| match Instant::now() < deadline {
            true => piece,
            false => Err(axum::Error::new("the answer took too long")),
        };
        return Ok(response.map(|body| Body::from_stream(body.into_data_stream().map(in_time))));
    }
    // An answer ends at its first trailers, whichever of the two streams they come from.
    let expiry = tokio_stream::once(()).then(move |()| async move {
        sleep_until(deadline).await;
        Ok(trailers(Err(CallError::TooLong(longest))))
    });
    Ok(response.map(|body| Body::new(StreamBody::new(BodyStream::new(body).merge(expiry)))))
}
