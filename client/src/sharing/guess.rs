//! Fetches and links a program while its engine is still starting.
//!
//! Only the running engine knows its ids, so the server guesses them from a hint. Nothing reaches
//! the store until the start has asked for a program with just those ids.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{Receiver, channel},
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
    remote::FetchedProgram,
    report::{Reason, Report, Setup, log},
};

/// Makes the linker for an engine that need not run in this process.
pub type Linker = fn(EngineId, Setup) -> Arc<dyn Engine>;

pub(super) struct Guess {
    pub entry: Utf8PathBuf,
    hint: Digest,
    is_awaited: Arc<AtomicBool>,
    /// Once the exchange has ended: which program came, the report, and whether the server failed.
    arrival: Receiver<(Option<ProgramId>, Report, bool)>,
    linking: JoinHandle<Option<Received>>,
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
        let (awaited, (send_arrival, arrival)) = (is_awaited.clone(), channel());
        let linking = thread::Builder::new().spawn(move || {
            let mut report = Report::default();
            let found = server.guess(hint, &awaited, &mut report);
            // What is wrong with another engine's program is no miss of this start's.
            report.misses.retain(|miss| miss.reason != Reason::Untrusted);
            let id = found.as_ref().map(|(id, _)| id.clone());
            send_arrival.send((id, report, server.has_failed)).ok()?;

            let (id, program) = found?;
            let engine = linker(id.engine, Setup::default());
            // Opening the store again would bring back one that has been removed meanwhile.
            server.cache.store.exists().then_some(())?;
            let cache = ProgramCache::open(server.cache.config.clone(), id).ok()?;
            Some(Received::link((&cache, &*engine), program, Payloads::default()))
        });
        Some(Self { entry, hint, is_awaited, arrival, linking: linking.ok()? })
    }

    /// Waits for what it can give the start of the program `wanted`.
    pub fn finish(self, wanted: &ProgramId, on_arrival: &dyn Fn()) -> HeadStart {
        self.is_awaited.store(true, Relaxed);
        let (id, report, has_failed) = self.arrival.recv().unwrap_or_default();
        let mut program = None;
        if id.as_ref() == Some(wanted) {
            log(format_args!("the server has guessed the program's ids"));
            on_arrival();
            program = self.linking.join().unwrap_or_default();
        }
        HeadStart { hint: Some(self.hint), program, report, has_failed }
    }
}

impl Server {
    fn guess(
        &mut self,
        hint: Digest,
        is_awaited: &AtomicBool,
        report: &mut Report,
    ) -> Option<(ProgramId, FetchedProgram)> {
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
        Some((ProgramId { engine, resolver, ..cache.id.clone() }, program))
    }
}
