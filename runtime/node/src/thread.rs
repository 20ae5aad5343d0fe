//! What one thread of Node is cached under.

use std::path::PathBuf;

use preheat_client::{Config, Reason, Setup};
use preheat_proto::EngineId;

use crate::{
    Build,
    engine::{Release, V8Flags},
    flags::Flags,
    process::{Settings, report_uncached, settings},
};

/// One thread of Node, main or worker, that may use the cache.
#[derive(Clone)]
pub struct Thread {
    /// The settings that the variables give.
    pub config: &'static Config,
    pub(crate) engine: EngineId,
    pub(crate) setup: Setup,
    pub(crate) release: Release,
    pub(crate) v8_flags: V8Flags,
    /// The conditions that Node matches. At first, only those that its options add.
    pub conditions: Vec<String>,
    pub(crate) loader_folder: PathBuf,
    /// Whether Node's options leave its resolution as Preheat's resolver knows it.
    pub can_replay: bool,
    /// Whether Node's options name hooks that run on a thread of their own.
    pub has_async_hooks: bool,
    /// Whether Node would tell the user that the loader requires an ES module.
    pub traces_required_modules: bool,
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
        if !config.read_only {
            preheat_client::note_loader_use(&loader_folder);
        }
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
}
