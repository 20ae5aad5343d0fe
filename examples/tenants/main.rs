//! A host that serves several tenants from one image.
//!
//! ```sh
//! cargo run --example tenants   # twice: the second run compiles nothing
//! ```

use std::{convert::Infallible, error::Error, path::Path, time::Duration};

use preheat_quickjs::{
    Config, HostModule, Loader, LoaderOptions, Options, Runtime,
    rquickjs::{self, Ctx, Function, Promise},
};

/// Stands for a query to a database.
fn price_of<'js>(ctx: Ctx<'js>, item: String) -> rquickjs::Result<Promise<'js>> {
    preheat_quickjs::spawn(&ctx, async move {
        tokio::time::sleep(Duration::from_millis(5)).await;
        Ok::<_, Infallible>(item.len() as u32 * 100)
    })
}

/// A tenant has its own globals, its own instance of every module, and its own pricing rules.
fn admit(runtime: &Runtime, name: &'static str, rules: &str) -> Result<Loader, Box<dyn Error>> {
    let mut options = LoaderOptions::default();
    options.overrides.push(("./rules/standard.mjs".into(), format!("./rules/{rules}.mjs")));
    options.modules.push(HostModule::new("host:tenant", &["name", "priceOf"], move |exports| {
        exports.set("name", name)?;
        exports.set("priceOf", Function::new(exports.ctx().clone(), price_of)?)
    }));
    Ok(runtime.new_realm()?.new_loader(runtime.program(), options)?)
}

async fn order(tenant: &Loader, item: &str) -> String {
    let reply = tenant.call("./shop.mjs", |shop| shop.get::<_, Function>("order")?.call((item,)));
    reply.await.unwrap_or_else(|stop| format!("refused: {stop}"))
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let mut options = Options::default();
    options.cache = Config::from_env().0;
    options.memory_limit = Some(64 << 20);
    options.time_limit = Some(Duration::from_millis(500));
    let entry = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/tenants/shop.mjs");
    let mut runtime = Runtime::open(entry, options)?;

    let north = admit(&runtime, "north", "standard")?;
    let south = admit(&runtime, "south", "sale")?;
    let west = admit(&runtime, "west", "endless")?;
    for item in ["tea", "coffee"] {
        let replies = tokio::join!(order(&north, item), order(&south, item), order(&west, item));
        <[String; 3]>::from(replies).iter().for_each(|reply| println!("{reply}"));
    }

    drop(west);
    runtime.collect_garbage();
    let (counters, report) = (runtime.counters(), runtime.finish());
    println!("{} loaders are left, with {} records", counters.loaders, counters.records);
    println!("{} modules were loaded, and {} compiled", report.modules, report.compiled);
    Ok(())
}
