//! The event loop: due timers, then immediates, with the job queue drained after each callback.

use std::rc::Rc;
use std::thread;
use std::time::Instant;

use rquickjs::promise::PromiseState;
use rquickjs::{Ctx, Error, Promise, Result, Value};

use super::state::State;
use super::timers::Phase;
use super::{Ending, console, engine};

pub fn run<'js>(ctx: &Ctx<'js>, main: Result<Option<Promise<'js>>>) -> Ending {
    let state = State::of(ctx);
    let outcome = main.and_then(|main| EventLoop { ctx, state: Rc::clone(&state), main }.run());
    let ending = match outcome {
        Ok(ending) => ending,
        Err(Error::Exception) => Ending::Uncaught(describe(ctx, ctx.catch())),
        Err(error) => Ending::Uncaught(error.to_string()),
    };
    // An exit reaches here as an exception, as a rejection or not at all, so the flag decides.
    if state.exited.get() {
        engine::lift_halt(ctx);
        return Ending::Exited(state.exit_code.get().unwrap_or(0));
    }
    ending
}

struct EventLoop<'a, 'js> {
    ctx: &'a Ctx<'js>,
    state: Rc<State<'js>>,
    main: Option<Promise<'js>>,
}

impl EventLoop<'_, '_> {
    fn run(&self) -> Result<Ending> {
        self.drain_jobs()?;
        while let Some(wake) = self.state.timers.next_wake() {
            thread::sleep(wake.saturating_duration_since(Instant::now()));
            self.run_phase(Phase::Timers)?;
            self.run_phase(Phase::Immediates)?;
        }
        let suspended = self.main.as_ref().is_some_and(|m| m.state() == PromiseState::Pending);
        Ok(match self.state.exit_code.get() {
            None if suspended => Ending::Unsettled,
            code => Ending::Exited(code.unwrap_or(0)),
        })
    }

    /// Runs what is due now. What those callbacks schedule waits for the next turn.
    fn run_phase(&self, phase: Phase) -> Result<()> {
        let cutoff = self.state.timers.cutoff(phase);
        while self.state.timers.fire_next(phase, cutoff)? {
            self.drain_jobs()?;
        }
        Ok(())
    }

    fn drain_jobs(&self) -> Result<()> {
        self.stop_if_exited()?;
        if let Err(failure) = self.ctx.drain_jobs() {
            return Err(self.ctx.throw(failure.into_value(self.ctx)?));
        }
        self.stop_if_exited()?;
        if let Some(result) = self.main.as_ref().and_then(Promise::result::<Value>) {
            result?;
        }
        let unhandled = self.state.rejections.borrow_mut().take_first();
        unhandled.map_or(Ok(()), |reason| Err(self.ctx.throw(reason)))
    }

    fn stop_if_exited(&self) -> Result<()> {
        if self.state.exited.get() { Err(Error::Exception) } else { Ok(()) }
    }
}

fn describe<'js>(ctx: &Ctx<'js>, thrown: Value<'js>) -> String {
    if State::of(ctx).exited.get() {
        return String::new();
    }
    console::format(&[thrown]).unwrap_or_else(|_| {
        ctx.catch();
        "An uncaught value threw another exception while it was being printed".to_owned()
    })
}
