//! Step five of a start: give the server the portable part of the current image.

use std::{sync::Arc, time::Instant};

use super::{
    artifacts::{names_artifacts, publish_journal},
    connections::Connections,
    draft::SharedDraft,
    outbox,
    server::{Publisher, Refusal, Server},
    socket::Call,
    version::{blobs_of, server_version},
};
use crate::{
    config::Config,
    program::{Fault, ProgramCache, ProgramId, ServerVersion},
    report::{Reason, Report, log},
    store::StoredImage,
};

/// Publishes a program or a project's [artifacts](crate::Artifacts) as the local store has them,
/// unless the server has them already. Then trims the store to its cap.
///
/// This takes over from a process that ended with [`Report::is_unpublished`], or that has no
/// secrets and named the program in an [`Outbox`](crate::Outbox).
pub fn publish(config: Config, program: ProgramId) -> Report {
    Connections::default().publish(config, program)
}

impl Connections {
    /// Like [`publish`], for a process that publishes many programs.
    pub fn publish(&self, config: Config, program: ProgramId) -> Report {
        let mut report = Report { entry: program.entry.to_string(), ..Report::default() };
        if let Some(cache) = ProgramCache::open_or_miss(config, program, &mut report) {
            Server::of(&cache).into_iter().for_each(|it| it.over(self).publish(&mut report));
            cache.trim_store(&mut report);
        }
        report
    }
}

/// Whether this process should publish the current image. If another publishes for it, the program
/// is named in the outbox instead.
pub(crate) fn should_publish(cache: &Arc<ProgramCache>) -> bool {
    let Some(server) = Server::of(cache) else { return false };
    if let Publisher::Outbox(folder) = server.publisher()
        && let Ok(Some(current)) = cache.folder.open()
        && server.lacks(&current.record)
    {
        // The outbox is gone once its owner has ended. The program's next run tries again.
        let added = outbox::add(folder, &cache.id);
        log(format_args!("naming the program in the outbox of `preheat exec`: {added:?}"));
    }
    server.unpublished().is_some()
}

pub(crate) fn publish_current(cache: &Arc<ProgramCache>, report: &mut Report) {
    Server::of(cache).into_iter().for_each(|server| server.publish(report));
}

impl Server {
    /// The processes below `preheat exec` publish over their fetcher's connection. It has no key.
    fn publish(self, report: &mut Report) {
        if names_artifacts(&self.cache.id) {
            return publish_journal(self, report);
        }
        let config = &self.cache.config;
        match (config.exec_project.is_some() && !config.signs()).then(|| Call::publish(&self)) {
            Some(Ok(published)) => report.merge(published),
            _ => self.publish_here(report),
        }
    }

    pub(super) fn publish_here(mut self, report: &mut Report) {
        self.try_to_publish(report).unwrap_or_else(|fault| report.miss(Reason::NotSaved, fault));
    }

    fn unpublished(&self) -> Option<StoredImage> {
        let Publisher::ThisProcess = self.publisher() else { return None };
        let current = self.cache.folder.open().ok()??;
        let may_try = || !self.has_failed_lately() && !self.has_refused(Refusal::FailedWrite);
        (self.lacks(&current.record) && may_try()).then_some(current)
    }

    fn try_to_publish(&mut self, report: &mut Report) -> Result<(), Box<dyn std::error::Error>> {
        let cache = self.cache.clone();
        let (began, timeout) = (Instant::now(), cache.config.background_timeout());
        let lock = cache.folder.lock_publishing(|| began.elapsed() < timeout)?;
        let _publishing = lock.ok_or(Fault::Busy)?;
        let Some(stored) = self.unpublished() else { return Ok(()) };

        let (image, mut published) = (stored.record.image, None);
        if let Some(mut draft) = SharedDraft::of(cache.clone(), stored)? {
            let base = ServerVersion::load(&cache, self.id).map(blobs_of);
            let sent = self.call(report, Refusal::Write, |it| draft.publish(it, base, timeout));
            let Some(version) = sent.transpose()? else { return Ok(()) };
            log(format_args!("published {} with {} payloads", cache.id.entry, version.modules()));
            published = (version.modules() > 0).then(|| server_version(self.id, version.blobs));
        }

        let began = Instant::now();
        let lock = cache.folder.lock(|| began.elapsed() < timeout)?.ok_or(Fault::Busy)?;
        published.map(|version| version.save(&cache, &lock)).transpose()?;
        if let Some(mut current) = cache.folder.open()?
            && current.record.image == image
        {
            current.record.published_to = Some(self.has_it_today());
            cache.folder.commit(&lock, &current)?;
        }
        Ok(())
    }
}
