//! What the threads of one Node process share: their settings, and the report.

use std::{
    ffi::OsStr,
    fmt::Display,
    io::{self, Write},
    os::unix::ffi::OsStrExt,
    path::{Path, PathBuf},
    sync::{Once, OnceLock},
};

use camino::Utf8Path;
use preheat_client::{Config, ProgramId, Reason, Report, Start, publish_detached};
use rustix::process::{Uid, geteuid};

use crate::{Variables, flags::Flags, package::COMMAND_FILE, settings_folder};

/// As the first thread found them: a program may change its environment and its folder.
pub struct Settings {
    /// What the variables give.
    pub config: Config,
    pub(crate) variables: Variables,
    pub(crate) flags: Flags,
    /// The addon's folder.
    pub(crate) loader: PathBuf,
    /// Whether the preload is to be given to children.
    pub(crate) is_inherited: bool,
    user: Uid,
}

static SETTINGS: OnceLock<Settings> = OnceLock::new();

impl Settings {
    /// The arguments count only for the process's first thread. `carried` is the preload's folder of
    /// settings, if it has one.
    pub fn of_process(
        flags: &Flags,
        loader: &Path,
        carried: Option<&Path>,
        is_inherited: bool,
    ) -> &'static Self {
        SETTINGS.get_or_init(|| {
            let variables = Variables::over(carried);
            let (config, problems) = variables.config();
            problems.iter().for_each(complain);
            let real = carried.and_then(|carried| settings_folder::loader_of(carried).ok());
            let loader = real.unwrap_or_else(|| loader.into());
            Self { config, variables, flags: flags.clone(), loader, is_inherited, user: geteuid() }
        })
    }
}

/// `config` with the settings of the project that `entry` is in. A problem is told only once.
pub(crate) fn config_for(config: &Config, entry: &Utf8Path) -> Config {
    static TOLD: Once = Once::new();
    let (config, problem) = config.for_entry(entry);
    problem.iter().for_each(|problem| TOLD.call_once(|| complain(problem)));
    config
}

/// Leaves publishing `program` to the `preheat` command that wrote the addon's `folder`.
pub(crate) fn leave_to_command(
    folder: &Path,
    program: ProgramId,
    variables: &Variables,
    config: &Config,
) -> io::Result<()> {
    let command = fs_err::read(folder.join(COMMAND_FILE))?;
    let preheat = folder.join(OsStr::from_bytes(&command));
    publish_detached(&preheat, [program], variables.iter(), config.timeout)
}

pub(crate) fn complain(problem: impl Display) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "preheat: {problem}");
}

pub(crate) fn write_report(config: &Config, report: &Report) {
    // A program that has dropped its privileges leaves the user nothing to fix.
    if let Some(Err(error)) = config.report.as_ref().map(|file| report.append_to(file))
        && SETTINGS.get().is_none_or(|settings| settings.user == geteuid())
    {
        complain(format_args!("PREHEAT_REPORT: {error}"));
    }
}

/// Records why a whole process or worker runs without the cache.
pub fn report_uncached(config: &Config, reason: Reason, detail: impl Display) {
    let mut report = Report::default();
    report.miss(reason, detail);
    Start::record(config, &report);
    write_report(config, &report);
}
