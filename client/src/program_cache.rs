//! One program's place in the cache: what the start, the saver and the publisher all work on.

use std::{io, sync::Arc};

use camino::Utf8PathBuf;
use preheat_proto::{ResolverId, SourceKey, Verified};

use crate::{
    Config, Engine, Malformed, Reason, Report,
    image::ImageError,
    store::{About, ProgramFolder, Store},
};

pub(crate) struct ProgramCache {
    pub config: Config,
    pub engine: Arc<dyn Engine>,
    pub resolver: ResolverId,
    pub entry: Utf8PathBuf,
    pub store: Store,
    pub folder: ProgramFolder,
}

/// Anything that can go wrong with the cache. None of it reaches the program.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error(transparent)]
    Image(#[from] ImageError),
    #[error(transparent)]
    Malformed(#[from] Malformed),
    #[cfg(feature = "remote")]
    #[error(transparent)]
    Remote(#[from] crate::remote::RemoteError),
    #[error("another process is linking or publishing this program")]
    Busy,
}

impl ProgramCache {
    /// `None` if the cache is switched off.
    pub fn open(
        config: Config,
        engine: Arc<dyn Engine>,
        resolver: ResolverId,
        entry: Utf8PathBuf,
    ) -> io::Result<Option<Arc<Self>>> {
        let Some(store) = Store::open(&config, engine.id())? else { return Ok(None) };
        let folder = store.program(resolver, engine.variant(), &entry);
        Ok(Some(Arc::new(Self { config, engine, resolver, entry, store, folder })))
    }

    pub fn about(&self) -> About {
        About {
            entry: self.entry.clone(),
            ids: (self.engine.id(), self.resolver),
            partition: self.config.partition().to_string(),
            runtime: self.engine.setup().runtime,
        }
    }

    /// A payload from the store, if it is there, whole, and the right one.
    pub fn sound_payload(&self, key: SourceKey) -> Option<Arc<Verified>> {
        let payload = self.store.payload(key).ok()??;
        crate::Payload::decode(&payload, self.engine.id(), key).ok()?;
        Some(Arc::new(payload))
    }

    pub fn trim_store(&self, report: &mut Report) {
        let trimmed = self.store.trim(self.config.max_store_size);
        trimmed.unwrap_or_else(|error| report.miss(Reason::NotSaved, error));
    }
}
