//! What the globals and the event loop share.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::{Duration, Instant};

use rquickjs::{Ctx, Exception, Result};

use super::console::Console;
use super::output::Output;
use super::rejections::Rejections;
use super::timers::Timers;
use super::{HostOptions, Stop};
use crate::engine::{self, ContextId};

/// Lives in the runtime's user data, which is cleared before the engine checks for leaks.
/// Native functions look it up on each call: the collector cannot see what a closure captures.
pub struct State<'js> {
    pub argv: Vec<String>,
    pub env: Option<Vec<(String, String)>>,
    pub started: Instant,
    /// `process.exitCode`.
    pub exit_code: Cell<Option<i32>>,
    /// Whether `process.exit` is what halts the engine.
    pub exited: Cell<bool>,
    /// Whether it has ended the program.
    pub has_ended: Cell<bool>,
    pub time_limit: Cell<Option<Duration>>,
    /// When the current stretch reaches that limit.
    pub deadline: Cell<Option<Instant>>,
    /// For each context, its first failure that no call has reported.
    pub failures: RefCell<HashMap<ContextId, Rc<OnceCell<Stop>>>>,
    pub output: Output,
    pub console: RefCell<Console>,
    pub timers: Timers<'js>,
    #[cfg(feature = "tokio")]
    pub tasks: super::tasks::Tasks<'js>,
    pub rejections: RefCell<Rejections<'js>>,
}

impl<'js> State<'js> {
    pub fn attach(ctx: &Ctx<'js>, options: HostOptions) -> Result<()> {
        if ctx.userdata::<Rc<Self>>().is_some() {
            return Err(Exception::throw_internal(ctx, "this runtime already has a host"));
        }
        let HostOptions { argv, env, stdout, stderr } = options;
        let state = Self {
            argv,
            env,
            started: Instant::now(),
            exit_code: Cell::default(),
            exited: Cell::default(),
            has_ended: Cell::default(),
            time_limit: Cell::default(),
            deadline: Cell::default(),
            failures: RefCell::default(),
            output: Output::new(stdout, stderr),
            console: RefCell::default(),
            timers: Timers::default(),
            #[cfg(feature = "tokio")]
            tasks: Default::default(),
            rejections: RefCell::default(),
        };
        match ctx.store_userdata(Rc::new(state)) {
            Ok(_) => Ok(()),
            Err(error) => Err(Exception::throw_internal(ctx, &error.to_string())),
        }
    }

    /// Begins a stretch, to which the time limit applies.
    pub fn start_clock(&self, ctx: &Ctx<'js>) {
        if let Some(limit) = self.time_limit.get() {
            self.deadline.set(Instant::now().checked_add(limit));
            engine::halt_after(ctx, Some(limit));
        }
    }

    pub fn stop_clock(&self, ctx: &Ctx<'js>) {
        if self.deadline.take().is_some() {
            engine::halt_after(ctx, None);
        }
    }

    pub fn of(ctx: &Ctx<'js>) -> Rc<Self> {
        Rc::clone(&ctx.userdata::<Rc<Self>>().expect("the host is installed in this runtime"))
    }
}
