//! The event loop of a host whose contexts fail one by one. What goes wrong in a job or a timer is
//! kept for the context that it happened in, and the others run on.

use std::cell::OnceCell;
use std::ops::ControlFlow::{self, Break, Continue};
use std::rc::Rc;
use std::time::Instant;

use rquickjs::{Ctx, Error, Promise, Result};
use tokio::sync::watch;

pub use super::drain::promise_of;
use super::state::State;
use super::stop::{drain_jobs, unless_halted};
use super::timer_queue::TimerId;
use super::{Ending, Stop, event_loop};
use crate::engine::{self, ContextId};

/// Where a context's next failure will be, or its last that nobody has been told of.
pub struct Watch(Rc<OnceCell<Stop>>);

impl Watch {
    pub fn new(ctx: &Ctx<'_>) -> Self {
        Self(State::of(ctx).failures.borrow()[&ContextId::of(ctx)].clone())
    }

    /// Every watch that exists gives the failure, and no later one does.
    pub fn failure(&self, ctx: &Ctx<'_>) -> Option<Stop> {
        let stop = self.0.get()?.clone();
        if let Some(current) = State::of(ctx).failures.borrow_mut().get_mut(&ContextId::of(ctx))
            && Rc::ptr_eq(current, &self.0)
        {
            *current = Rc::default();
        }
        Some(stop)
    }
}

fn blame(ctx: &Ctx<'_>, context: ContextId, error: Error) {
    let context = if engine::is_halted(ctx) { engine::culprit(ctx) } else { context };
    let stop = Stop::of(ctx, error);
    if let Some(failure) = State::of(ctx).failures.borrow().get(&context) {
        failure.get_or_init(|| stop);
    }
}

/// Whether the jobs ran out. After a failure they need not, and the host gets its turn first.
fn settle(ctx: &Ctx<'_>) -> bool {
    if let Err(error) = drain_jobs(ctx) {
        blame(ctx, engine::culprit(ctx), error);
        return false;
    }
    let unhandled = State::of(ctx).rejections.borrow_mut().take();
    for reason in unhandled {
        blame(ctx, ContextId::of(reason.ctx()), ctx.throw(reason));
    }
    true
}

/// Does `work` as a stretch of `context`'s, with the jobs that follow it.
fn stretch(ctx: &Ctx<'_>, context: ContextId, work: impl FnOnce() -> Result<()>) -> bool {
    let state = State::of(ctx);
    state.start_clock(ctx);
    if let Err(error) = work().and_then(|()| unless_halted(ctx)) {
        blame(ctx, context, error);
        state.start_clock(ctx);
    }
    settle(ctx)
}

/// Runs the queued jobs, settles the promises of finished tasks, and fires the timers that are due.
/// Says when there is next something to run, unless there is activity before.
pub fn turn(ctx: &Ctx<'_>) -> Option<Instant> {
    let state = State::of(ctx);
    let mut has_run = engine::has_jobs(ctx);
    let mut is_calm = stretch(ctx, ContextId::of(ctx), || Ok(()));
    while is_calm && let Some(task) = state.tasks.next_finished() {
        has_run = true;
        is_calm = stretch(ctx, task.context(), || task.settle());
    }
    let mut due = state.timers.due(TimerId::FIRST);
    while is_calm && let Some(timer) = due.next() {
        has_run = true;
        let context = timer.borrow().context();
        is_calm = stretch(ctx, context, || state.timers.fire(&timer));
    }
    state.stop_clock(ctx);
    if has_run || !is_calm {
        state.tasks.note_activity();
    }
    state.timers.next_wake(TimerId::FIRST)
}

/// A turn for a host that runs one program, which any failure ends. Tasks keep it alive.
pub fn advance_program<'js>(
    ctx: &Ctx<'js>,
    mut main: Result<Option<Promise<'js>>>,
) -> ControlFlow<Ending, Option<Instant>> {
    let state = State::of(ctx);
    let promise = main.as_ref().ok().cloned().flatten();
    loop {
        let step = event_loop::advance(ctx, main);
        let is_idle = matches!(step, Break(Ending::Exited(_) | Ending::Unsettled));
        let waits = is_idle && !state.has_ended.get() && state.tasks.is_any_awaited();
        let wake = if waits { None } else { Some(step?) };
        let Some(task) = state.tasks.next_finished() else { return Continue(wake) };
        state.start_clock(ctx);
        main = task.settle().map(|()| promise.clone());
    }
}

pub fn later_activity(ctx: &Ctx<'_>) -> watch::Receiver<()> {
    State::of(ctx).tasks.later_activity()
}
