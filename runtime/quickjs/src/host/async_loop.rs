//! The event loop behind the calls that await. A failure in a job or a timer is kept for the context
//! that it happened in, and the other contexts run on.

use std::cell::{OnceCell, RefCell};
use std::ops::ControlFlow::{self, Break, Continue};
use std::{collections::HashMap, rc::Rc, time::Instant};

use rquickjs::{Ctx, Error, Result};

pub use super::drain::promise_of;
use super::event_loop::{self, Main};
use super::state::{self, per_runtime};
use super::stop::{Ending, Exit, Stop, drain_jobs, unless_halted};
use super::{Clock, rejections::Rejections, tasks::Tasks, timer_queue::TimerId, timers::Timers};
use crate::engine::{self, ContextId};

/// For each context, the cell for its first failure that no call has reported.
#[derive(Default)]
struct Failures(RefCell<HashMap<ContextId, Rc<OnceCell<Stop>>>>);

per_runtime!(Failures);

pub(super) fn attach(ctx: &Ctx<'_>) -> Result<()> {
    state::attach(ctx, Tasks::default())?;
    state::attach(ctx, Failures::default())
}

pub(super) fn enter(ctx: &Ctx<'_>) {
    Failures::of(ctx).0.borrow_mut().insert(ContextId::of(ctx), Rc::default());
}

pub(super) fn leave(ctx: &Ctx<'_>) {
    Tasks::of(ctx).abort_all_of(ContextId::of(ctx));
    Failures::of(ctx).0.borrow_mut().remove(&ContextId::of(ctx));
}

/// Lets one call learn that its context has failed.
pub struct FailureWatch(Rc<OnceCell<Stop>>);

impl FailureWatch {
    pub fn new(ctx: &Ctx<'_>) -> Self {
        Self(Failures::of(ctx).0.borrow()[&ContextId::of(ctx)].clone())
    }

    /// Once this has given a failure, the other watches that exist give it too. Later ones do not.
    pub fn failure(&self, ctx: &Ctx<'_>) -> Option<Stop> {
        let stop = self.0.get()?.clone();
        if let Some(current) = Failures::of(ctx).0.borrow_mut().get_mut(&ContextId::of(ctx))
            && Rc::ptr_eq(current, &self.0)
        {
            *current = Rc::default();
        }
        Some(stop)
    }
}

fn record_failure(ctx: &Ctx<'_>, context: ContextId, error: Error) {
    let context = if engine::is_halted(ctx) { engine::failed_context(ctx) } else { context };
    let stop = Stop::of(ctx, error);
    if let Some(failure) = Failures::of(ctx).0.borrow().get(&context) {
        failure.get_or_init(|| stop);
    }
}

/// Does `work` for `context`, and then runs the queued jobs, all under the time limit. It returns
/// false if a job failed, so that the host hears of that before the remaining jobs run.
fn run_with_jobs(ctx: &Ctx<'_>, context: ContextId, work: impl FnOnce() -> Result<()>) -> bool {
    let clock = Clock::of(ctx);
    clock.start(ctx);
    if let Err(error) = work().and_then(|()| unless_halted(ctx)) {
        record_failure(ctx, context, error);
        clock.start(ctx);
    }
    if let Err(error) = drain_jobs(ctx) {
        record_failure(ctx, engine::failed_context(ctx), error);
        return false;
    }
    for reason in Rejections::of(ctx).take() {
        record_failure(ctx, ContextId::of(reason.ctx()), ctx.throw(reason));
    }
    true
}

/// Runs the queued jobs, settles the promises of finished tasks, and fires the timers that are due.
/// It returns the time of the next timer.
pub fn turn(ctx: &Ctx<'_>) -> Option<Instant> {
    let (tasks, timers) = (Tasks::of(ctx), Timers::of(ctx));
    let mut has_run = engine::has_jobs(ctx);
    let mut is_drained = run_with_jobs(ctx, ContextId::of(ctx), || Ok(()));
    while is_drained && let Some(task) = tasks.next_finished() {
        has_run = true;
        is_drained = run_with_jobs(ctx, task.context(), || task.settle());
    }
    let mut due = timers.due(TimerId::FIRST);
    while is_drained && let Some(timer) = due.next() {
        has_run = true;
        let context = timer.borrow().context();
        is_drained = run_with_jobs(ctx, context, || timers.fire(&timer));
    }
    Clock::of(ctx).stop(ctx);
    if has_run || !is_drained {
        tasks.note_activity();
    }
    timers.next_wake(TimerId::FIRST)
}

/// Like [`event_loop::advance`], but a task that has not finished keeps the program alive.
pub fn advance_program<'js>(
    ctx: &Ctx<'js>,
    mut main: Main<'js>,
) -> ControlFlow<Ending, Option<Instant>> {
    let tasks = Tasks::of(ctx);
    let promise = main.as_ref().ok().cloned().flatten();
    loop {
        let step = event_loop::advance(ctx, main);
        let is_idle = matches!(step, Break(Ending::Exited(_) | Ending::Unsettled));
        let waits = is_idle && !Exit::of(ctx).has_ended.get() && tasks.is_any_awaited();
        let wake = if waits { None } else { Some(step?) };
        let Some(task) = tasks.next_finished() else { return Continue(wake) };
        Clock::of(ctx).start(ctx);
        main = task.settle().map(|()| promise.clone());
    }
}
