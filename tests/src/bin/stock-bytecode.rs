//! The benchmark's baseline: `JS_ReadObject` for every module at every start, with resolutions
//! given and no file checked. It has the same engine and globals as `preheat run`.
//!
//! Usage: `stock-bytecode ENTRY BUNDLE`. If `BUNDLE` does not exist, the run records it.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use preheat_quickjs::{Ending, Options, Runtime};
use preheat_tests::{stock, workloads};
use rquickjs::{CatchResultExt, Module};

fn main() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    let (entry, bundle) = arguments.next().zip(arguments.next()).context("name two files")?;
    let mut options = Options::default();
    options.cache.store = None;
    options.stack_size = Some(5 << 20);
    let mut runtime = Runtime::load(workloads().join("apps/empty.cjs"), options)?;

    let recording = if Path::new(&bundle).exists() {
        let recorded = postcard::from_bytes(fs_err::read(&bundle)?.leak())?;
        stock::load_from_bundle(runtime.context(), recorded);
        None
    } else {
        Some(stock::load_from_source(runtime.context()))
    };
    runtime.context().with(|ctx| {
        let started = Module::evaluate(ctx.clone(), "/start", format!("import {entry:?};"));
        started.and_then(|done| done.finish::<()>()).catch(&ctx).map_err(|e| anyhow!("{e}"))
    })?;
    if let Some(recording) = recording {
        let unfinished = format!("{bundle}.part");
        fs_err::write(&unfinished, postcard::to_stdvec(&*recording.borrow())?)?;
        fs_err::rename(unfinished, &bundle)?;
    }
    ensure!(runtime.run() == Ending::Exited(0), "the program failed");
    // Like `preheat run`, leave the heap to the operating system.
    std::process::exit(0)
}
