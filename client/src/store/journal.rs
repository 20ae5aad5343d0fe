//! The latest starts, a line of JSON each, for `preheat why` and `preheat stats`.
//!
//! A process that reports more than once has several lines, which are read as one start.

use std::{
    io::{self, Seek},
    path::Path,
};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::open_store;
use crate::{
    config::Config,
    os::size_limit,
    report::{Miss, Report, Setup},
};

/// The older first. When the newer passes [`LENGTH`], it takes the older one's place.
pub(super) const FILES: [&str; 2] = ["starts.old", "starts"];
const LENGTH: u64 = 512 << 10;

/// What is remembered of one process or worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Start {
    /// The entry's real path, or the current folder if the process ran without the cache.
    pub entry: String,
    #[serde(default)]
    id: String,
    #[serde(default)]
    is_continued: bool,
    /// What it ran on.
    pub setup: Setup,
    /// As in the [`Report`].
    pub engine_id: String,
    /// Likewise.
    pub resolver_id: String,
    /// Its namespace.
    pub namespace: String,
    /// The same for two starts if their namespaces and their trusted keys are.
    pub partition: String,
    /// JavaScript modules loaded from files.
    pub modules: u64,
    /// Of those, the ones that were given cached bytecode.
    pub cached: u64,
    /// As in the [`Report`].
    #[serde(default)]
    pub saved_ms: i64,
    /// Likewise.
    #[serde(default)]
    pub transforms_served: u64,
    /// Likewise.
    #[serde(default)]
    pub transforms_made: u64,
    /// Why it was not a warm start.
    pub misses: Vec<Miss>,
}

impl Start {
    /// Adds a report to the store's list of recent starts, if there is a store that may be written.
    pub fn record(config: &Config, report: &Report) {
        let may_write = !config.read_only && config.store.as_deref().is_some_and(Path::exists);
        if may_write && let Ok(Some(store)) = open_store(config) {
            // The list only explains, so no start depends on it.
            let _ = append(&store, &Self::of(report, config));
        }
    }

    /// Whether this was no start, but `preheat warm` linking the program for one.
    pub fn is_warming(&self) -> bool {
        self.modules + self.transforms_served == 0 && self.misses.is_empty()
    }

    fn add(&mut self, later: Self) {
        self.modules += later.modules;
        self.cached += later.cached;
        self.saved_ms += later.saved_ms;
        self.transforms_served += later.transforms_served;
        self.transforms_made += later.transforms_made;
        for miss in later.misses {
            match self.misses.iter_mut().find(|known| known.reason == miss.reason) {
                Some(known) => known.count += miss.count,
                None => self.misses.push(miss),
            }
        }
    }

    fn of(report: &Report, config: &Config) -> Self {
        let folder = || std::env::current_dir().unwrap_or_default().display().to_string();
        Self {
            entry: if report.entry.is_empty() { folder() } else { report.entry.clone() },
            id: report.start_id.clone(),
            is_continued: report.is_continued,
            setup: report.setup.clone(),
            engine_id: report.engine_id.clone(),
            resolver_id: report.resolver_id.clone(),
            namespace: config.namespace.to_string(),
            partition: config.partition().to_string(),
            modules: report.modules,
            cached: report.cached,
            saved_ms: report.saved.whole_ms(),
            transforms_served: report.transforms_served,
            transforms_made: report.transforms_made,
            misses: report.misses.clone(),
        }
    }
}

fn append(store: &Path, start: &Start) -> io::Result<()> {
    let [older, newer] = FILES.map(|name| store.join(name));
    let mut line = serde_json::to_vec(start)?;
    line.push(b'\n');
    let open = || std::fs::File::options().create(true).append(true).open(&newer);
    let mut file = open()?;
    match size_limit::append(&file, &line) {
        // Under a limit below `LENGTH`, the list would otherwise never take another start.
        Err(error) if error.kind() == io::ErrorKind::FileTooLarge => {
            size_limit::check(line.len() as u64)?;
            std::fs::rename(&newer, older)?;
            return size_limit::append(&open()?, &line);
        }
        appended => appended?,
    }
    if file.stream_position()? > LENGTH { std::fs::rename(newer, older) } else { Ok(()) }
}

/// The oldest first. A line that is torn, or of another release, is left out.
pub(super) fn read(store: &Path) -> Vec<Start> {
    let text = FILES.map(|name| std::fs::read(store.join(name)).unwrap_or_default()).concat();
    let (mut starts, mut positions) = (Vec::<Start>::new(), FxHashMap::<String, usize>::default());
    let lines = text.split(|&byte| byte == b'\n');
    for start in lines.filter_map(|line| serde_json::from_slice::<Start>(line).ok()) {
        match positions.get(&start.id).filter(|_| start.is_continued) {
            Some(&position) => starts[position].add(start),
            // Its first line has been dropped.
            None if start.is_continued && start.modules == 0 => {}
            None => {
                positions.insert(start.id.clone(), starts.len());
                starts.push(start);
            }
        }
    }
    starts
}
