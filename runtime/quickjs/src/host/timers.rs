//! `setTimeout`, `setInterval`, `setImmediate`, `queueMicrotask`, and the handles they return.

use std::cell::{Cell, RefCell};
use std::iter;
use std::time::{Duration, Instant};

use rquickjs::function::{Rest, This};
use rquickjs::{Class, Ctx, Function, IntoJs, Object, Result, Symbol, Value};

use super::state::per_runtime;
use super::timer_queue::{TimerId, TimerQueue};
use crate::engine::ContextId;
use crate::values::native::{self, Arguments, Body, Call, undefined};
use crate::values::{check, errors, reflect};

/// A longer delay counts as 1 ms, as in Node.
const MAX_DELAY_MS: f64 = i32::MAX as f64;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Timers,
    Immediates,
}

type Handle<'js> = Class<'js, Timer<'js>>;

#[derive(Default)]
pub struct Timers<'js> {
    /// A queue for each [`Phase`], in order.
    queues: [RefCell<TimerQueue<Handle<'js>>>; 2],
    last_id: Cell<u64>,
    /// The delay and the next due time of the interval whose callback is running.
    running_interval: Cell<Option<(Duration, Instant)>>,
}

per_runtime!(Timers<'js>);

impl<'js> Timers<'js> {
    /// The id that the next timer will get. A drain scope passes it as `since` to the methods
    /// below, which then ignore all earlier timers.
    pub fn next_id(&self) -> TimerId {
        TimerId(self.last_id.get() + 1)
    }

    /// When the loop next has work, or `None` if nothing keeps it alive.
    pub fn next_wake(&self, since: TimerId) -> Option<Instant> {
        let [timers, immediates] = self.queues.each_ref().map(RefCell::borrow);
        if immediates.keeps_alive(since) {
            immediates.next_due(since)
        } else {
            timers.next_due(since).filter(|_| timers.keeps_alive(since))
        }
    }

    /// Takes the timers that are due now, then the immediates, one at a time. What their callbacks
    /// schedule in the same phase waits for the next turn.
    pub fn due(&self, since: TimerId) -> impl Iterator<Item = Handle<'js>> {
        [Phase::Timers, Phase::Immediates].into_iter().flat_map(move |phase| {
            let cutoff = self.queue(phase).borrow().cutoff(Instant::now());
            iter::from_fn(move || self.queue(phase).borrow_mut().pop_before(cutoff, since))
        })
    }

    /// Calls the callback of a timer that is due.
    pub fn fire(&self, handle: &Handle<'js>) -> Result<()> {
        // This call is nested if an interval's callback waits in a drain scope.
        let outer_interval = self.running_interval.take();
        let timer = handle.borrow();
        if timer.repeats {
            // It is in the queue while its callback runs, so that clearing it by number finds it.
            self.running_interval.set(Some((timer.delay, Instant::now() + timer.delay)));
            self.arm(handle);
        }
        timer.finished.set(timer.phase == Phase::Immediates);
        let arguments = (This(handle.clone()), Rest(timer.arguments.clone()));
        let result = timer.callback.call::<_, Value>(arguments);
        if let Some((_, due)) = self.running_interval.replace(outer_interval) {
            self.enqueue(handle, due);
        }
        result.map(drop)
    }

    fn queue(&self, phase: Phase) -> &RefCell<TimerQueue<Handle<'js>>> {
        &self.queues[phase as usize]
    }

    fn arm(&self, handle: &Handle<'js>) {
        let delay = handle.borrow().delay;
        let due = Instant::now() + delay;
        // As in Node, a running interval next fires after any timer of the same delay that its
        // callback sets.
        if self.running_interval.get().is_some_and(|(period, _)| period == delay) {
            self.running_interval.set(Some((delay, due)));
        }
        self.enqueue(handle, due);
    }

    fn enqueue(&self, handle: &Handle<'js>, due: Instant) {
        let timer = handle.borrow();
        if !timer.finished.get() {
            let mut queue = self.queue(timer.phase).borrow_mut();
            queue.insert(timer.id, due, timer.referenced.get(), handle.clone());
        }
    }

    fn cancel(&self, timer: &Timer<'js>) {
        timer.finished.set(true);
        self.queue(timer.phase).borrow_mut().remove(timer.id);
    }

    pub fn cancel_all_of(&self, context: ContextId) {
        for queue in &self.queues {
            let is_its = |handle: &&Handle<'js>| handle.borrow().context() == context;
            let handles: Vec<_> = queue.borrow().items().filter(is_its).cloned().collect();
            handles.iter().for_each(|handle| self.cancel(&handle.borrow()));
        }
    }
}

pub struct Timer<'js> {
    id: TimerId,
    phase: Phase,
    callback: Function<'js>,
    arguments: Vec<Value<'js>>,
    delay: Duration,
    repeats: bool,
    referenced: Cell<bool>,
    /// Whether it can never fire again. A timeout that has fired can, by `refresh`.
    finished: Cell<bool>,
}

impl Timer<'_> {
    /// The context that set it.
    pub fn context(&self) -> ContextId {
        ContextId::of(self.callback.ctx())
    }
}

native::class!(Timer<'js> { callback, arguments }, "Timeout", |ctx| prototype(ctx, Phase::Timers));

/// This class has no instances. It only gives each context a prototype for the handles of immediates.
struct Immediate;

native::class!(Immediate, "Immediate", |ctx| prototype(ctx, Phase::Immediates));

pub const GLOBALS: &[native::Method] = &[
    ("setTimeout", 2, |call| schedule(call, Phase::Timers, false)),
    ("setInterval", 2, |call| schedule(call, Phase::Timers, true)),
    ("setImmediate", 1, |call| schedule(call, Phase::Immediates, false)),
    ("clearTimeout", 1, |call| clear(call, Phase::Timers)),
    ("clearInterval", 1, |call| clear(call, Phase::Timers)),
    ("clearImmediate", 1, |call| clear(call, Phase::Immediates)),
    ("queueMicrotask", 1, |call| {
        check::function("callback", call.at(0))?.defer(())?;
        undefined(call)
    }),
];

fn schedule<'js>(call: &Call<'_, 'js>, phase: Phase, repeats: bool) -> Result<Value<'js>> {
    let callback = check::function("callback", call.at(0))?;
    let (delay, arguments) = match phase {
        Phase::Timers => (delay(reflect::number(&call.at(1))?), call.rest(2)),
        Phase::Immediates => (Duration::ZERO, call.rest(1)),
    };
    let timers = Timers::of(call.ctx());
    timers.last_id.update(|id| id + 1);
    let timer = Timer {
        id: TimerId(timers.last_id.get()),
        phase,
        callback,
        arguments,
        delay,
        repeats,
        referenced: Cell::new(true),
        finished: Cell::new(false),
    };
    let prototype = match phase {
        Phase::Timers => Class::<Timer>::prototype(call.ctx())?,
        Phase::Immediates => Class::<Immediate>::prototype(call.ctx())?,
    };
    let handle = Class::instance_proto(timer, prototype.expect("both classes have one"))?;
    timers.arm(&handle);
    Ok(handle.into_value())
}

fn delay(milliseconds: f64) -> Duration {
    let in_range = (1.0..=MAX_DELAY_MS).contains(&milliseconds);
    Duration::from_millis(if in_range { milliseconds as u64 } else { 1 })
}

fn clear<'js>(call: &Call<'_, 'js>, phase: Phase) -> Result<Value<'js>> {
    let timers = Timers::of(call.ctx());
    let target = call.at(0);
    let handle = if target.is_number() || target.is_string() {
        let id = reflect::string(&target)?.parse().ok().map(TimerId);
        id.and_then(|id| timers.queue(Phase::Timers).borrow().get(id).cloned())
    } else {
        target.as_object().and_then(Handle::from_object)
    };
    if let Some(handle) = handle.filter(|handle| handle.borrow().phase == phase) {
        timers.cancel(&handle.borrow());
    }
    undefined(call)
}

fn prototype<'js>(ctx: &Ctx<'js>, phase: Phase) -> Result<Object<'js>> {
    let name = if phase == Phase::Timers { "Timeout" } else { "Immediate" };
    let prototype = native::prototype(ctx, name, 0, |call| {
        Err(errors::type_error(call.ctx(), "ERR_ILLEGAL_CONSTRUCTOR", "Illegal constructor"))
    })?;
    let method = |name, body| native::hidden(&prototype, name, (name, 0, body));
    method("ref", |call| set_referenced(call, true))?;
    method("unref", |call| set_referenced(call, false))?;
    method("hasRef", |call| {
        let handle = call.receiver::<Timer>()?;
        let timer = handle.borrow();
        let spent = timer.phase == Phase::Immediates && timer.finished.get();
        (timer.referenced.get() && !spent).into_js(call.ctx())
    })?;
    let key: Value = ctx.globals().get::<_, Object>("Symbol")?.get("dispose")?;
    let dispose: Body = |call| close(call).and_then(|_| undefined(call));
    native::hidden(&prototype, key, ("[Symbol.dispose]", 0, dispose))?;
    if phase == Phase::Timers {
        method("close", close)?;
        method("refresh", |call| {
            Timers::of(call.ctx()).arm(&call.receiver()?);
            Ok(call.this())
        })?;
        let id: Body = |call| call.receiver::<Timer>()?.borrow().id.0.into_js(call.ctx());
        let key = Symbol::to_primitive(ctx.clone());
        native::hidden(&prototype, key, ("[Symbol.toPrimitive]", 0, id))?;
    }
    Ok(prototype)
}

fn close<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    Timers::of(call.ctx()).cancel(&call.receiver::<Timer>()?.borrow());
    Ok(call.this())
}

fn set_referenced<'js>(call: &Call<'_, 'js>, referenced: bool) -> Result<Value<'js>> {
    let handle = call.receiver::<Timer>()?;
    let timer = handle.borrow();
    timer.referenced.set(referenced);
    Timers::of(call.ctx()).queue(timer.phase).borrow_mut().set_keeps_alive(timer.id, referenced);
    Ok(call.this())
}
