//! The event loop: due timers, then immediates, with the job queue drained after each callback.

use std::ops::ControlFlow::{self, Break, Continue};
use std::thread;
use std::time::Instant;

use rquickjs::promise::PromiseState;
use rquickjs::{Ctx, Promise, Result, Value};

use super::state::State;
use super::stop::drain_jobs;
use super::timer_queue::TimerId;
use super::{Ending, Stop};

pub fn run<'js>(ctx: &Ctx<'js>, mut main: Result<Option<Promise<'js>>>) -> Ending {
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
pub fn advance<'js>(
    ctx: &Ctx<'js>,
    main: Result<Option<Promise<'js>>>,
) -> ControlFlow<Ending, Instant> {
    let state = State::of(ctx);
    if state.deadline.get().is_none() {
        state.start_clock(ctx);
    }
    let outcome = main.and_then(|main| EventLoop { ctx, state: &state, main }.turn());
    let outcome = outcome.unwrap_or_else(|error| {
        Break(match Stop::of(ctx, error) {
            Stop::Exited(status) => {
                state.has_ended.set(true);
                state.exit_code.set(Some(status));
                Ending::Exited(status)
            }
            stop => Ending::Uncaught(stop.to_string()),
        })
    });
    state.stop_clock(ctx);
    outcome
}

struct EventLoop<'a, 'js> {
    ctx: &'a Ctx<'js>,
    state: &'a State<'js>,
    main: Option<Promise<'js>>,
}

impl EventLoop<'_, '_> {
    fn turn(&self) -> Result<ControlFlow<Ending, Instant>> {
        let State { timers, exit_code, has_ended, .. } = self.state;
        if has_ended.get() {
            return Ok(Break(Ending::Exited(exit_code.get().unwrap_or(0))));
        }
        self.settle()?;
        if timers.next_wake(TimerId::FIRST).is_some_and(|wake| wake <= Instant::now()) {
            for timer in timers.due(TimerId::FIRST) {
                self.state.start_clock(self.ctx);
                timers.fire(&timer)?;
                self.settle()?;
            }
        }
        let suspended = self.main.as_ref().is_some_and(|m| m.state() == PromiseState::Pending);
        Ok(match (timers.next_wake(TimerId::FIRST), exit_code.get()) {
            (Some(wake), _) => Continue(wake),
            (None, None) if suspended => Break(Ending::Unsettled),
            (None, code) => Break(Ending::Exited(code.unwrap_or(0))),
        })
    }

    fn settle(&self) -> Result<()> {
        drain_jobs(self.ctx)?;
        if let Some(result) = self.main.as_ref().and_then(Promise::result::<Value>) {
            result?;
        }
        let unhandled = self.state.rejections.borrow_mut().take().next();
        unhandled.map_or(Ok(()), |reason| Err(self.ctx.throw(reason)))
    }
}
