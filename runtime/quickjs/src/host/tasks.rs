//! Promises that tokio tasks settle.

use std::cell::RefCell;
use std::collections::HashMap;
use std::fmt::Display;
use std::sync::Arc;
use std::task::{Context, Poll, Wake, Waker};

use rquickjs::{Ctx, Error, Exception, Function, IntoJs, Promise, Result, Value};
use tokio::sync::watch;
use tokio::task::{AbortHandle, Id, JoinError, JoinSet};

use super::state::per_runtime;
use crate::engine::ContextId;

/// A task's result, as a function that converts or throws it on the runtime's own thread.
type TaskResult = Box<dyn for<'js> FnOnce(&Ctx<'js>) -> Result<Value<'js>> + Send>;

/// Runs `future` as a tokio task, and gives a promise of its result. An error rejects it with that
/// message, and so does a panic. Dropping the realm aborts the task.
///
/// The promise can settle only while the host awaits a `call` or `run_async`.
///
/// # Panics
/// Outside a tokio runtime, and in a context that is not a [`crate::Realm`]'s.
pub fn spawn<'js, T, E>(
    ctx: &Ctx<'js>,
    future: impl Future<Output = std::result::Result<T, E>> + Send + 'static,
) -> Result<Promise<'js>>
where
    T: for<'any> IntoJs<'any> + Send + 'static,
    E: Display,
{
    let (promise, resolve, reject) = ctx.promise()?;
    let tasks = Tasks::of(ctx);
    let task = tasks.running.borrow_mut().spawn(async move {
        match future.await {
            Ok(value) => success(value),
            Err(error) => failure(error.to_string()),
        }
    });
    tasks.awaited.borrow_mut().insert(task.id(), Awaited { task, resolve, reject });
    Ok(promise)
}

fn success(value: impl for<'js> IntoJs<'js> + Send + 'static) -> TaskResult {
    Box::new(move |ctx| value.into_js(ctx))
}

fn failure(message: String) -> TaskResult {
    Box::new(move |ctx| Err(Exception::from_message(ctx.clone(), &message)?.throw()))
}

struct Awaited<'js> {
    task: AbortHandle,
    resolve: Function<'js>,
    reject: Function<'js>,
}

/// A task that has ended, and whose promise has not settled yet.
pub struct Finished<'js>(Awaited<'js>, TaskResult);

impl Finished<'_> {
    pub fn context(&self) -> ContextId {
        ContextId::of(self.0.resolve.ctx())
    }

    pub fn settle(self) -> Result<()> {
        let Self(Awaited { resolve, reject, .. }, result) = self;
        let ctx = resolve.ctx();
        match result(ctx) {
            Ok(value) => resolve.call((value,)),
            Err(Error::Exception) => reject.call((ctx.catch(),)),
            Err(error) => reject.call((Exception::from_message(ctx.clone(), &error.to_string())?,)),
        }
    }
}

/// Changes whenever a task has ended or scripts have run, which wakes every call that waits.
#[derive(Default)]
struct Activity(watch::Sender<()>);

impl Wake for Activity {
    fn wake(self: Arc<Self>) {
        self.0.send_replace(());
    }
}

#[derive(Default)]
pub struct Tasks<'js> {
    running: RefCell<JoinSet<TaskResult>>,
    awaited: RefCell<HashMap<Id, Awaited<'js>>>,
    activity: Arc<Activity>,
}

per_runtime!(Tasks<'js>);

impl<'js> Tasks<'js> {
    pub fn is_any_awaited(&self) -> bool {
        !self.awaited.borrow().is_empty()
    }

    /// Takes a task that has ended. If there is none, the next one to end will count as activity.
    pub fn next_finished(&self) -> Option<Finished<'js>> {
        let waker = Waker::from(self.activity.clone());
        let mut running = self.running.borrow_mut();
        while let Poll::Ready(Some(joined)) =
            running.poll_join_next_with_id(&mut Context::from_waker(&waker))
        {
            let lost = |error: JoinError| (error.id(), failure(error.to_string()));
            let (id, result) = joined.unwrap_or_else(lost);
            if let Some(awaited) = self.awaited.borrow_mut().remove(&id) {
                return Some(Finished(awaited, result));
            }
        }
        None
    }

    pub fn abort_all_of(&self, context: ContextId) {
        let mut awaited = self.awaited.borrow_mut();
        let its = awaited.extract_if(|_, awaited| ContextId::of(awaited.resolve.ctx()) == context);
        its.for_each(|(_, awaited)| awaited.task.abort());
    }

    pub fn note_activity(&self) {
        self.activity.wake_by_ref();
    }

    /// The receiver changes at the next activity.
    pub fn watch_activity(&self) -> watch::Receiver<()> {
        self.activity.0.subscribe()
    }
}
