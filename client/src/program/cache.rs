//! A program's place in the local store, which its start, its saver and its publisher all work on.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use camino::Utf8PathBuf;
use preheat_proto::{EngineId, ResolverId, SourceKey, Verified};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::{
    config::Config,
    format::{ImageError, Malformed, Payload},
    link::Engine,
    report::{Reason, Report},
    store::{About, ProgramFolder, Store},
};

pub(crate) type Payloads = FxHashMap<SourceKey, Arc<Verified>>;

/// Names a program within a store. It holds no settings, so another process can be told of it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProgramId {
    pub(crate) engine: EngineId,
    pub(crate) resolver: ResolverId,
    #[serde(default)]
    pub(crate) variant: String,
    /// The real path of the file that it starts at.
    pub entry: Utf8PathBuf,
}

/// The program's entry cannot be found.
#[derive(Debug, thiserror::Error)]
#[error("cannot open {}: {cause}", path.display())]
pub struct EntryError {
    path: PathBuf,
    cause: io::Error,
}

impl ProgramId {
    /// The program that starts at `path`.
    pub fn new(engine: &dyn Engine, resolver: ResolverId, path: &Path) -> Result<Self, EntryError> {
        let real = path.canonicalize().and_then(|real| {
            Utf8PathBuf::try_from(real).map_err(|_| io::Error::other("its path is not UTF-8"))
        });
        let entry = real.map_err(|cause| EntryError { path: path.to_owned(), cause })?;
        Ok(Self { engine: engine.id(), resolver, variant: engine.variant().into(), entry })
    }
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
    #[error("another process is linking or publishing this program")]
    Busy,
    #[error("the cache is off")]
    Disabled,
}

pub(crate) struct ProgramCache {
    pub config: Config,
    pub id: ProgramId,
    pub store: Store,
    pub folder: ProgramFolder,
}

impl ProgramCache {
    pub fn open(config: Config, id: ProgramId) -> Result<Arc<Self>, Fault> {
        let store = Store::open(&config, id.engine)?.ok_or(Fault::Disabled)?;
        let folder = store.program(id.resolver, &id.variant, &id.entry);
        Ok(Arc::new(Self { config, id, store, folder }))
    }

    pub fn open_or_miss(config: Config, id: ProgramId, report: &mut Report) -> Option<Arc<Self>> {
        let miss = |fault| match fault {
            Fault::Disabled => report.miss(Reason::Disabled, ""),
            fault => report.miss(Reason::StoreUnusable, fault),
        };
        Self::open(config, id).map_err(miss).ok()
    }

    pub fn about(&self, engine: &dyn Engine) -> About {
        About {
            entry: self.id.entry.clone(),
            ids: (self.id.engine, self.id.resolver),
            partition: self.config.partition().to_string(),
            runtime: engine.setup().runtime,
        }
    }

    /// A payload from the store, if it is there, whole, and the right one.
    pub fn sound_payload(&self, key: SourceKey) -> Option<Arc<Verified>> {
        let payload = self.store.payload(key).ok()??;
        Payload::decode(&payload, self.id.engine, key).ok()?;
        Some(Arc::new(payload))
    }

    pub fn trim_store(&self, report: &mut Report) {
        let trimmed = self.store.trim(self.config.max_store_size);
        trimmed.unwrap_or_else(|error| report.miss(Reason::NotSaved, error));
    }
}
