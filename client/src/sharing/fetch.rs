//! Steps two and three of a start: get a program or payloads from the server.
//!
//! This runs beside the start, on a thread of its process or in a fetcher.

use std::{sync::Arc, time::Instant};

use preheat_proto::{Digest, SourceKey};

use super::{
    question::{Answer, Question},
    scope::Scope,
    server::{Refusal, Server},
    version::{LocalPayloads, server_version, split},
};
use crate::{
    link::Engine,
    program::{Fault, FetchedImage, LinkedImage, Payloads, ProgramCache, ServerVersion},
    project::Root,
    remote::{FetchedProgram, ProgramBlobs},
    report::{ImageOrigin, Reason, Report, log},
    store::{Lock, StoredImage},
};

/// A program that has been fetched and linked, and of which nothing is in the store yet.
pub(super) struct Received {
    blobs: ProgramBlobs,
    /// Those that came, and then all that it was linked from.
    payloads: [Payloads; 2],
    image: Result<LinkedImage, Fault>,
}

impl Received {
    /// `payloads` are those that the store had.
    pub fn link(
        linking: (&ProgramCache, &dyn Engine),
        program: FetchedProgram,
        mut payloads: Payloads,
    ) -> Self {
        let (blobs, new) = split(program);
        log(format_args!("fetched the program, with {} payloads", new.len()));
        payloads.extend(new.clone());
        let image = LinkedImage::new(linking, (&blobs.graph, &blobs.strings), &payloads);
        Self { blobs, payloads: [new, payloads], image }
    }
}

/// What was done for a start before it asked.
#[derive(Default)]
pub(super) struct HeadStart {
    pub hint: Option<Digest>,
    /// The very program that the start wants.
    pub program: Option<Received>,
    pub report: Report,
    pub has_failed: bool,
}

/// An image that its start can use, and that other processes still wait for.
pub(super) struct Unsaved {
    image: FetchedImage,
    _fetching: Option<Lock>,
}

impl Unsaved {
    /// The report says `is_unpublished` if the store has yet to be trimmed.
    pub fn save(self, cache: &ProgramCache) -> Report {
        let mut report = Report::default();
        self.image.save(cache).unwrap_or_else(|fault| report.miss(Reason::NotSaved, fault));
        drop(self._fetching);
        match cache.store.has_outgrown(cache.config.max_store_size) {
            true if cache.config.sync => cache.trim_store(&mut report),
            has_outgrown => report.is_unpublished = has_outgrown,
        }
        report
    }
}

impl Server {
    /// Calls `on_arrival` if a program has come, and only linking is left. Saving is left to the
    /// caller, which can pass on the answer first.
    pub fn answer(
        mut self,
        engine: &dyn Engine,
        question: Question,
        (head_start, on_arrival): (impl FnOnce() -> HeadStart, &dyn Fn()),
    ) -> (Answer, Option<Unsaved>) {
        let (mut answer, mut unsaved) = (Answer::default(), None);
        match question {
            Question::Program(local) => {
                unsaved = self.fetch(engine, local, (head_start, on_arrival), &mut answer)
            }
            Question::Payloads(keys) => answer.payloads = self.look_up(&keys, &mut answer.report),
        }
        (Answer { has_failed: self.has_failed, ..answer }, unsaved)
    }

    fn look_up(&mut self, keys: &[SourceKey], report: &mut Report) -> Payloads {
        report.exchanges += 1;
        let (engine, timeout) = (self.cache.id.engine, self.cache.config.timeout);
        let found =
            self.call(report, Refusal::Read, |it| it.lookup_payloads(engine, keys, timeout));
        let found = found.unwrap_or_default();
        log(format_args!("looked up {} sources, and found {}", keys.len(), found.len()));
        found.into_iter().map(|(key, payload)| (key, Arc::new(payload))).collect()
    }

    fn fetch(
        &mut self,
        engine: &dyn Engine,
        local: Option<Digest>,
        (head_start, on_arrival): (impl FnOnce() -> HeadStart, &dyn Fn()),
        answer: &mut Answer,
    ) -> Option<Unsaved> {
        let cache = self.cache.clone();
        let newer = || cache.folder.open().ok()?.filter(|now| Some(now.record.image) != local);
        let waiting = || {
            let (began, timeout) = (Instant::now(), cache.config.timeout);
            move || newer().is_none() && began.elapsed() < timeout
        };
        let found_locally = |stored: StoredImage| (stored, ImageOrigin::Local);
        // Of many processes that start at once, one fetches and the others wait for its image. The
        // lock for linking stays free, since a start that stops waiting saves its own.
        let fetching = cache.folder.lock_fetching(waiting()).unwrap_or_default();
        answer.image = newer().map(found_locally);
        if answer.image.is_some() {
            return None;
        }

        let Received { blobs, payloads: [new, all], image } =
            self.receive(engine, local, head_start(), on_arrival, &mut answer.report)?;
        answer.payloads = all;
        // The start may have ended long ago, and its caller may have removed the store.
        cache.folder.path().exists().then_some(())?;
        let lock = cache.folder.lock(waiting());
        answer.image = newer().map(found_locally);
        if answer.image.is_some() {
            return None;
        }
        let image = image.and_then(|image| image.add((&cache, engine), lock?.ok_or(Fault::Busy)?));
        let miss = |fault| match fault {
            Fault::Malformed(malformed) => answer.report.miss(Reason::ServerFailed, malformed),
            fault => answer.report.miss(Reason::NotSaved, fault),
        };
        let mut image = image.map_err(miss).ok()?;
        image.stored.record.published_to = Some(self.has_it_today());
        image.new_payloads = new;
        image.server_version = Some(server_version(self.id, blobs));
        answer.report.linked += 1;
        answer.image = Some((image.stored.clone(), ImageOrigin::Fetched));
        Some(Unsaved { image, _fetching: fetching })
    }

    fn receive(
        &mut self,
        engine: &dyn Engine,
        local: Option<Digest>,
        HeadStart { hint, program, report: earlier, has_failed }: HeadStart,
        on_arrival: &dyn Fn(),
        report: &mut Report,
    ) -> Option<Received> {
        report.merge(earlier);
        self.has_failed |= has_failed;
        if program.is_some() || has_failed {
            report.exchanges += 1;
            return program;
        }
        self.may_be_asked(report).then_some(())?;

        let (cache, timeout) = (self.cache.clone(), self.cache.config.timeout);
        let (key, affinity) = Scope::of(&cache).key(&cache.id, &Root::of(&cache.id.entry))?;
        let known = local.and_then(|_| ServerVersion::load(&cache, self.id));
        let known = known.map(|version| Digest::of(&version.manifest));
        let in_store = LocalPayloads::new(Some(&cache.store));
        report.exchanges += 1;
        let program = self.call(report, Refusal::Read, |remote| {
            if known.is_none() && !cache.store.has_any_payload() {
                return remote.fetch_whole(&key, &affinity, hint, timeout);
            }
            remote.fetch_program(&key, &affinity, known, &|wanted| in_store.has(wanted), timeout)
        })?;
        let Some(program) = program else {
            report.miss(Reason::NotOnServer, format_args!("{} {}", key.package, key.entry));
            return None;
        };
        on_arrival();
        Some(Received::link((&cache, engine), program, in_store.into_payloads()))
    }
}
