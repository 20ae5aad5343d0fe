//! Publishing by a process of its own, so that Node need not wait for the server.

use std::{ffi::OsStr, io, os::unix::ffi::OsStrExt, process::Command};

use camino::Utf8PathBuf;
use preheat_client::{Config, Setup, resolve::Resolver, run_detached};
use preheat_proto::EngineId;
use serde::{Deserialize, Serialize};

use crate::{Thread, linker, package::COMMAND_FILE, process::config_for};

/// The hidden subcommand that takes an [`Unpublished`] as JSON.
pub const PUBLISH_COMMAND: &str = "internal-publish-node";

impl Thread {
    pub(crate) fn hand_over(&self, entry: Utf8PathBuf) -> io::Result<()> {
        let settings = self.settings;
        let command = fs_err::read(settings.loader.join(COMMAND_FILE))?;
        let program =
            Unpublished { engine: self.engine, conditions: self.conditions.clone(), entry };
        let mut publish = Command::new(settings.loader.join(OsStr::from_bytes(&command)));
        publish
            .args([PUBLISH_COMMAND, &serde_json::to_string(&program)?])
            .env_clear()
            .envs(settings.variables.iter());
        run_detached(&mut publish, settings.config.timeout)
    }
}

/// A program whose image the server has not been given.
#[derive(Serialize, Deserialize)]
pub struct Unpublished {
    engine: EngineId,
    conditions: Vec<String>,
    entry: Utf8PathBuf,
}

impl Unpublished {
    /// Publishes it from the local store. Says whether that worked.
    pub fn publish(self, config: Config) -> bool {
        let (engine, resolver) =
            (linker(self.engine, Setup::default()), Resolver::new(self.conditions));
        let config = config_for(&config, &self.entry);
        let report = preheat_client::publish(config, engine, &resolver, self.entry.as_ref());
        report.is_ok_and(|report| report.misses.is_empty())
    }
}
