//! The globals that scripts expect of a host, and the event loop behind them.
//!
//! All of it is native code, so installing it never runs the compiler. `docs/globals.md` lists
//! what exists and how it differs from Node.

#[cfg(feature = "tokio")]
pub(crate) mod async_loop;
mod clock;
mod console;
mod drain;
mod event_loop;
mod output;
mod performance;
mod process;
mod rejections;
mod state;
mod stop;
#[cfg(feature = "tokio")]
pub(crate) mod tasks;
#[cfg(test)]
mod tests;
mod timer_queue;
mod timers;
mod web;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use rquickjs::{Context, Ctx, Result};

pub use self::drain::DrainScope;
pub use self::stop::{Ending, Stop};
pub(crate) use self::{clock::Clock, event_loop::run};
use self::{output::Output, rejections::Rejections, timers::Timers};
use crate::engine::ContextId;
use crate::values::native::Visibility::{Enumerable, Hidden};
use crate::values::{lazy, native};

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

/// Sets up the event loop of `context`'s runtime, and defines the globals in `context`.
///
/// `limit` is the time limit. This takes over the runtime's promise rejection tracker, and fails
/// if it was called before.
pub(crate) fn install(
    context: &Context,
    options: HostOptions,
    limit: Option<Duration>,
) -> Result<()> {
    let HostOptions { argv, env, stdout, stderr } = options;
    context.with(|ctx| {
        state::attach(&ctx, Clock { origin: Instant::now(), limit, deadline: None.into() })?;
        state::attach(&ctx, stop::Exit::default())?;
        state::attach(&ctx, Timers::default())?;
        state::attach(&ctx, Rejections::default())?;
        #[cfg(feature = "tokio")]
        async_loop::attach(&ctx)?;
        state::attach(&ctx, Output([stdout.into(), stderr.into()]))?;
        state::attach(&ctx, console::Console::default())?;
        state::attach(&ctx, process::Process { argv, env })?;
        enter(&ctx)
    })?;
    context.runtime().set_host_promise_rejection_tracker(Some(Box::new(rejections::track)));
    Ok(())
}

/// Defines the globals in a new context.
pub(crate) fn enter(ctx: &Ctx<'_>) -> Result<()> {
    let globals = ctx.globals();
    native::define(&globals, "global", globals.clone(), Enumerable)?;
    lazy::define(&globals, "console", console::create, Hidden)?;
    lazy::define(&globals, "process", process::create, Hidden)?;
    lazy::define(&globals, "performance", performance::create, Enumerable)?;
    native::methods(&globals, timers::GLOBALS)?;
    web::install(&globals)?;
    #[cfg(feature = "tokio")]
    async_loop::enter(ctx);
    Ok(())
}

/// Drops a context's timers, tasks and rejections.
pub(crate) fn leave(ctx: &Ctx<'_>) {
    Timers::of(ctx).cancel_all_of(ContextId::of(ctx));
    #[cfg(feature = "tokio")]
    async_loop::leave(ctx);
    Rejections::of(ctx).forget_all_of(ContextId::of(ctx));
}

/// Does `work` under the time limit.
pub(crate) fn limited<T>(
    ctx: &Ctx<'_>,
    work: impl FnOnce() -> Result<T>,
) -> std::result::Result<T, Stop> {
    let clock = Clock::of(ctx);
    clock.start(ctx);
    let result = work().and_then(|value| stop::unless_halted(ctx).map(|()| value));
    let result = result.map_err(|error| Stop::of(ctx, error));
    clock.stop(ctx);
    #[cfg(feature = "tokio")]
    tasks::Tasks::of(ctx).note_activity();
    result
}
