//! Why scripts stopped before they were done.

use rquickjs::{Ctx, Error, Result};

use super::console;
use super::state::State;
use crate::engine;

/// A call into scripts did not give a value. The runtime can be used again.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// Nothing handled an exception or a rejection. Holds the value as `console.error` shows it.
    #[error("{0}")]
    Uncaught(String),
    /// They ran for longer than the time limit.
    #[error("the script ran for longer than its time limit")]
    TimedOut,
    /// They called `process.exit`, with this status.
    #[error("the script exited with status {0}")]
    Exited(i32),
}

impl Stop {
    /// Takes the pending exception, and lifts any halt.
    pub(super) fn of(ctx: &Ctx<'_>, error: Error) -> Self {
        let text = match error {
            _ if engine::is_halted(ctx) => String::new(),
            Error::Exception => console::format(&[ctx.catch()]).unwrap_or_else(|_| {
                ctx.catch();
                "An uncaught value threw another exception while it was being printed".to_owned()
            }),
            error => error.to_string(),
        };
        // Printing runs code too.
        if !engine::is_halted(ctx) {
            return Self::Uncaught(text);
        }
        engine::lift_halt(ctx);
        let state = State::of(ctx);
        match state.exited.take() {
            true => Self::Exited(state.exit_code.take().unwrap_or(0)),
            false => Self::TimedOut,
        }
    }
}

/// A halt arrives as an exception, as a rejection or not at all, so the flag decides.
pub fn unless_halted(ctx: &Ctx<'_>) -> Result<()> {
    if engine::is_halted(ctx) { Err(Error::Exception) } else { Ok(()) }
}

/// Runs the jobs that are queued, and those that they queue.
pub fn drain_jobs(ctx: &Ctx<'_>) -> Result<()> {
    if let Err(failure) = ctx.drain_jobs() {
        return Err(ctx.throw(failure.into_value(ctx)?));
    }
    unless_halted(ctx)
}

/// Does `work` as one stretch.
pub fn limited<T>(ctx: &Ctx<'_>, work: impl FnOnce() -> Result<T>) -> std::result::Result<T, Stop> {
    let state = State::of(ctx);
    state.start_clock(ctx);
    let result = work().and_then(|value| unless_halted(ctx).map(|()| value));
    let result = result.map_err(|error| Stop::of(ctx, error));
    state.stop_clock(ctx);
    #[cfg(feature = "tokio")]
    state.tasks.note_activity();
    result
}
