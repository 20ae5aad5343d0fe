//! What the commands for the embedded runtime share: their settings, and how they end.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    process::ExitCode,
};

use camino::Utf8Path;
use preheat_node::Variables;
use preheat_quickjs::{Config, Ending, Options, Report, Runtime};
use rustix::process::{Resource, getrlimit};

use crate::output::complain;

/// Node's status when a top-level `await` never settles.
const UNSETTLED: u8 = 13;

#[derive(Default, clap::Args)]
pub struct Linking {
    /// Also match this condition in packages' "exports" and "imports"; may be repeated
    #[arg(short = 'C', long = "conditions", value_name = "NAME")]
    pub conditions: Vec<String>,

    /// Bind reads and calls through a namespace, such as `ns.f()`, straight to the export
    #[arg(long)]
    pub direct_link: bool,

    /// Leave this module's importers without direct links; may be repeated
    #[arg(long, value_name = "FILE", requires = "direct_link")]
    pub redefinable: Vec<PathBuf>,
}

impl Linking {
    /// The options that the environment, the project of `entry` and these flags give.
    pub fn options_for(&self, entry: &Path) -> Options {
        let (mut cache, mut problems) = Variables::of_process().config();
        // An entry that cannot be opened is reported when it is loaded.
        if let Ok(entry) = entry.canonicalize()
            && let Some(folder) = entry.parent().and_then(Utf8Path::from_path)
        {
            let problem;
            (cache, problem) = cache.in_project(folder);
            problems.extend(problem);
        }
        problems.into_iter().for_each(complain);
        self.options(cache)
    }

    pub fn options(&self, cache: Config) -> Options {
        let mut options = Options::default();
        options.cache = cache;
        options.conditions = self.conditions.clone();
        options.direct_link = self.direct_link;
        options.redefinable = self.redefinable.clone();
        // The arguments and the environment may take a quarter of the main thread's stack, and
        // native code needs some room below the engine's last check.
        let stack = getrlimit(Resource::Stack).current.unwrap_or(u64::MAX);
        options.stack_size = Some((stack / 3 * 2).try_into().unwrap_or(usize::MAX));
        options
    }
}

/// Prints what the ending has to say, and gives the status to exit with.
pub fn status_of(ending: Ending) -> ExitCode {
    match ending {
        Ending::Exited(status) => ExitCode::from(status as u8),
        Ending::Uncaught(error) => {
            let _ = writeln!(io::stderr(), "{error}");
            ExitCode::FAILURE
        }
        Ending::Unsettled => {
            complain("the program ended while a top-level await was still waiting");
            ExitCode::from(UNSETTLED)
        }
    }
}

/// Finishes saving, and appends the report to `report_file`.
pub fn finish(mut runtime: Runtime, report_file: Option<&Path>) -> Report {
    let report = runtime.finish();
    // The process is about to end, which frees the heap faster than the engine can.
    std::mem::forget(runtime);
    if let Some(Err(error)) = report_file.map(|file| report.append_to(file)) {
        complain(format_args!("PREHEAT_REPORT: {error}"));
    }
    report
}
