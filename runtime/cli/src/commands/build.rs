//! `preheat build`: compiles and links a program without running it.

use std::{path::PathBuf, process::ExitCode};

use anyhow::bail;
use preheat_quickjs::{Ending, Reason, Runtime};

use crate::{
    embedded::{Linking, finish, status_of},
    output::{complain, count},
    workplace::{ensure_writable, how_to_allow},
};

/// Compile and link a program for the embedded runtime, without running it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat build app.mjs")]
pub struct Args {
    #[command(flatten)]
    linking: Linking,

    /// The program's entry file
    file: PathBuf,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let mut options = args.linking.options_for(&args.file);
    ensure_writable(&options.cache)?;
    options.cache.sync = true;
    let report_file = options.cache.report.clone();
    let mut runtime = Runtime::load(&args.file, options)?;
    let ending = runtime.build();
    let report = finish(runtime, report_file.as_deref());
    if ending != Ending::Exited(0) {
        return Ok(status_of(ending));
    }

    for miss in &report.misses {
        let detail = &miss.detail;
        match miss.reason {
            Reason::Disabled => bail!("the cache is off, so there is nowhere to put an image"),
            Reason::StoreUnusable | Reason::NotSaved => bail!("cannot save the image: {detail}"),
            Reason::ServerFailed => complain(format_args!("the server failed: {detail}")),
            Reason::ServerResting => complain(format_args!("{detail} failed lately; not asked")),
            Reason::ServerNotAllowed => complain(how_to_allow(detail)),
            _ => {}
        }
    }
    let (modules, compiled) = (count(report.modules, "module"), report.compiled);
    println!("{}: {modules}, {compiled} of them compiled", args.file.display());
    Ok(ExitCode::SUCCESS)
}
