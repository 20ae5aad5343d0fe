//! Setting jobs aside, and stopping scripts.

#![allow(unsafe_code, reason = "calls into `scopes.c` and `halt.c`")]

use std::time::Duration;

use rquickjs::{Context, Ctx, Error, Promise, Result, qjs};

use super::ffi::{self, raw, runtime};

/// Tells live contexts apart, and keeps none alive.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct ContextId(usize);

impl ContextId {
    pub fn of(ctx: &Ctx<'_>) -> Self {
        Self(raw(ctx).addr())
    }
}

/// Sets the queued jobs aside until this scope, or one that encloses it, is dropped.
pub(crate) struct JobScope<'js> {
    pub ctx: Ctx<'js>,
    number: u64,
}

impl<'js> JobScope<'js> {
    pub fn begin(ctx: &Ctx<'js>, runs_loader_jobs: bool) -> Result<Self> {
        // SAFETY: the context is live.
        match unsafe { ffi::ph_begin_scope(raw(ctx), runs_loader_jobs) } {
            0 => Err(Error::Exception),
            number => Ok(Self { ctx: ctx.clone(), number }),
        }
    }
}

impl Drop for JobScope<'_> {
    fn drop(&mut self) {
        // SAFETY: the runtime is live, and C keeps the scopes.
        unsafe { ffi::ph_end_scope(runtime(&self.ctx), self.number) }
    }
}

#[cfg(feature = "tokio")]
pub(crate) fn has_jobs(ctx: &Ctx<'_>) -> bool {
    // SAFETY: the runtime is live.
    unsafe { qjs::JS_IsJobPending(runtime(ctx)) }
}

/// Keeps a promise's rejection from being reported.
pub(crate) fn mark_handled(promise: &Promise<'_>) {
    // SAFETY: the value is live, and only borrowed.
    unsafe { qjs::JS_PromiseMarkAsHandled(raw(promise.ctx()), promise.as_raw()) }
}

/// Drops the only handle of a context, and frees its jobs. `first` must be the runtime's first
/// context, because only its handle lasts as long as scripts can run.
pub(crate) fn free_context(context: Context, first: &Context, clean_up: impl FnOnce(&Ctx<'_>)) {
    // SAFETY: the extra reference keeps the context alive while `rquickjs` frees its own data, to
    // which the context would otherwise go on pointing. The runtime's lock may be taken, but only
    // by this thread.
    unsafe {
        let ctx = Ctx::from_raw(context.as_raw());
        clean_up(&ctx);
        drop(context);
        ffi::ph_retire_context(raw(&ctx), first.as_raw().as_ptr());
    }
}

/// Throws an uncatchable error, and makes every later call and jump throw one too. This replaces
/// the runtime's interrupt handler.
pub(crate) fn halt(ctx: &Ctx<'_>) -> Error {
    // SAFETY: the context is live.
    unsafe { ffi::ph_halt(raw(ctx)) };
    Error::Exception
}

/// Halts whatever is still running after `time`. `None` cancels an earlier call.
pub(crate) fn halt_after(ctx: &Ctx<'_>, time: Option<Duration>) {
    let nanoseconds = time.map_or(0, |time| time.as_nanos().clamp(1, 1 << 62) as u64);
    // SAFETY: the runtime is live.
    unsafe { ffi::ph_halt_after(runtime(ctx), nanoseconds) }
}

pub(crate) fn is_halted(ctx: &Ctx<'_>) -> bool {
    // SAFETY: the runtime is live.
    unsafe { ffi::ph_is_halted(runtime(ctx)) }
}

/// Undoes a halt, so that the embedder can use the runtime again.
pub(crate) fn lift_halt(ctx: &Ctx<'_>) {
    // SAFETY: the runtime is live.
    unsafe { ffi::ph_lift_halt(runtime(ctx)) };
    ctx.catch();
}

/// The context that was halted, or else that of the last job that threw.
#[cfg(feature = "tokio")]
pub(crate) fn failed_context(ctx: &Ctx<'_>) -> ContextId {
    // SAFETY: the runtime is live, and the result is never followed.
    ContextId(unsafe { ffi::ph_culprit(runtime(ctx)) }.addr())
}
