//! Step five of a start: give the server the portable part of the current image.

use std::{path::Path, sync::Arc, time::Instant};

use camino::Utf8PathBuf;
use preheat_proto::ResolverId;

use super::{Bundle, Publisher, REST, Server, Shared, Verdict, outbox};
use crate::{
    Config, Engine, EntryError, Reason, Report,
    program_cache::{Fault, ProgramCache},
    remote::SigningKey,
    resolve::Resolver,
    session::real_entry,
    store::Linked,
};

/// Publishes the program at `entry` as the local store has it, unless the server has it already.
/// Then trims the store to its cap.
///
/// This takes over from a process that ended with [`Report::is_unpublished`].
pub fn publish(
    config: Config,
    engine: Arc<dyn Engine>,
    resolver: &Resolver,
    entry: &Path,
) -> Result<Report, EntryError> {
    Ok(publish_entry(config, engine, resolver.id(), real_entry(entry)?))
}

pub(super) fn publish_entry(
    config: Config,
    engine: Arc<dyn Engine>,
    resolver: ResolverId,
    entry: Utf8PathBuf,
) -> Report {
    let mut report = Report::default();
    match ProgramCache::open(config, engine, resolver, entry) {
        Ok(Some(cache)) => {
            publish_current(&cache, &mut report);
            cache.trim_store(&mut report);
        }
        Ok(None) => report.miss(Reason::Disabled, ""),
        Err(error) => report.miss(Reason::StoreUnusable, error),
    }
    report
}

/// Names the program in the outbox, if another process publishes for this one.
pub(crate) fn leave_in_outbox(cache: &Arc<ProgramCache>) {
    if let Some(server) = Server::of(cache)
        && let Publisher::Outbox(folder) = server.publisher()
        && let Ok(Some(current)) = cache.folder.open()
        && server.lacks(&current.record)
    {
        // The outbox is gone once its owner has ended. The program's next run tries again.
        let _ = outbox::leave(folder, cache);
    }
}

/// Whether the current image should be published now.
pub(crate) fn is_due(cache: &Arc<ProgramCache>) -> bool {
    Server::of(cache).is_some_and(|server| server.unpublished().is_some())
}

pub(crate) fn publish_current(cache: &Arc<ProgramCache>, report: &mut Report) {
    if let Some(Err(fault)) = Server::of(cache).map(|mut server| server.publish(report)) {
        report.miss(Reason::NotSaved, fault);
    }
}

impl Server {
    fn unpublished(&self) -> Option<Linked> {
        let Publisher::ThisProcess = self.publisher() else { return None };
        let current = self.cache.folder.open().ok()??;
        let may_try = || !self.is_resting() && !self.was_told(Verdict::PublishFailed, REST);
        (self.lacks(&current.record) && may_try()).then_some(current)
    }

    fn publish(&mut self, report: &mut Report) -> Result<(), Fault> {
        let cache = self.cache.clone();
        let (began, timeout) = (Instant::now(), cache.config.patience());
        let lock = cache.folder.lock_publishing(|| began.elapsed() < timeout)?;
        let _publishing = lock.ok_or(Fault::Busy)?;
        let Some(linked) = self.unpublished() else { return Ok(()) };

        let (image, mut shared) = (linked.record.image, None);
        if let Some(mut bundle) = Bundle::of(cache.clone(), linked) {
            let base = cache.folder.shared().filter(|base| base.server == self.id);
            let base = base.map(Shared::into_blobs);
            // A bad signing key is this machine's fault, so it must not count against the server.
            SigningKey::of(&cache.config)?;
            let sent = self.call(report, Verdict::ReadOnly, |remote| {
                match bundle.publish(remote, base, timeout) {
                    Err(Fault::Remote(error)) => Err(error),
                    sent => Ok(sent),
                }
            });
            let Some(parcel) = sent.transpose()? else { return Ok(()) };
            shared = (parcel.modules() > 0).then(|| Shared::new(self.id, parcel.blobs));
        }

        let began = Instant::now();
        let lock = cache.folder.lock(|| began.elapsed() < timeout)?.ok_or(Fault::Busy)?;
        shared.map(|shared| cache.folder.put_shared(&lock, &shared)).transpose()?;
        if let Some(mut current) = cache.folder.open()?
            && current.record.image == image
        {
            current.record.shared_with = Some(self.has_it_today());
            cache.folder.commit(&lock, &current)?;
        }
        Ok(())
    }
}
