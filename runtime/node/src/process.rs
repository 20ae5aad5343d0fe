//! What the threads of one Node process share: their settings, and the report.

use std::{
    env,
    ffi::OsString,
    fmt::Display,
    io::{self, Write},
    os::unix::ffi::OsStrExt,
    path,
    sync::{Once, OnceLock},
};

use camino::Utf8Path;
use preheat_client::{Config, Reason, Report};

use crate::flags::Flags;

/// As the first thread found them: a program may change its environment and its folder.
pub(crate) struct Settings {
    pub config: Config,
    pub variables: Vec<(OsString, OsString)>,
    pub flags: Flags,
}

pub(crate) static SETTINGS: OnceLock<Settings> = OnceLock::new();

impl Settings {
    fn read(flags: &Flags) -> Self {
        let (mut config, problems) = Config::from_env();
        problems.iter().for_each(complain);
        for file in [&mut config.store, &mut config.report] {
            *file = file.take().and_then(|file| path::absolute(file).ok());
        }
        let is_ours = |(name, _): &(OsString, _)| {
            let prefixes =
                ["PREHEAT_", "SSL_CERT_", "TRACEPARENT", "TRACESTATE", "HOME", "XDG_DATA_HOME"];
            prefixes.iter().any(|prefix| name.as_bytes().starts_with(prefix.as_bytes()))
        };
        let variables = env::vars_os().filter(is_ours).collect();
        Self { config, variables, flags: flags.clone() }
    }
}

/// `flags` count only if this is the process's first thread.
pub(crate) fn settings(flags: &Flags) -> &'static Settings {
    SETTINGS.get_or_init(|| Settings::read(flags))
}

pub(crate) fn config(flags: &Flags) -> &'static Config {
    &settings(flags).config
}

/// `config` with the settings of the project that `entry` is in. A problem is told only once.
pub(crate) fn config_for(config: &Config, entry: &Utf8Path) -> Config {
    static TOLD: Once = Once::new();
    let (config, problem) = config.clone().in_project(entry.parent().unwrap_or(entry));
    problem.iter().for_each(|problem| TOLD.call_once(|| complain(problem)));
    config
}

pub(crate) fn complain(problem: impl Display) {
    // With standard error closed there is nobody to tell.
    let _ = writeln!(io::stderr(), "preheat: {problem}");
}

pub(crate) fn write_report(config: &Config, report: &Report) {
    if let Some(Err(error)) = config.report.as_ref().map(|file| report.append_to(file)) {
        complain(format_args!("PREHEAT_REPORT: {error}"));
    }
}

/// Records why a whole process or worker runs without the cache.
pub fn report_uncached(config: &Config, reason: Reason, detail: impl Display) {
    let mut report = Report::default();
    report.miss(reason, detail);
    report.remember(config);
    write_report(config, &report);
}
