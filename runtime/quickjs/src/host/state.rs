//! What the globals and the event loop share.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::Instant;

use rquickjs::{Ctx, Exception, Result};

use super::HostOptions;
use super::console::Console;
use super::output::Output;
use super::rejections::Rejections;
use super::timers::Timers;

/// Lives in the runtime's user data, which is cleared before the engine checks for leaks.
/// Native functions look it up on each call: the collector cannot see what a closure captures.
pub struct State<'js> {
    pub argv: Vec<String>,
    pub env: Option<Vec<(String, String)>>,
    pub started: Instant,
    /// `process.exitCode`.
    pub exit_code: Cell<Option<i32>>,
    /// Whether `process.exit` was called.
    pub exited: Cell<bool>,
    pub output: Output,
    pub console: RefCell<Console>,
    pub timers: Timers<'js>,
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
            output: Output::new(stdout, stderr),
            console: RefCell::default(),
            timers: Timers::default(),
            rejections: RefCell::default(),
        };
        match ctx.store_userdata(Rc::new(state)) {
            Ok(_) => Ok(()),
            Err(error) => Err(Exception::throw_internal(ctx, &error.to_string())),
        }
    }

    pub fn of(ctx: &Ctx<'js>) -> Rc<Self> {
        Rc::clone(&ctx.userdata::<Rc<Self>>().expect("the host is installed in this runtime"))
    }
}
