//! Fetches a run's artifacts ahead of their use.

use std::time::{Duration, Instant, SystemTime};

use preheat_proto::Digest;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::list::{Entry, Lists, hash_of, root_of};
use crate::{
    link::Day,
    program::ProgramCache,
    report::{Reason, Report, log},
    sharing::{
        scope::Scope,
        server::{Refusal, Server},
    },
};

/// The file in which the process that has fetched tells the others of its run.
const FETCHED: &str = "fetched";
/// A run's name may come up again, as a process id does in each container.
const LONGEST_RUN: Duration = Duration::from_secs(600);
/// Making any artifact takes longer than this, so each one adds this to the deadline.
const MAKING: Duration = Duration::from_millis(5);
/// An entry of another namespace is not this one's to renew.
const NEVER: Day = Day(u32::MAX);

/// Keys, each with the day until which it needs no renewing.
type Listed = Vec<(Digest, Day)>;

#[derive(Serialize, Deserialize)]
struct Fetched {
    run: String,
    began: SystemTime,
    lists: Vec<(Digest, Listed)>,
}

/// Gives what the server lists for this checkout, or `None` if it cannot be used.
pub(super) fn once(
    server: &mut Server,
    scope: &Scope,
    (list, run): (Digest, &str),
    report: &mut Report,
) -> Option<Listed> {
    let (cache, began) = (server.cache.clone(), Instant::now());
    let lock = cache.folder.lock_fetching(|| began.elapsed() < cache.config.background_timeout());
    let lock = lock.and_then(|lock| lock.ok_or(std::io::ErrorKind::TimedOut.into()));
    let lock = lock.map_err(|error| report.miss(Reason::StoreUnusable, error)).ok()?;

    let earlier = cache.folder.read::<Fetched>(FETCHED).unwrap_or_default();
    let mut fetched = earlier
        .filter(|it| it.run == run && it.began.elapsed().is_ok_and(|age| age < LONGEST_RUN))
        .unwrap_or(Fetched { run: run.into(), began: SystemTime::now(), lists: Vec::new() });
    if let Some(position) = fetched.lists.iter().position(|(name, _)| *name == list) {
        log(format_args!("another process of this run has fetched the artifacts"));
        return Some(fetched.lists.swap_remove(position).1);
    }
    let listed = fetch(server, scope, list, report)?;
    fetched.lists.push((list, listed.clone()));
    // Without it, the others only ask again.
    let _ = cache.folder.write(&lock, FETCHED, &fetched);
    Some(listed)
}

fn fetch(server: &mut Server, scope: &Scope, list: Digest, report: &mut Report) -> Option<Listed> {
    let cache = server.cache.clone();
    let timeout = cache.config.timeout;
    server.may_be_asked(report).then_some(())?;
    let lists = server.call(report, Refusal::Read, |it| Lists::fetch(it, &cache, list, timeout))?;
    report.exchanges += lists.exchanges;
    lists.untrusted.iter().for_each(|error| report.miss(Reason::Untrusted, error));

    let inherited = lists.inherited.into_iter().map(|entry| Entry { last_used: NEVER, ..entry });
    let listed = fitting(lists.own.into_iter().chain(inherited), &cache, scope);
    // What needs another artifact than the stored one has been made anew, under the same key.
    let is_lacking = |it: &&Entry| !it.keys().iter().all(|key| cache.store.has_payload(*key));
    let lacking = FxHashSet::from_iter(listed.iter().filter(is_lacking).flat_map(Entry::keys));
    let lacking = Vec::from_iter(lacking);
    if !lacking.is_empty() {
        let deadline = timeout + MAKING * lacking.len() as u32;
        report.exchanges += 1;
        let found = server.call(report, Refusal::Read, |remote| {
            remote.lookup_payloads(cache.id.engine, &lacking, deadline)
        })?;
        log(format_args!("fetched {} of {} listed artifacts", found.len(), lacking.len()));
        let stored = found.iter().try_for_each(|(key, it)| cache.store.put_payload(*key, it));
        stored.map_err(|error| report.miss(Reason::StoreUnusable, error)).ok()?;
    }
    Some(listed.iter().map(|entry| (entry.key, entry.last_used)).collect())
}

/// Those that were made from a file as this checkout has it.
fn fitting(
    entries: impl Iterator<Item = Entry>,
    cache: &ProgramCache,
    scope: &Scope,
) -> Vec<Entry> {
    let (root, mut hashes) = (root_of(cache), FxHashMap::default());
    let fitting = entries.filter(|entry| {
        let (path, hash) = &entry.file;
        entry.is_within(scope, root)
            && *hashes.entry(path.clone()).or_insert_with(|| hash_of(&root.join(path)))
                == Some(*hash)
    });
    fitting.collect()
}
