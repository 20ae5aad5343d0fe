//! A folder in which processes without secrets name programs for one with secrets to publish.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use camino::Utf8PathBuf;
use preheat_proto::{EngineId, ResolverId};
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::publish::publish_entry;
use crate::{Config, Engine, Graph, Malformed, Object, Report, program_cache::ProgramCache};

const EXTENSION: &str = "job";

/// It names no store, server or namespace: those are for the holder of the secrets to choose.
#[derive(Serialize, Deserialize)]
struct Job {
    engine: EngineId,
    resolver: ResolverId,
    entry: Utf8PathBuf,
}

/// Publishing needs no more of an engine than its id.
pub(crate) struct AnyEngine(EngineId);

impl AnyEngine {
    pub fn with(id: EngineId) -> Arc<dyn Engine> {
        Arc::new(Self(id))
    }
}

impl Engine for AnyEngine {
    fn id(&self) -> EngineId {
        self.0
    }

    fn link(&self, _: &Graph, _: &[Option<Object>]) -> Result<Vec<Vec<u8>>, Malformed> {
        Err(Malformed { what: "image", problem: "a publisher cannot link one" })
    }
}

pub(super) fn leave(outbox: &Path, cache: &ProgramCache) -> io::Result<()> {
    let job =
        Job { engine: cache.engine.id(), resolver: cache.resolver, entry: cache.entry.clone() };
    let mut file = NamedTempFile::new_in(outbox)?;
    serde_json::to_writer(&mut file, &job)?;
    let name = file.path().with_extension(EXTENSION);
    file.persist(name)?;
    Ok(())
}

/// The reading end of the folder that [`Config::outbox`] names.
#[derive(Clone, Debug)]
pub struct Outbox(pub PathBuf);

impl Outbox {
    fn jobs(&self) -> impl Iterator<Item = PathBuf> {
        let paths = self.0.read_dir().into_iter().flatten().flatten().map(|file| file.path());
        paths.filter(|path| path.extension().is_some_and(|extension| extension == EXTENSION))
    }

    /// Whether nothing is waiting or being published.
    pub fn is_empty(&self) -> bool {
        self.jobs().next().is_none()
    }

    /// Publishes what is waiting, from the local store. Gives a report for each exchange or fault.
    pub fn publish(&self, config: &Config) -> Vec<Report> {
        let publish = |path: PathBuf| {
            let job = std::fs::read(&path).ok().and_then(|job| serde_json::from_slice(&job).ok());
            let report = job.map(|Job { engine, resolver, entry }| {
                let (config, _) = config.clone().in_project(entry.parent().unwrap_or(&entry));
                Report {
                    entry: entry.to_string(),
                    is_relayed: true,
                    ..publish_entry(config, AnyEngine::with(engine), resolver, entry)
                }
            });
            // Only now, so that another process can take over if this one ends first.
            let _ = std::fs::remove_file(path);
            report.filter(|report| report.pushed_bytes > 0 || !report.misses.is_empty())
        };
        self.jobs().filter_map(publish).collect()
    }
}
