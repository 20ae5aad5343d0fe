//! Fetches and links a program while its engine is still starting.
//!
//! Only the running engine knows its ids, so the server guesses them from a hint. Nothing reaches
//! the store until the start has asked for a program with just those ids.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
};

use camino::Utf8PathBuf;
use preheat_proto::{Digest, EngineId, Manifest, ProgramKey};

use super::{
    connections::Connections,
    fetch::{HeadStart, Received},
    scope::Scope,
    server::{Refusal, Server},
};
use crate::{
    config::Config,
    link::Engine,
    program::{Payloads, ProgramCache, ProgramId},
    project::Root,
    report::{Reason, Report, Setup, log},
};

/// Makes the linker for an engine that need not run in this process.
pub type Linker = fn(EngineId, Setup) -> Arc<dyn Engine>;

type Guessed = (ProgramId, Received);

pub(super) struct Guess {
    pub entry: Utf8PathBuf,
    hint: Digest,
    is_awaited: Arc<AtomicBool>,
    thread: JoinHandle<(Option<Guessed>, Report, bool)>,
}

impl Guess {
    /// `None` if the server may not be asked for the program at the real path `entry`.
    pub fn begin(
        config: Config,
        (entry, hint): (Utf8PathBuf, Digest),
        connections: &Connections,
        linker: Linker,
    ) -> Option<Self> {
        let (engine, resolver) = ProgramKey::UNKNOWN_IDS;
        let id = ProgramId { engine, resolver, variant: String::new(), entry: entry.clone() };
        let mut server = Server::of(&ProgramCache::open(config, id).ok()?)?.over(connections);
        let is_awaited = Arc::new(AtomicBool::new(false));
        let awaited = is_awaited.clone();
        let thread = thread::Builder::new().spawn(move || {
            let mut report = Report::default();
            let program = server.guess(hint, linker, &awaited, &mut report);
            // What is wrong with another engine's program is no miss of this start's.
            report.misses.retain(|miss| miss.reason != Reason::Untrusted);
            (program, report, server.has_failed)
        });
        Some(Self { entry, hint, is_awaited, thread: thread.ok()? })
    }

    /// Waits for what it can give the start of the program `wanted`.
    pub fn finish(self, wanted: &ProgramId) -> HeadStart {
        self.is_awaited.store(true, Relaxed);
        let (program, report, has_failed) = self.thread.join().unwrap_or_default();
        let program = program.filter(|(id, _)| id == wanted).map(|(_, program)| program);
        log(format_args!("the guess has {}", if program.is_some() { "held" } else { "not held" }));
        HeadStart { hint: Some(self.hint), program, report, has_failed }
    }
}

impl Server {
    fn guess(
        &mut self,
        hint: Digest,
        linker: Linker,
        is_awaited: &AtomicBool,
        report: &mut Report,
    ) -> Option<Guessed> {
        let (cache, timeout) = (self.cache.clone(), self.cache.config.timeout);
        let scope = Scope::of(&cache);
        (scope.reaches(&cache.id.entry) && !self.has_failed_lately()).then_some(())?;
        self.call(report, Refusal::Read, |remote| remote.connect(timeout))?;
        // With a distant server, the true ids are known by now.
        (!is_awaited.load(Relaxed)).then_some(())?;
        let (key, affinity) = scope.key(&cache.id, &Root::of(&cache.id.entry))?;
        let program = self.call(report, Refusal::Read, |remote| {
            remote.fetch_whole(&key, &affinity, Some(hint), timeout)
        })??;

        let Manifest { engine, resolver, .. } = Manifest::decode(&program.manifest).ok()?;
        let id = ProgramId { engine, resolver, ..cache.id.clone() };
        let cache = ProgramCache::open(cache.config.clone(), id.clone()).ok()?;
        let engine = linker(engine, Setup::default());
        Some((id, Received::link((&cache, &*engine), program, Payloads::default())))
    }
}
