//! An image, as one start sees it.

use std::{cell::OnceCell, sync::Arc};

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use crate::{
    Config, Image, ModuleId,
    facts::Freshness,
    project::Root,
    store::{Day, Linked},
};

/// How many modules are checked to judge how well an image fits.
const SAMPLE_SIZE: usize = 32;

/// The image that a start uses, in its checkout.
pub(crate) struct Mapped {
    pub freshness: Freshness,
    pub root: Root,
    pub last_used: Vec<Day>,
    by_path: OnceCell<FxHashMap<Box<str>, ModuleId>>,
}

pub(crate) struct Sample {
    pub size: usize,
    pub stale: usize,
}

impl Mapped {
    pub fn new(Linked { image, mut record }: Linked, config: &Config) -> Self {
        if config.read_only && image.seal() != record.seal {
            // The store is a copy, and so most likely are the files.
            record.stamps.fill(None);
        }
        let freshness = Freshness::new(image, &record.root, record.stamps);
        // These files have been read anyway. Any other counts from the next save.
        for file in config.project.files.iter().filter(|file| file.has_exclusions()) {
            let graph = freshness.image().graph();
            let excluded = |&module: &_| file.excludes(&record.root.absolute(graph.path(module)));
            graph.modules().filter(excluded).for_each(|module| freshness.void(module));
        }
        Self { freshness, root: record.root, last_used: record.last_used, by_path: OnceCell::new() }
    }

    pub fn image(&self) -> &Arc<Image> {
        self.freshness.image()
    }

    pub fn sample(&self) -> Sample {
        let modules = self.image().graph().modules();
        let step = modules.len().div_ceil(SAMPLE_SIZE).max(1);
        let sample = modules.step_by(step);
        let size = sample.len();
        Sample {
            size,
            stale: sample.filter(|&module| !self.freshness.module_holds(module)).count(),
        }
    }

    pub fn find(&self, path: &Utf8Path) -> Option<ModuleId> {
        let (graph, path) = (self.image().graph(), self.root.relative(path));
        let index = || graph.modules().map(|module| (graph.path(module).into(), module)).collect();
        // A warm start of the embedded runtime asks only for the entry, and needs no index.
        let entry =
            graph.entry().filter(|&e| self.by_path.get().is_none() && graph.path(e) == path);
        entry.or_else(|| self.by_path.get_or_init(index).get(path).copied())
    }
}
