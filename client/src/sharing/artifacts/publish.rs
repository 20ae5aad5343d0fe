//! Gives the server what the journal names, and adds it to the lists.

use std::{collections::BTreeMap, error::Error, time::Instant};

use preheat_proto::Digest;
use rustc_hash::FxHashSet;

use super::{
    journal::{self, Pending},
    list::{self, AFFINITY, Entry, Lists, root_of},
};
use crate::{
    link::Day,
    program::{Fault, ProgramCache},
    remote::{Remote, RemoteError, Replaced, SigningKey},
    report::{Reason, Report, log},
    sharing::{
        scope::Scope,
        server::{Publisher, Refusal, Server},
    },
};

/// This many artifacts are in memory at once.
const BATCH: usize = 2048;
/// Each lost race means that another shard has finished.
const MOST_RACES: usize = 64;

pub(in crate::sharing) fn publish_journal(mut server: Server, report: &mut Report) {
    try_to_publish(&mut server, report).unwrap_or_else(|it| report.miss(Reason::NotSaved, it));
}

fn try_to_publish(server: &mut Server, report: &mut Report) -> Result<(), Box<dyn Error>> {
    let (cache, began) = (server.cache.clone(), Instant::now());
    let lock = cache.folder.lock_publishing(|| began.elapsed() < cache.config.background_timeout());
    let _publishing = lock?.ok_or(Fault::Busy)?;
    let (pending, length @ 1..) = journal::read(&cache)? else { return Ok(()) };

    let (scope, mut by_list) = (Scope::of(&cache), BTreeMap::<Digest, Vec<Pending>>::new());
    for one in pending.into_iter().filter(|it| it.entry.is_within(&scope, root_of(&cache))) {
        by_list.entry(one.list).or_default().push(one);
    }
    let signer = SigningKey::of(&cache.config);
    for (name, pending) in by_list {
        if let Ok(signer) = &signer
            && matches!(server.publisher(), Publisher::ThisProcess)
            && !server.has_refused(Refusal::FailedWrite)
            && server.may_be_asked(report)
        {
            let send = |remote: &Remote| send(remote, &cache, signer.as_ref(), name, &pending);
            server.call(report, Refusal::Write, send);
        }
    }
    // Also after a failure: the next run that uses an unlisted artifact writes it down again.
    journal::remove(&cache, length)?;
    Ok(signer.map(drop)?)
}

fn send(
    remote: &Remote,
    cache: &ProgramCache,
    signer: Option<&SigningKey>,
    name: Digest,
    pending: &[Pending],
) -> Result<(), RemoteError> {
    let timeout = cache.config.background_timeout();
    let mut lists = Lists::fetch(remote, cache, name, timeout)?;
    if remote.is_read_only() {
        return Ok(());
    }

    let listed = FxHashSet::from_iter(lists.own.iter().chain(&lists.inherited).map(Entry::keys));
    let unsent = pending.iter().filter(|it| it.is_new || !listed.contains(&it.entry.keys()));
    let unsent = Vec::from_iter(FxHashSet::from_iter(unsent.flat_map(|it| it.entry.keys())));
    for keys in unsent.chunks(BATCH) {
        let stored = keys.iter().filter_map(|&key| Some((key, cache.store.payload(key).ok()??)));
        remote.publish_signed(cache.id.engine, &Vec::from_iter(stored), signer, timeout)?;
    }

    // It stands in for a list that cannot be read: one that is not signed, or has lost a blob.
    let mut in_the_way = None;
    for _ in 0..MOST_RACES {
        let entries = pending.iter().map(|it| it.entry.clone()).chain(lists.own);
        let merged = list::encode(cache, &list::bounded(entries.collect(), Day::today()), signer);
        let (place, base) = ((&lists.key, &AFFINITY), lists.base.as_ref());
        let seen = base.map(|base| base.manifest.digest()).or(in_the_way);
        match remote.replace_program(place, seen, &merged, base, &|_| None, timeout)? {
            Replaced::Conflict(current) => in_the_way = Some(current),
            Replaced::Done => {
                log(format_args!("published {} artifacts of {}", unsent.len(), cache.id.entry));
                return Ok(());
            }
        }
        lists = Lists::fetch(remote, cache, name, timeout)?;
    }
    Err(RemoteError::Busy("others keep replacing the list of artifacts".into()))
}
