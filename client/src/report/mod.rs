//! What a process did with the cache, and the reason for every miss.

mod log;
mod saved;

use std::{fmt::Display, io, path::Path, time::UNIX_EPOCH};

use camino::Utf8Path;
use preheat_proto::{EngineId, ResolverId};
use serde::{Deserialize, Serialize};

use self::log::append_line;
pub(crate) use self::log::{log, start_log};
pub use self::saved::{Rates, TimeSaved};

/// One process's use of the cache.
#[derive(Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The entry's real path.
    pub entry: String,
    /// The same in all the reports of one process or worker.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub start_id: String,
    /// Whether this is no new start, but what has happened since an earlier report of the same.
    #[serde(rename = "continued", skip_serializing_if = "std::ops::Not::not")]
    pub is_continued: bool,
    /// The engine and its options, in words.
    pub setup: Setup,
    /// The engine id, in hexadecimal. Machines share code only if theirs are equal.
    pub engine_id: String,
    /// The resolver id, likewise. Machines share graphs only if these are equal too.
    pub resolver_id: String,
    /// Where the image came from.
    pub image: ImageOrigin,
    /// JavaScript modules loaded from files.
    pub modules: u64,
    /// Of those, the ones that were given cached bytecode.
    pub cached: u64,
    /// Of the cached ones, those that ran from the image.
    pub in_place: u64,
    /// The modules that were not cached.
    pub compiled: u64,
    /// Requests that the graph answered.
    pub replayed: u64,
    /// Requests that the resolver answered.
    pub resolved: u64,
    /// Images that this process linked.
    pub linked: u64,
    /// Exchanges with the server that a start waited for.
    pub exchanges: u64,
    /// Those that the earlier reports of this start have counted.
    #[serde(skip)]
    pub(crate) earlier_exchanges: u64,
    /// Bytes exchanged to fetch from the server.
    pub fetched_bytes: u64,
    /// Bytes exchanged to publish to it.
    pub pushed_bytes: u64,
    /// Files whose transform `preheat/jest` took from the cache.
    pub transforms_served: u64,
    /// Files that it left to the transformer that it wraps.
    pub transforms_made: u64,
    /// How long the served ones took when they were made. It is part of `saved`.
    pub transforms_saved_ms: u64,
    /// An estimate of how much sooner the process has ended than it would have without the cache.
    #[serde(rename = "saved_ms")]
    pub saved: TimeSaved,
    /// Why the start was not a warm one, grouped by cause.
    pub misses: Vec<Miss>,
    /// Whether the server has yet to be given the image, or the store to be trimmed to its cap.
    /// [`crate::publish`] does both.
    #[serde(skip)]
    pub is_unpublished: bool,
    /// Whether this is no start, but `preheat exec` publishing for one of its processes.
    #[serde(rename = "relayed", skip_serializing_if = "std::ops::Not::not")]
    pub is_relayed: bool,
    /// The engine's own counters.
    #[serde(flatten)]
    pub engine: std::collections::BTreeMap<&'static str, u64>,
}

/// An engine and its options in words, which explain why two starts have different ids.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    /// Its name and version, such as "Node 24.1.0".
    pub runtime: String,
    /// As they would be typed.
    pub options: Vec<String>,
}

/// Where a start found its image.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum ImageOrigin {
    /// There was none.
    #[default]
    None,
    /// In the local store.
    Local,
    /// It was linked from what the server sent.
    Fetched,
}

/// One cause of misses.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Miss {
    /// The cause.
    pub reason: Reason,
    /// How often it came up.
    pub count: u64,
    /// The file or the error, the first time.
    pub detail: String,
}

/// Why the cache did not help.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The cache is switched off.
    Disabled,
    /// The store cannot be used, or others can write to it.
    StoreUnusable,
    /// The store has no image of this entry for this engine and these settings.
    NoImage,
    /// The image or its record is damaged or foreign.
    DamagedImage,
    /// A payload is damaged or foreign.
    DamagedPayload,
    /// A module is not the one that the image has.
    Changed,
    /// The image does not have a module.
    NotInImage,
    /// A `preheat.toml` keeps a module out of the cache.
    Excluded,
    /// The entry is in no project and no installed package, so the server is not told of it.
    NoProject,
    /// Only the project names a server, and the user has not allowed it.
    ServerNotAllowed,
    /// The server does not know the program.
    NotOnServer,
    /// The server failed, or sent something that cannot be used.
    ServerFailed,
    /// The server failed a short while ago, so it was not asked.
    ServerResting,
    /// The server sent code that no trusted key has signed.
    Untrusted,
    /// The next image could not be saved, so the next start will miss too.
    NotSaved,
    /// Caching could have changed what the program does, so the process ran without it.
    SteppedAside,
    /// This release of the engine has the modules cached, but loads them in a slower way.
    SlowerPath,
    /// Another tool's hooks decide where specifiers lead or what is compiled.
    ForeignHooks,
    /// Node's own compile cache, which keeps what only Node can compile, is not Preheat's.
    CompileCacheTaken,
    /// The engine refused bytecode, or made none that can be kept.
    Rejected,
    /// Under [`crate::Config::verify`], the engine's resolver and the image gave different answers.
    WrongReplay,
    /// The server had not answered in the time that compiling would take, so the start went on.
    ServerSlow,
    /// There was too little to compile for an exchange to pay, so the server was not asked.
    NotWorthAsking,
    /// The program compiled a file itself, as test runners do through `node:vm`.
    CompiledByProgram,
}

impl Report {
    /// One that has counted nothing yet.
    pub(crate) fn new(entry: &Utf8Path, setup: Setup, ids: (EngineId, ResolverId)) -> Self {
        let (engine_id, resolver_id) = (ids.0.0.to_string(), ids.1.0.to_string());
        log(format_args!("opening {entry} for {}, with the engine id {engine_id}", setup.runtime));
        let now = UNIX_EPOCH.elapsed().unwrap_or_default().as_nanos();
        let start_id = format!("{}-{now:x}", std::process::id());
        Self {
            entry: entry.to_string(),
            start_id,
            setup,
            engine_id,
            resolver_id,
            ..Self::default()
        }
    }

    /// Gives what has been counted, and starts counting anew.
    pub(crate) fn take(&mut self) -> Self {
        let (entry, setup) = (self.entry.clone(), self.setup.clone());
        let (engine_id, resolver_id) = (self.engine_id.clone(), self.resolver_id.clone());
        let Self { cached, compiled, replayed, resolved, .. } = *self;
        log(format_args!(
            "{cached} modules were cached and {compiled} compiled; \
             {replayed} requests were replayed and {resolved} resolved"
        ));
        let next = Self {
            entry,
            start_id: self.start_id.clone(),
            is_continued: true,
            setup,
            engine_id,
            resolver_id,
            image: self.image,
            earlier_exchanges: self.earlier_exchanges + self.exchanges,
            ..Self::default()
        };
        Self { modules: cached + compiled, ..std::mem::replace(self, next) }
    }

    /// Whether it tells anything that an earlier report of the same start has not.
    pub fn has_news(&self) -> bool {
        let work = self.modules + self.linked + self.fetched_bytes + self.pushed_bytes;
        !self.is_continued || work > 0 || !self.misses.is_empty()
    }

    /// Records a miss. Every fault of the cache ends here, and the start goes on.
    pub fn miss(&mut self, reason: Reason, detail: impl Display) {
        log(format_args!("miss ({reason}) {detail}"));
        self.count_misses(reason, 1, detail);
    }

    fn count_misses(&mut self, reason: Reason, count: u64, detail: impl Display) {
        match self.misses.iter_mut().find(|miss| miss.reason == reason) {
            Some(miss) => miss.count += count,
            None => self.misses.push(Miss { reason, count, detail: detail.to_string() }),
        }
    }

    /// Adds what a background thread did.
    pub(crate) fn merge(&mut self, background: Self) {
        self.linked += background.linked;
        self.exchanges += background.exchanges;
        self.fetched_bytes += background.fetched_bytes;
        self.pushed_bytes += background.pushed_bytes;
        self.is_unpublished |= background.is_unpublished;
        for miss in background.misses {
            self.count_misses(miss.reason, miss.count, miss.detail);
        }
    }

    /// Appends one line of JSON, in one write, so that processes can share the file.
    pub fn append_to(&self, file: &Path) -> io::Result<()> {
        append_line(file, &[serde_json::to_vec(self)?, b"\n".into()].concat())
    }
}

/// Its name in a report, such as `no_image`.
impl Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        self.serialize(f)
    }
}
