//! Links a parcel against a checkout, so that the program's first start there is a warm one.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use camino::{Utf8Path, Utf8PathBuf};

use super::{FleetError, Parcel, Result, cache_is_off, unusable};
use crate::{
    Config, Engine, Graph, Report,
    program_cache::{Fault, ProgramCache},
    project::Root,
    session::real_entry,
    sharing::Server,
    store::Linked,
    strings::DecodedStrings,
};

const LOCK_WAIT: Duration = Duration::from_secs(60);

/// How well a program fits the checkout.
#[derive(Debug)]
#[non_exhaustive]
pub struct Installed {
    /// The entry's real path.
    pub entry: Utf8PathBuf,
    /// The modules that the program has.
    pub modules: usize,
    /// Those that will be compiled: their files differ here, or no bytecode came for them.
    pub cold: Vec<String>,
}

impl Parcel {
    /// Makes it the current image of its entry in the project at `root`. `engine` has the key's id.
    pub fn install(
        &self,
        config: &Config,
        engine: Arc<dyn Engine>,
        root: &Utf8Path,
    ) -> Result<Installed> {
        let entry = self.entry_in(root)?;
        let cache =
            ProgramCache::open(config.clone(), engine, self.tagged.key.resolver, entry.clone());
        let (cache, began) = (cache?.ok_or_else(cache_is_off)?, Instant::now());
        let lock = cache.folder.lock(|| began.elapsed() < LOCK_WAIT)?.ok_or(Fault::Busy)?;

        let mut linked =
            cache.link_fetched(&lock, &self.blobs, &self.payloads, Root::of(&entry))?;
        // It is not this machine's to publish.
        linked.record.shared_with = Server::of(&cache).map(|server| server.has_it_today());
        for (key, payload) in &self.payloads {
            cache.store.put_payload(*key, payload)?;
        }
        cache.folder.commit(&lock, &linked)?;
        if cache.store.has_outgrown(config.max_store_size) {
            cache.store.trim(config.max_store_size)?;
        }

        // With this, `preheat why` can tell how a later start differs from what was warmed for.
        Report { entry: entry.to_string(), ..Report::of(&*cache.engine, cache.resolver) }
            .remember(config);

        let Linked { image, record } = &linked;
        let graph = image.graph();
        let is_ready = |module| {
            let path = record.root.absolute(graph.path(module));
            image.has(module) && cache.engine.has_code(image, module, &path)
        };
        let cold = graph.modules().filter(|&module| !is_ready(module));
        let cold = cold.map(|module| graph.path(module).into()).collect();
        Ok(Installed { entry, modules: graph.modules().len(), cold })
    }

    /// The file in this checkout that a start would look for the program's key under.
    fn entry_in(&self, root: &Utf8Path) -> Result<Utf8PathBuf> {
        let strings = DecodedStrings::new(&self.blobs.strings).map_err(unusable)?;
        let graph = Graph::read(&self.blobs.graph, strings.table()).map_err(unusable)?;
        let key = &self.tagged.key;
        // A graph lacks an entry that is not published, such as one in TypeScript.
        let in_package = format!("node_modules/{}/{}", key.package, key.entry);
        let paths = graph.entry().map(|entry| graph.path(entry)).into_iter();
        (paths.chain([&*key.entry, &in_package]))
            .filter_map(|path| real_entry(root.join(path).as_ref()).ok())
            .filter(|entry| entry.starts_with(root))
            .find(|entry| Root::of(entry).key(entry, key.engine, key.resolver) == *key)
            .ok_or(FleetError::NoEntry)
    }
}
