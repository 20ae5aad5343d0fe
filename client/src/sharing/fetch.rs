//! Step two of a start: fetch a program, and link it against this checkout's files.

use std::time::Instant;

use preheat_proto::Digest;

use super::{
    scope::Scope,
    server::{Refusal, Server},
    version::{LocalPayloads, server_version, split},
};
use crate::{
    link::Engine,
    program::{Fault, FetchedImage, Payloads, ServerVersion},
    project::Root,
    report::{Reason, Report, log},
    store::StoredImage,
};

impl Server {
    /// Tries to get a better image than the `local` one. Whatever happens, `payloads` gets those
    /// that were received. The second item is left to save, unless another process made the image.
    pub fn fetch(
        &mut self,
        engine: &dyn Engine,
        local: Option<Digest>,
        payloads: &mut Payloads,
        report: &mut Report,
    ) -> Option<(StoredImage, Option<FetchedImage>)> {
        let (cache, timeout) = (self.cache.clone(), self.cache.config.timeout);
        let Some((key, affinity)) = Scope::of(&cache).key(&cache.id, &Root::of(&cache.id.entry))
        else {
            report.miss(Reason::NoProject, &cache.id.entry);
            return None;
        };
        self.may_be_asked(report).then_some(())?;
        // Of many processes that start at once, one fetches and the others wait for its image.
        let newer = || cache.folder.open().ok()?.filter(|now| Some(now.record.image) != local);
        let began = Instant::now();
        let lock = cache.folder.lock(|| newer().is_none() && began.elapsed() < timeout);
        self.waited += began.elapsed();
        if let Some(stored) = newer() {
            return Some((stored, None));
        }
        self.may_be_asked(report).then_some(())?;

        let known = local.and_then(|_| ServerVersion::load(&cache, self.id));
        let known = known.map(|version| Digest::of(&version.manifest));
        let in_store = LocalPayloads::new(Some(&cache.store));
        report.exchanges += 1;
        let answer = self.call(report, Refusal::Read, |remote| {
            remote.fetch_program(&key, &affinity, known, &|wanted| in_store.has(wanted), timeout)
        })?;
        let Some((blobs, received)) = answer.map(split) else {
            report.miss(Reason::NotOnServer, format_args!("{} {}", key.package, key.entry));
            return None;
        };
        log(format_args!("fetched the program, with {} payloads", received.len()));

        payloads.extend(in_store.into_payloads().into_iter().chain(received.clone()));
        let fetched = lock.map_err(Fault::from).and_then(|lock| {
            let parts = (&blobs.graph, &blobs.strings);
            FetchedImage::link((&cache, engine), lock.ok_or(Fault::Busy)?, parts, payloads)
        });
        let miss = |fault| match fault {
            Fault::Malformed(malformed) => report.miss(Reason::ServerFailed, malformed),
            fault => report.miss(Reason::NotSaved, fault),
        };
        let mut fetched = fetched.map_err(miss).ok()?;
        report.linked += 1;
        fetched.stored.record.published_to = Some(self.has_it_today());
        fetched.new_payloads = received;
        fetched.server_version = Some(server_version(self.id, blobs));
        Some((fetched.stored.clone(), Some(fetched)))
    }
}
