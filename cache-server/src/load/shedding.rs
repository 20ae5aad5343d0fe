//! The layer that refuses a call at once while too many are in progress.
//!
//! tower's own limit stops counting a call when its answer begins, before most of the work.

use std::sync::Arc;

use axum::{
    body::Body,
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use http_body_util::BodyExt;
use tokio::sync::Semaphore;

use crate::{
    LimitsConfig,
    auth::Access,
    methods::Method,
    status::{CallError, CallResult},
};

/// The calls that may still begin.
#[derive(Clone)]
pub(crate) struct Slots {
    limits: LimitsConfig,
    reads: Arc<Semaphore>,
    writes: Arc<Semaphore>,
    uploads: Arc<Semaphore>,
}

impl Slots {
    pub fn new(limits: LimitsConfig) -> Self {
        let [reads, writes, uploads] = [limits.reads, limits.writes, limits.artifact_uploads]
            .map(|most| Arc::new(Semaphore::new(most.get().into())));
        Self { limits, reads, writes, uploads }
    }
}

pub(crate) async fn shed(
    State(slots): State<Slots>,
    request: Request,
    next: Next,
) -> CallResult<Response> {
    // Health checks need no token. They take no slot, so they always get through and starve nobody.
    let (access, method) = (request.extensions().get::<Access>(), Method::of(&request));
    let Some(access) = access.filter(|_| !method.is_watch) else {
        return Ok(next.run(request).await);
    };
    let (free, busy) = match access.writes {
        true if !method.is_grpc => {
            (slots.uploads, CallError::Busy(slots.limits.artifact_uploads, "uploads"))
        }
        true => (slots.writes, CallError::Busy(slots.limits.writes, "writes")),
        false => (slots.reads, CallError::Busy(slots.limits.reads, "reads")),
    };
    let slot = free.try_acquire_owned().map_err(|_| busy)?;
    Ok(next.run(request).await.map(|body| {
        Body::new(body.map_frame(move |frame| {
            let _held = &slot;
            frame
        }))
    }))
}
