//! The calls that await. They drive the runtime's event loop, and sleep on tokio's timer.

use std::{ops::ControlFlow, time::Instant};

use rquickjs::{Ctx, FromJs, Object, Persistent, Promise, Value, promise::PromiseState};
use tokio::{sync::watch, task, time};

use crate::host::{async_loop, tasks::Tasks};
use crate::{Ending, Loader, Realm, Runtime, Stop};

type Pending = Persistent<Promise<'static>>;

impl Realm {
    /// Calls `start`, and runs jobs and timers until its result settles, as `await` would.
    ///
    /// It also fails if a job or a timer of this realm fails. It keeps waiting when nothing is left
    /// to run, because the host may still settle the promise. Bound it with [`tokio::time::timeout`].
    pub async fn call<T: for<'js> FromJs<'js>>(
        &self,
        start: impl for<'js> FnOnce(Ctx<'js>) -> rquickjs::Result<Value<'js>>,
    ) -> Result<T, Stop> {
        let promise = self.settled(start).await?;
        self.with(|ctx| result_of(&ctx, promise))
    }

    async fn settled(
        &self,
        start: impl for<'js> FnOnce(Ctx<'js>) -> rquickjs::Result<Value<'js>>,
    ) -> Result<Pending, Stop> {
        let context = self.context();
        let watch = context.with(|ctx| async_loop::FailureWatch::new(&ctx));
        let promise = self
            .with(|ctx| Ok(Persistent::save(&ctx, async_loop::promise_of(start(ctx.clone())?)?)))?;
        loop {
            let activity = context.with(|ctx| Tasks::of(&ctx).watch_activity());
            let (is_settled, wake) = context.with(|ctx| {
                let wake = async_loop::turn(&ctx);
                let state = promise.clone().restore(&ctx).map(|promise| promise.state());
                let is_settled = !matches!(state, Ok(PromiseState::Pending));
                watch.failure(&ctx).map_or(Ok((is_settled, wake)), Err)
            })?;
            if is_settled {
                return Ok(promise);
            }
            sleep(wake, activity).await;
        }
    }
}

/// Lets other tasks run, and sleeps until `wake`, or until a task ends or a script runs.
async fn sleep(wake: Option<Instant>, mut activity: watch::Receiver<()>) {
    match wake {
        _ if activity.has_changed().unwrap_or(true) => task::yield_now().await,
        Some(wake) if wake <= Instant::now() => task::yield_now().await,
        Some(wake) => drop(time::timeout_at(wake.into(), activity.changed()).await),
        None => drop(activity.changed().await),
    }
}

fn result_of<'js, T: FromJs<'js>>(ctx: &Ctx<'js>, settled: Pending) -> rquickjs::Result<T> {
    settled.restore(ctx)?.result().expect("the promise is settled")
}

impl Loader {
    /// Imports a module, hands its namespace to `work`, and awaits the result as [`Realm::call`]
    /// does.
    pub async fn call<T: for<'js> FromJs<'js>>(
        &self,
        specifier: &str,
        work: impl for<'js> FnOnce(Object<'js>) -> rquickjs::Result<Value<'js>>,
    ) -> Result<T, Stop> {
        let realm = self.realm();
        let import = realm.settled(|ctx| Ok(self.import(&ctx, specifier)?.into_value())).await?;
        realm.call(|ctx| work(result_of(&ctx, import)?)).await
    }
}

impl Runtime {
    /// Like [`Runtime::run`], but other tasks run while the program waits for a timer, and it also
    /// waits for what [`crate::spawn`] has begun.
    pub async fn run_async(&self) -> Ending {
        let context = self.context();
        let mut main: Option<Pending> = None;
        let mut activity = context.with(|ctx| Tasks::of(&ctx).watch_activity());
        let mut step = context.with(|ctx| {
            let started = self.start(&ctx);
            main = started.as_ref().ok().cloned().flatten().map(|it| Persistent::save(&ctx, it));
            async_loop::advance_program(&ctx, started)
        });
        loop {
            match step {
                ControlFlow::Break(ending) => return ending,
                ControlFlow::Continue(wake) => sleep(wake, activity).await,
            }
            (activity, step) = context.with(|ctx| {
                let main = main.clone().map(|main| main.restore(&ctx)).transpose();
                (Tasks::of(&ctx).watch_activity(), async_loop::advance_program(&ctx, main))
            });
        }
    }
}
