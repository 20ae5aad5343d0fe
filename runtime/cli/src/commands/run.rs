//! `preheat run`: runs a program on the embedded runtime.

use std::{env, ffi::OsString, path, process::ExitCode};

use anyhow::Context;
use preheat_client::{Config, ProgramId};
use preheat_node::Variables;
use preheat_quickjs::Runtime;

use crate::{
    embedded::{Linking, finish, status_of},
    publishing::publish_detached,
};

/// Run a program on the embedded runtime
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat run app.mjs --port 8080")]
pub struct Args {
    #[command(flatten)]
    linking: Linking,

    /// The program's entry file, and then its own arguments
    #[arg(value_name = "FILE", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let (entry, arguments) = args.command.split_first().expect("clap requires a file");
    let entry = path::absolute(entry).with_context(|| format!("cannot open {entry:?}"))?;
    let preheat = env::args_os().next().unwrap_or_default();
    let argv = [&preheat, entry.as_os_str()].into_iter().chain(arguments.iter().map(|a| &**a));

    let mut options = args.linking.options_for(&entry);
    options.host.argv = argv.map(|argument| argument.to_string_lossy().into_owned()).collect();
    let report_file = options.cache.report.clone();
    let mut runtime = Runtime::load(&entry, options)?;
    let status = status_of(runtime.run());
    let report = finish(runtime, report_file.as_deref());
    if report.is_unpublished {
        let (engine, resolver) = preheat_quickjs::linker(&args.linking.options(Config::default()));
        if let Ok(program) = ProgramId::new(&*engine, resolver, report.entry.as_ref()) {
            publish_detached(vec![program], &Variables::of_process());
        }
    }
    Ok(status)
}
