//! The globals that scripts expect of a host, and the event loop behind them.
//!
//! All of it is native code, so installing it never runs the compiler. `docs/globals.md` lists
//! what exists and how it differs from Node.

mod console;
mod drain;
mod engine;
pub(crate) mod errors;
mod event_loop;
mod inspect;
mod lazy;
pub(crate) mod native;
mod output;
mod performance;
mod process;
pub(crate) mod reflect;
mod rejections;
#[cfg(feature = "tokio")]
pub(crate) mod serve;
mod state;
mod stop;
#[cfg(feature = "tokio")]
mod tasks;
#[cfg(test)]
mod tests;
mod timer_queue;
mod timers;
mod web;

use std::io::{self, Write};
use std::time::Duration;

use rquickjs::{Context, Ctx, Promise, Result, Runtime};

use self::native::Visibility::{Enumerable, Hidden};
use self::state::State;
pub(crate) use self::stop::limited;
#[cfg(feature = "tokio")]
pub use self::tasks::spawn;
pub use self::{drain::DrainScope, stop::Stop};
use crate::engine::ContextId;

/// What a script sees of the process around it.
pub struct HostOptions {
    /// `process.argv`, whole: by convention the program, the script, then the arguments.
    pub argv: Vec<String>,
    /// `process.env`. `None` stands for this process's own variables, read at first use.
    pub env: Option<Vec<(String, String)>>,
    /// Where `console.log` and `process.stdout` write.
    pub stdout: Box<dyn Write>,
    /// Where `console.error` and `process.stderr` write.
    pub stderr: Box<dyn Write>,
}

impl Default for HostOptions {
    fn default() -> Self {
        Self {
            argv: Vec::new(),
            env: None,
            stdout: Box::new(io::stdout()),
            stderr: Box::new(io::stderr()),
        }
    }
}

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

/// The globals and the event loop of one runtime.
///
/// Its state belongs to the runtime and is freed with it, so the two may be dropped in any order.
#[derive(Debug)]
#[non_exhaustive]
pub struct Host;

impl Host {
    /// Defines the globals in `context` and takes over the runtime's promise rejection tracker.
    ///
    /// Fails if the runtime already has a host.
    pub fn install(runtime: &Runtime, context: &Context, options: HostOptions) -> Result<Self> {
        context.with(|ctx| {
            State::attach(&ctx, options)?;
            Self::enter(&ctx)
        })?;
        runtime.set_host_promise_rejection_tracker(Some(Box::new(rejections::track)));
        Ok(Self)
    }

    /// Defines the globals in a context of a runtime that has a host.
    pub fn enter(ctx: &Ctx<'_>) -> Result<()> {
        let globals = ctx.globals();
        native::define(&globals, "global", globals.clone(), Enumerable)?;
        lazy::define(&globals, "console", console::create, Hidden)?;
        lazy::define(&globals, "process", process::create, Hidden)?;
        lazy::define(&globals, "performance", performance::create, Enumerable)?;
        timers::install(&globals)?;
        web::install(&globals)?;
        State::of(ctx).failures.borrow_mut().insert(ContextId::of(ctx), Default::default());
        Ok(())
    }

    /// Drops a context's timers, tasks and rejections.
    pub fn leave(ctx: &Ctx<'_>) {
        let (state, context) = (State::of(ctx), ContextId::of(ctx));
        state.timers.cancel_all_of(context);
        #[cfg(feature = "tokio")]
        state.tasks.abort_all_of(context);
        state.rejections.borrow_mut().forget_all_of(context);
        state.failures.borrow_mut().remove(&context);
    }

    /// Sets how long scripts may run at a stretch.
    pub fn limit_time(ctx: &Ctx<'_>, limit: Option<Duration>) {
        State::of(ctx).time_limit.set(limit);
    }

    /// Begins a stretch, which [`Host::run`] goes on with.
    pub fn start_clock(ctx: &Ctx<'_>) {
        State::of(ctx).start_clock(ctx);
    }

    /// Runs jobs and timers until the program ends, sleeping between timers.
    ///
    /// `main` is the result of starting the entry: an error if it threw, with the exception still
    /// pending in `ctx`, or the evaluation promise if it is an ES module.
    pub fn run<'js>(&self, ctx: &Ctx<'js>, main: Result<Option<Promise<'js>>>) -> Ending {
        event_loop::run(ctx, main)
    }
}
