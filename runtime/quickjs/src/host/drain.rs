//! Drain scopes: waiting for a promise without running anyone else's work.

use std::{thread, time::Instant};

use rquickjs::{Ctx, FromJs, IntoJs, Promise, Result, Value};

use super::{Clock, stop::drain_jobs, timer_queue::TimerId, timers::Timers};
use crate::engine::{self, JobScope};
use crate::values::errors;

/// Sets aside every queued job and every timer. While it lasts, only newer ones run.
///
/// Dropping it puts the others back at the front, in order, and ends any scope inside it.
#[must_use = "the scope ends when it is dropped"]
pub struct DrainScope<'js> {
    jobs: JobScope<'js>,
    first_timer: TimerId,
}

impl<'js> DrainScope<'js> {
    /// Begins a scope, in a context of a [`crate::Runtime`].
    pub fn begin(ctx: &Ctx<'js>) -> Result<Self> {
        Self::new(ctx, false)
    }

    /// Begins a scope in which an import that was begun earlier can finish.
    pub fn admitting_loader_jobs(ctx: &Ctx<'js>) -> Result<Self> {
        Self::new(ctx, true)
    }

    pub(crate) fn new(ctx: &Ctx<'js>, runs_loader_jobs: bool) -> Result<Self> {
        let first_timer = Timers::of(ctx).next_id();
        Ok(Self { jobs: JobScope::begin(ctx, runs_loader_jobs)?, first_timer })
    }

    /// Runs the scope's jobs and timers until `value` settles, and gives what `await` would.
    ///
    /// It throws `ERR_WAIT_NEVER_ENDS` if they run out first, and whatever one of them throws.
    pub fn wait<T: FromJs<'js>>(&self, value: impl IntoJs<'js>) -> Result<T> {
        let ctx = &self.jobs.ctx;
        let (timers, promise) = (Timers::of(ctx), promise_of(value.into_js(ctx)?)?);
        drain_jobs(ctx)?;
        loop {
            if let Some(result) = promise.result() {
                return result;
            }
            let Some(wake) = timers.next_wake(self.first_timer) else {
                let message = "the wait can never end: its scope has no job or timer left";
                return Err(errors::plain(ctx, "ERR_WAIT_NEVER_ENDS", message));
            };
            let deadline = Clock::of(ctx).deadline.get().filter(|&deadline| deadline <= wake);
            thread::sleep(deadline.unwrap_or(wake).saturating_duration_since(Instant::now()));
            if deadline.is_some() {
                return Err(engine::halt(ctx));
            }
            for timer in timers.due(self.first_timer) {
                timers.fire(&timer)?;
                drain_jobs(ctx)?;
            }
        }
    }
}

/// A promise that follows `value`, and whose rejection is the caller's to report.
pub fn promise_of(value: Value<'_>) -> Result<Promise<'_>> {
    let (promise, resolve, _) = value.ctx().promise()?;
    resolve.call::<_, ()>((value,))?;
    engine::mark_handled(&promise);
    Ok(promise)
}
