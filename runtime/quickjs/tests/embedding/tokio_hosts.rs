//! The calls that await.

use std::time::Duration;

use preheat_quickjs::{
    Ending, HostModule, Loader, Runtime, Stop,
    rquickjs::{Coerced, Ctx, Function, Promise, Result},
    spawn,
};
use tokio::{sync::oneshot, time};

use crate::support::{Project, Way, tenant};

fn lookup<'js>(ctx: Ctx<'js>, key: String) -> Result<Promise<'js>> {
    spawn(&ctx, async move {
        time::sleep(Duration::from_millis(1)).await;
        match &*key {
            "missing" => Err("no such key"),
            "fatal" => panic!("the task failed"),
            _ => Ok(key.to_uppercase()),
        }
    })
}

fn load(project: &Project, time_limit: Option<Duration>) -> Runtime {
    let mut options = project.options(Way::Source);
    options.time_limit = time_limit;
    options.modules.push(HostModule::new("store", &["lookup"], |exports| {
        exports.set("lookup", Function::new(exports.ctx().clone(), lookup)?)
    }));
    Runtime::load(project.path("main.mjs"), options).unwrap()
}

async fn call(loader: &Loader, name: &str) -> std::result::Result<String, Stop> {
    let reply = loader.call("./main.mjs", |main| main.get::<_, Function>(name)?.call(()));
    let reply = time::timeout(Duration::from_secs(60), reply).await.expect("it ends");
    reply.map(|Coerced(text)| text)
}

#[tokio::test]
async fn tasks_settle_promises_and_keep_a_program_alive() {
    let project = Project::new(&[(
        "main.mjs",
        "import { lookup } from 'store';
        console.log(await lookup('key'));
        await lookup('missing').catch((error) => console.log(error.message));
        await lookup('fatal').catch((error) => console.log(error.message.includes('the task failed')));
        setTimeout(() => lookup('last').then(console.log), 1);",
    )]);
    assert_eq!(load(&project, None).run_async().await, Ending::Exited(0));
    assert_eq!(project.printed.take(), "KEY\nno such key\ntrue\nLAST");
}

#[tokio::test]
async fn calls_overlap_and_wake_each_other() {
    let project = Project::new(&[(
        "main.mjs",
        "import { lookup } from 'store';
        const gate = Promise.withResolvers();
        export const waits = () => gate.promise;
        export const opens = async () => {
            await new Promise((wake) => setTimeout(wake, 2));
            gate.resolve(await lookup('opened'));
            return 'done';
        };",
    )]);
    let runtime = load(&project, None);
    let loader = tenant(&runtime);
    let replies = tokio::join!(call(&loader, "waits"), call(&loader, "opens"));
    assert_eq!(replies, (Ok("OPENED".into()), Ok("done".into())));
}

#[tokio::test]
async fn one_tenants_failure_leaves_the_others_running() {
    let project = Project::new(&[(
        "main.mjs",
        "const inTimer = (work) => () => new Promise(() => setTimeout(work, 1));
        export const throws = inTimer(() => { throw 'thrown' });
        export const rejects = inTimer(() => Promise.reject('rejected'));
        export const exits = inTimer(() => process.exit(3));
        export const spins = inTimer(async () => { for (;;) await 0 });
        export const behaves = () => new Promise((wake) => setTimeout(wake, 5, 'fine'));",
    )]);
    let runtime = load(&project, Some(Duration::from_millis(500)));
    let (good, bad) = (tenant(&runtime), tenant(&runtime));
    for (name, stop) in [
        ("throws", Stop::Uncaught("thrown".into())),
        ("rejects", Stop::Uncaught("rejected".into())),
        ("exits", Stop::Exited(3)),
        ("spins", Stop::TimedOut),
    ] {
        let replies = tokio::join!(call(&good, "behaves"), call(&bad, name));
        assert_eq!(replies, (Ok("fine".into()), Err(stop)));
    }
    assert_eq!(call(&bad, "behaves").await.unwrap(), "fine");
}

#[tokio::test]
async fn dropping_a_realm_ends_its_timers_and_tasks() {
    let project = Project::new(&[(
        "main.mjs",
        "export const sleeps = () => new Promise((wake) => setTimeout(wake, 5, 'woke'));",
    )]);
    let runtime = load(&project, None);
    let (sender, receiver) = oneshot::channel::<()>();
    let realm = runtime.new_realm().unwrap();
    let begun = realm.with(|ctx| {
        spawn(&ctx, async move {
            let _held = sender;
            std::future::pending::<std::result::Result<(), String>>().await
        })?;
        ctx.eval::<(), _>("void setInterval(() => console.log('tick'), 1)")
    });
    drop((begun.unwrap(), realm));
    assert!(time::timeout(Duration::from_secs(60), receiver).await.unwrap().is_err());
    assert_eq!(call(&tenant(&runtime), "sleeps").await.unwrap(), "woke");
    assert_eq!(project.printed.take(), "");
}
