//! How a program ends, and why scripts stop before they are done.

use std::cell::Cell;

use rquickjs::{Ctx, Error, Result};

use super::state::per_runtime;
use crate::{engine, values::inspect};

/// What scripts have asked for through `process.exit` and `process.exitCode`.
#[derive(Default)]
pub struct Exit {
    pub code: Cell<Option<i32>>,
    /// Whether it is `process.exit`, and not the time limit, that is halting the engine.
    pub is_halting: Cell<bool>,
    /// Whether `process.exit` has ended the program.
    pub has_ended: Cell<bool>,
}

per_runtime!(Exit);

/// How a program ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    /// It ran out of work or called `process.exit`, with this status.
    Exited(i32),
    /// Nothing handled an exception or a rejection. Holds the value as `console.error` shows it,
    /// without the final newline.
    Uncaught(String),
    /// It ran out of work while the entry was suspended at a top-level `await`.
    Unsettled,
}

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
            Error::Exception => inspect::format(&[ctx.catch()]).unwrap_or_else(|_| {
                ctx.catch();
                "An uncaught value threw another exception while it was being printed".to_owned()
            }),
            error => error.to_string(),
        };
        // Printing the value may have run a script, which may have been halted.
        if !engine::is_halted(ctx) {
            return Self::Uncaught(text);
        }
        engine::lift_halt(ctx);
        let exit = Exit::of(ctx);
        match exit.is_halting.take() {
            true => Self::Exited(exit.code.take().unwrap_or(0)),
            false => Self::TimedOut,
        }
    }
}

/// Fails if the engine was halted. A result alone does not tell, because the engine may turn the
/// halt into a rejection, or swallow it.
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
