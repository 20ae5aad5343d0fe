//! Asks the `node` on PATH what a start would be cached under, by starting it.

use std::{
    env,
    ffi::OsString,
    process::{Command, Stdio},
};

use anyhow::{Context, ensure};
use preheat_client::{Miss, Reason, Setup};
use preheat_proto::{Digest, EngineId, ResolverId};
use serde::Deserialize;
use tempfile::NamedTempFile;

use crate::workplace::Workplace;

/// The import shows how this release links ES modules. A preload among the options may have started
/// something that never ends.
const SCRIPT: &str = "import('./probe.mjs').finally(() => process.exit(0));\n";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Probe {
    pub setup: Setup,
    engine_id: String,
    resolver_id: String,
    pub misses: Vec<Miss>,
}

impl Probe {
    /// This also puts the loader, and its bytecode for that Node, into the store.
    pub fn run(place: &Workplace, options: &[OsString]) -> anyhow::Result<Self> {
        // Its path is the program's name in the store, so it is the same each time if it can be.
        let scratch = place.config.read_only.then(tempfile::tempdir).transpose()?;
        let catalog = place.catalog()?;
        let folder = scratch.as_ref().map_or(catalog.folder(), |scratch| scratch.path());
        let script = folder.join("probe.cjs");
        for (path, text) in [(&script, SCRIPT), (&folder.join("probe.mjs"), "")] {
            if !std::fs::read(path).is_ok_and(|found| found == text.as_bytes()) {
                fs_err::write(path, text)?;
            }
        }
        let report = NamedTempFile::new_in(folder)?;
        let mut node = Command::new(env::current_exe()?);
        node.arg("node").args(options).arg(&script).stdin(Stdio::null());
        // To ask is no reason to evict anything.
        node.env("PREHEAT_DIR_MAX_SIZE", "1EiB");
        node.env("PREHEAT_SERVER", "")
            .env("PREHEAT_SYNC", "1")
            .env("PREHEAT_REPORT", report.path());
        let output = node.output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        ensure!(output.status.success(), "{}", complaint.trim().trim_start_matches("preheat: "));
        let lines = fs_err::read_to_string(report.path())?;
        Ok(serde_json::from_str(lines.lines().last().context("Node did not load Preheat")?)?)
    }

    pub fn ids(&self) -> anyhow::Result<(EngineId, ResolverId)> {
        let ids = Digest::from_hex(&self.engine_id).zip(Digest::from_hex(&self.resolver_id));
        let why = self.misses.iter().find(|miss| miss.reason != Reason::NoImage);
        let why = why.map_or("", |miss| &miss.detail);
        let (engine, resolver) =
            ids.with_context(|| format!("Node runs without the cache: {why}"))?;
        Ok((EngineId(engine), ResolverId(resolver)))
    }
}
