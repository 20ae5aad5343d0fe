//! What the threads of one Node process share: their settings, the report, and the hand-over of
//! what is left to publish.

use std::{
    env,
    ffi::{OsStr, OsString},
    fmt::Display,
    io::{self, Write},
    os::unix::ffi::OsStrExt,
    path::{self, PathBuf},
    process::Command,
    sync::OnceLock,
};

use preheat_client::{Config, Reason, Report, Setup, resolve::Resolver, spawn_detached};
use preheat_proto::EngineId;
use serde::{Deserialize, Serialize};

use crate::{
    Build,
    engine::{Release, V8Flags, linker},
    flags::Flags,
    package::COMMAND_FILE,
};

/// The hidden subcommand that takes an [`Unpublished`] as JSON.
pub const PUBLISH_COMMAND: &str = "internal-publish-node";

/// As the first thread found them: a program may change its environment and its folder.
struct Settings {
    config: Config,
    variables: Vec<(OsString, OsString)>,
    flags: Flags,
}

static SETTINGS: OnceLock<Settings> = OnceLock::new();

impl Settings {
    fn read(flags: &Flags) -> Self {
        let (mut config, problems) = Config::from_env();
        problems.iter().for_each(complain);
        for file in [&mut config.store, &mut config.report] {
            *file = file.take().and_then(|file| path::absolute(file).ok());
        }
        let is_ours = |(name, _): &(OsString, _)| {
            let prefixes = ["PREHEAT_", "SSL_CERT_", "TRACEPARENT", "TRACESTATE"];
            prefixes.iter().any(|prefix| name.as_bytes().starts_with(prefix.as_bytes()))
        };
        let variables = env::vars_os().filter(is_ours).collect();
        Self { config, variables, flags: flags.clone() }
    }
}

/// `flags` count only if this is the process's first thread.
fn settings(flags: &Flags) -> &'static Settings {
    SETTINGS.get_or_init(|| Settings::read(flags))
}

pub(crate) fn config(flags: &Flags) -> &'static Config {
    &settings(flags).config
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

/// One thread of Node, main or worker, that may use the cache.
#[derive(Clone)]
pub struct Thread {
    pub(crate) config: &'static Config,
    pub(crate) engine: EngineId,
    pub(crate) setup: Setup,
    pub(crate) release: Release,
    pub(crate) v8_flags: V8Flags,
    /// The conditions that Node matches. At first, only those that its options add.
    pub conditions: Vec<String>,
    loader_folder: PathBuf,
    /// Whether Node's options leave its resolution as Preheat's resolver knows it.
    pub can_replay: bool,
    /// Whether Node's options name hooks that run on a thread of their own.
    pub has_async_hooks: bool,
    /// Whether Node would tell the user that an ES module is compiled again.
    pub(crate) traces_required_modules: bool,
}

impl Thread {
    /// `None` if the thread has to run without the cache, which is then in the report.
    pub fn new(build: &Build, flags: &Flags, loader_folder: PathBuf) -> Option<Self> {
        let Settings { config, flags: first_flags, .. } = settings(flags);
        // A worker inherits options that its own environment may no longer show.
        let both = [flags, first_flags];
        let ids = match both.iter().find_map(|flags| flags.rules_out_caching()) {
            _ if config.store.is_none() => Err((Reason::Disabled, String::new())),
            Some(flag) => Err((Reason::SteppedAside, format!("Node runs with {flag}"))),
            None => build.id().map_err(|error| (Reason::SteppedAside, error.to_string())),
        };
        let engine =
            ids.map_err(|(reason, detail)| report_uncached(config, reason, detail)).ok()?;
        preheat_client::note_loader_use(&loader_folder);
        let version = build.version()?;
        Some(Self {
            config,
            engine,
            setup: Setup { runtime: format!("Node {version}"), options: flags.in_words() },
            release: Release::of(version)?,
            v8_flags: V8Flags::of(build.probe)?,
            conditions: flags.conditions().collect(),
            loader_folder,
            can_replay: !both.iter().any(|flags| flags.rules_out_replay()),
            has_async_hooks: both.iter().any(|flags| flags.has_async_hooks()),
            traces_required_modules: both.iter().any(|flags| flags.traces_required_modules()),
        })
    }

    /// Leaves publishing to a process of its own, so that this one need not wait for the server.
    pub(crate) fn hand_over(&self, entry: PathBuf) -> io::Result<()> {
        let settings = SETTINGS.get().expect("a thread has settings");
        let command = fs_err::read(self.loader_folder.join(COMMAND_FILE))?;
        let program =
            Unpublished { engine: self.engine, conditions: self.conditions.clone(), entry };
        let mut publish = Command::new(self.loader_folder.join(OsStr::from_bytes(&command)));
        publish
            .args([PUBLISH_COMMAND, &serde_json::to_string(&program)?])
            .env_clear()
            .envs(settings.variables.iter().map(|(name, value)| (name, value)))
            .envs(settings.config.store.iter().map(|store| ("PREHEAT_DIR", store)))
            .envs(settings.config.credential_files());
        let mut publisher = spawn_detached(&mut publish)?;
        // A process that outlives its worker must not collect zombies.
        std::thread::Builder::new().spawn(move || publisher.wait()).map(drop)
    }
}

/// A program whose image the server has not been given.
#[derive(Serialize, Deserialize)]
pub struct Unpublished {
    engine: EngineId,
    conditions: Vec<String>,
    entry: PathBuf,
}

impl Unpublished {
    /// Publishes it from the local store. Says whether that worked.
    pub fn publish(self, config: Config) -> bool {
        let (engine, resolver) =
            (linker(self.engine, Setup::default()), Resolver::new(self.conditions));
        let report = preheat_client::publish(config, engine, &resolver, &self.entry);
        report.is_ok_and(|report| report.misses.is_empty())
    }
}
