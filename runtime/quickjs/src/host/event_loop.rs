//! The event loop of one program, which any failure ends. A turn runs the timers that are due and
//! then the immediates, and the queued jobs after each callback.

use std::ops::ControlFlow::{self, Break, Continue};
use std::{thread, time::Instant};

use rquickjs::{Ctx, Promise, Result, Value, promise::PromiseState};

use super::stop::{Ending, Exit, Stop, drain_jobs};
use super::{Clock, rejections::Rejections, timer_queue::TimerId, timers::Timers};

/// The result of starting the entry. It is an error if the entry threw, with the exception still
/// pending, and holds the promise of the evaluation if the entry is an ES module.
pub type Main<'js> = Result<Option<Promise<'js>>>;

/// Runs jobs and timers until the program ends, and sleeps between timers.
pub fn run<'js>(ctx: &Ctx<'js>, mut main: Main<'js>) -> Ending {
    let promise = main.as_ref().ok().cloned().flatten();
    loop {
        match advance(ctx, main) {
            Break(ending) => return ending,
            Continue(wake) => thread::sleep(wake.saturating_duration_since(Instant::now())),
        }
        main = Ok(promise.clone());
    }
}

/// Does what can be done without sleeping, and says when to come back.
pub fn advance<'js>(ctx: &Ctx<'js>, main: Main<'js>) -> ControlFlow<Ending, Instant> {
    let (clock, exit) = (Clock::of(ctx), Exit::of(ctx));
    if clock.deadline.get().is_none() {
        clock.start(ctx);
    }
    let step = main.and_then(|main| turn(ctx, main, &clock, &exit)).unwrap_or_else(|error| {
        Break(match Stop::of(ctx, error) {
            Stop::Exited(status) => {
                exit.has_ended.set(true);
                exit.code.set(Some(status));
                Ending::Exited(status)
            }
            stop => Ending::Uncaught(stop.to_string()),
        })
    });
    clock.stop(ctx);
    step
}

fn turn<'js>(
    ctx: &Ctx<'js>,
    main: Option<Promise<'js>>,
    clock: &Clock,
    exit: &Exit,
) -> Result<ControlFlow<Ending, Instant>> {
    if exit.has_ended.get() {
        return Ok(Break(Ending::Exited(exit.code.get().unwrap_or(0))));
    }
    let (timers, rejections) = (Timers::of(ctx), Rejections::of(ctx));
    let run_jobs = || {
        drain_jobs(ctx)?;
        main.as_ref().and_then(Promise::result::<Value>).transpose()?;
        rejections.take().next().map_or(Ok(()), |reason| Err(ctx.throw(reason)))
    };
    run_jobs()?;
    if timers.next_wake(TimerId::FIRST).is_some_and(|wake| wake <= Instant::now()) {
        for timer in timers.due(TimerId::FIRST) {
            clock.start(ctx);
            timers.fire(&timer)?;
            run_jobs()?;
        }
    }
    let is_suspended = main.is_some_and(|main| main.state() == PromiseState::Pending);
    Ok(match (timers.next_wake(TimerId::FIRST), exit.code.get()) {
        (Some(wake), _) => Continue(wake),
        (None, None) if is_suspended => Break(Ending::Unsettled),
        (None, code) => Break(Ending::Exited(code.unwrap_or(0))),
    })
}
