//! The runtime's age and its time limit. The limit applies to one call from the host, or to one
//! callback, together with the jobs that follow it.

use std::cell::Cell;
use std::time::{Duration, Instant};

use rquickjs::Ctx;

use super::state::per_runtime;
use crate::engine;

pub struct Clock {
    /// When the runtime started.
    pub origin: Instant,
    pub limit: Option<Duration>,
    /// When the scripts that are running now reach the limit.
    pub deadline: Cell<Option<Instant>>,
}

per_runtime!(Clock);

impl Clock {
    pub fn start(&self, ctx: &Ctx<'_>) {
        if let Some(limit) = self.limit {
            self.deadline.set(Instant::now().checked_add(limit));
            engine::halt_after(ctx, Some(limit));
        }
    }

    pub fn stop(&self, ctx: &Ctx<'_>) {
        if self.deadline.take().is_some() {
            engine::halt_after(ctx, None);
        }
    }
}
