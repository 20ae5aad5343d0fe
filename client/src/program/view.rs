//! An image, as one start sees it.

use std::{cell::OnceCell, io, sync::Arc};

use camino::Utf8Path;
use rustc_hash::FxHashMap;

use super::cache::ProgramCache;
use crate::{
    config::Config,
    facts::Freshness,
    format::{Image, ModuleId},
    link::Day,
    project::Root,
    store::{StoredImage, StoredProgram},
};

/// How many modules are checked to judge how well an image fits.
const SAMPLE_SIZE: usize = 32;

impl StoredProgram {
    /// Whether its image would serve much of a start at `entry`, to which its project may have moved.
    pub fn fits(&self, entry: &Utf8Path, config: &Config) -> io::Result<bool> {
        let mut stored = self.open()?;
        if entry != self.entry() {
            let Some(root) = stored.record.root.moved(self.entry(), entry) else {
                return Ok(false);
            };
            stored.record.root = root;
        }
        let view = ImageView::new(stored, config);
        let (size, stale) = view.sample();
        Ok(stale < size && view.is_mostly_current())
    }
}

/// The image that a start uses, in its checkout.
pub(crate) struct ImageView {
    pub freshness: Freshness,
    pub root: Root,
    pub last_used: Vec<Day>,
    by_path: OnceCell<FxHashMap<Box<str>, ModuleId>>,
}

impl ImageView {
    pub fn new(stored: StoredImage, config: &Config) -> Self {
        Self::unfrozen(stored, config).frozen_if_asked(config)
    }

    /// For a store that is only read: the image that was linked for this entry at another root.
    /// If several projects have such an entry, it is the one that fits best, and is never frozen.
    pub fn of_moved_project(ProgramCache { store, id, config, .. }: &ProgramCache) -> Option<Self> {
        let images = store.at_other_roots(id.resolver, &id.variant, &id.entry);
        let mut views = Vec::from_iter(images.into_iter().map(|it| Self::unfrozen(it, config)));
        views.iter_mut().for_each(|view| view.freshness.invalidate_outside_root());
        match views.len() {
            1 => views.pop().map(|view| view.frozen_if_asked(config)),
            _ => views.into_iter().min_by_key(|view| view.sample().1),
        }
    }

    fn unfrozen(StoredImage { image, mut record }: StoredImage, config: &Config) -> Self {
        if config.read_only && image.seal() != record.seal {
            // The store is a copy, and so most likely are the files.
            record.stamps.fill(None);
        }
        let freshness = Freshness::new(image, &record.root, record.stamps);
        // These `preheat.toml` files have been read anyway. Any other counts from the next save.
        for file in config.project.files.iter().filter(|file| file.has_exclusions()) {
            let graph = freshness.image().graph();
            let excluded = |&module: &_| file.excludes(&record.root.absolute(graph.path(module)));
            graph.modules().filter(excluded).for_each(|module| freshness.invalidate(module));
        }
        Self { freshness, root: record.root, last_used: record.last_used, by_path: OnceCell::new() }
    }

    /// The entry and its package are still checked, so that no other program is taken for it.
    fn frozen_if_asked(self, config: &Config) -> Self {
        let entry = self.image().graph().entry();
        if config.frozen && entry.is_some_and(|entry| self.freshness.module_holds(entry)) {
            self.freshness.freeze();
        }
        self
    }

    pub fn image(&self) -> &Arc<Image> {
        self.freshness.image()
    }

    /// A few edits are cheaper to compile than to fetch. After a large change, the server may have
    /// the whole program.
    pub fn is_mostly_current(&self) -> bool {
        let (size, stale) = self.sample();
        stale < 4 || stale * 4 < size
    }

    /// How many modules were checked, and how many of those are stale.
    fn sample(&self) -> (usize, usize) {
        let modules = self.image().graph().modules();
        let step = modules.len().div_ceil(SAMPLE_SIZE).max(1);
        let sample = modules.step_by(step);
        (sample.len(), sample.filter(|&module| !self.freshness.module_holds(module)).count())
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
