//! The layer that refuses a call at once while too many are in progress.
//!
//! tower's own limit lets go when an answer begins, and most of the work comes after that.

use std::{num::NonZeroU16, sync::Arc};

use axum::{
    body::Body,
    extract::{Request, State},
    middleware::Next,
    response::Response,
};
use http_body_util::BodyExt;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::is_watch;
use crate::{
    LimitsConfig,
    auth::Admitted,
    error::{CallError, CallResult},
};

#[derive(Clone)]
pub(crate) struct Slots {
    reads: Pool,
    writes: Pool,
}

#[derive(Clone)]
struct Pool {
    of: &'static str,
    size: NonZeroU16,
    free: Arc<Semaphore>,
}

impl Slots {
    pub fn new(limits: &LimitsConfig) -> Self {
        let pool = |of, size: NonZeroU16| Pool {
            of,
            size,
            free: Arc::new(Semaphore::new(size.get().into())),
        };
        Self { reads: pool("reads", limits.reads), writes: pool("writes", limits.writes) }
    }
}

impl Pool {
    fn take(self) -> CallResult<OwnedSemaphorePermit> {
        self.free.try_acquire_owned().map_err(|_| CallError::Busy(self.size, self.of))
    }
}

pub(crate) async fn shed(
    State(slots): State<Slots>,
    request: Request,
    next: Next,
) -> CallResult<Response> {
    // A health check has to get through, and a stranger must not be able to take a slot.
    let admitted = request.extensions().get::<Admitted>();
    let Some(admitted) = admitted.filter(|_| !is_watch(request.uri().path())) else {
        return Ok(next.run(request).await);
    };
    let slot = if admitted.writes { slots.writes } else { slots.reads }.take()?;
    Ok(next.run(request).await.map(|body| {
        Body::new(body.map_frame(move |frame| {
            let _held = &slot;
            frame
        }))
    }))
}
