//! Keeps the bucket within its cap and quotas, and deletes what nothing names.
//!
//! It first takes the least recently used versions out of their references. Then it sweeps, as
//! `lease.rs` describes. What is tagged, or younger than the grace period, always stays.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    sync::{Arc, atomic::Ordering::Relaxed},
    time::{Duration, SystemTime},
};

use preheat_proto::{Digest, Namespace};
use tokio::time::{Instant, timeout_at};

use super::{Bucket, BucketError, Snapshot, lease::Lease};
use crate::{
    error::CallResult,
    store::{
        Store,
        manifests::blobs_of,
        name::{Address, Kind, Name},
        reference::{Content, Reference, Root},
        time::Time,
    },
};

/// Publishers wait for a sweep, so it is kept short: S3 deletes 1,000 objects in one request.
const BLOBS_PER_SWEEP: usize = 5000;
/// Lets those that waited finish before the next one.
const BETWEEN_SWEEPS: Duration = Duration::from_secs(5);
/// By then every replica has seen that a namespace was cleared.
const NOTICE_LASTS: Duration = Duration::from_secs(30 * 86_400);

/// The size and the time of upload of blobs, by namespace.
type Blobs = HashMap<Namespace, HashMap<Digest, (u64, Time)>>;

struct Collection<'a> {
    store: &'a Arc<Store>,
    bucket: &'a Bucket,
    lease: Lease<'a>,
    references: Snapshot,
}

impl Bucket {
    /// How stale a version's time of use may get before a fetch has it rewritten.
    pub fn use_resolution(&self) -> Duration {
        self.config.collect().min(self.config.grace() / 4)
    }
}

impl Store {
    pub(in crate::store) fn collect_if_due(self: &Arc<Self>) -> CallResult<()> {
        let Some(bucket) = &self.bucket else { return Ok(()) };
        let Some(lease) = Bucket::wait(bucket.take_lease())? else { return Ok(()) };
        Collection { store: self, bucket, lease, references: Snapshot::default() }.run()?;
        self.counts.collections.fetch_add(1, Relaxed);
        Ok(())
    }
}

impl Collection<'_> {
    fn run(mut self) -> CallResult<()> {
        let mut blobs = Blobs::new();
        Bucket::wait(self.bucket.list(self.bucket.folder(Kind::Blobs), |address, object| {
            let about = (object.size, SystemTime::from(object.last_modified).into());
            blobs.entry(address.namespace).or_default().insert(address.name.digest, about);
        }))?;
        Bucket::wait(self.references.refresh(self.bucket))?;

        let too_old = self.set_aside_what_stays(&mut blobs)?;
        Bucket::wait(self.lease.renew())?;
        self.evict(&too_old)?;
        let grace = self.bucket.config.grace();
        blobs.values_mut().for_each(|blobs| blobs.retain(|_, (_, time)| time.age() > grace));

        loop {
            // Most of what has changed is read here, where no publisher waits for it.
            self.spare_what_is_newly_named(&mut blobs)?;
            if blobs.values().all(HashMap::is_empty) && self.empty_references().next().is_none() {
                return Ok(());
            }
            self.sweep(&mut blobs)?;
            if blobs.values().all(HashMap::is_empty) {
                return Ok(());
            }
            std::thread::sleep(BETWEEN_SWEEPS);
        }
    }

    /// A failure must end the collection: what a manifest names is not known without it.
    fn named_by(&self, namespace: &Namespace, root: &Root) -> CallResult<Vec<Digest>> {
        Ok(match root.content {
            Content::Entries(entries) => entries.list.iter().map(|(e, _)| e.payload).collect(),
            Content::Manifest(digest) => {
                let manifest = self.store.space(namespace).manifest(digest)?;
                manifest.map_or(vec![digest], |manifest| blobs_of(digest, &manifest))
            }
        })
    }

    /// Removes from `blobs` those of the roots that stay. Gives, for each namespace that has to lose
    /// some, the latest use of those.
    fn set_aside_what_stays(&self, blobs: &mut Blobs) -> CallResult<HashMap<Namespace, Time>> {
        let roots = self.references.iter().flat_map(|(address, reference)| {
            reference.roots().into_iter().map(|root| (&address.namespace, root))
        });
        let mut roots: Vec<_> = roots.collect();
        roots.sort_by_key(|(_, root)| root.used.map(Reverse));

        let (mut too_old, mut kept) = (HashMap::new(), HashMap::<_, u64>::new());
        let (mut room, mut is_full) = (self.bucket.config.max_size.as_u64(), false);
        for (namespace, root) in roots {
            let old_use = root.used.filter(|used| used.age() > self.bucket.config.grace());
            if let Some(used) = old_use.filter(|_| is_full || too_old.contains_key(namespace)) {
                too_old.entry(namespace.clone()).or_insert(used);
                continue;
            }
            let named: HashSet<_> = self.named_by(namespace, &root)?.into_iter().collect();
            let (blobs, kept) =
                (blobs.entry(namespace.clone()).or_default(), kept.entry(namespace).or_default());
            let size: u64 = named.iter().filter_map(|blob| Some(blobs.get(blob)?.0)).sum();
            let is_over_quota = self.bucket.quota(namespace).is_some_and(|q| *kept + size > q);
            if let Some(used) = old_use.filter(|_| is_over_quota || size > room) {
                is_full = !is_over_quota;
                too_old.insert(namespace.clone(), used);
                continue;
            }
            (*kept, room) = (*kept + size, room.saturating_sub(size));
            named.iter().for_each(|blob| _ = blobs.remove(blob));
        }
        Ok(too_old)
    }

    fn evict(&self, too_old: &HashMap<Namespace, Time>) -> CallResult<()> {
        for (address, reference) in self.references.iter() {
            let Some(&time) = too_old.get(&address.namespace) else { continue };
            if reference.roots().iter().any(|root| root.used.is_some_and(|used| used <= time)) {
                self.store.update(address, |now| Ok(now.map(|now| now.used_after(time))))?;
            }
        }
        Ok(())
    }

    fn spare_what_is_newly_named(&mut self, doomed: &mut Blobs) -> CallResult<()> {
        for address in Bucket::wait(self.references.refresh(self.bucket))? {
            let Some(doomed) = doomed.get_mut(&address.namespace) else { continue };
            for root in self.references.get(&address).iter().flat_map(|found| found.roots()) {
                self.named_by(&address.namespace, &root)?.iter().for_each(|b| _ = doomed.remove(b));
            }
        }
        Ok(())
    }

    fn empty_references(&self) -> impl Iterator<Item = &Address> {
        let empty = self.references.iter().filter(|(_, reference)| match reference {
            Reference::Cleared(time) => time.age() > NOTICE_LASTS,
            reference => matches!(reference, Reference::Empty(_)),
        });
        empty.map(|(address, _)| address)
    }

    /// Deletes some of `doomed`, and takes them off that list.
    fn sweep(&mut self, doomed: &mut Blobs) -> CallResult<()> {
        let deadline = Bucket::wait(self.lease.begin_sweep())?;
        let spared = self.spare_what_is_newly_named(doomed);
        if spared.is_err() || Instant::now() >= deadline {
            Bucket::wait(self.lease.end_sweep())?;
            return spared.and(Err(BucketError::Contended.into()));
        }

        let mut addresses: Vec<_> = self.empty_references().cloned().collect();
        let mut bytes = 0;
        let all = doomed.iter_mut().flat_map(|(namespace, blobs)| {
            blobs.extract_if(|_, _| true).map(move |blob| (namespace, blob))
        });
        for (namespace, (digest, (size, _))) in all.take(BLOBS_PER_SWEEP) {
            let name = Name { kind: Kind::Blobs, digest };
            addresses.push(Address { namespace: namespace.clone(), name });
            bytes += size;
        }
        let files = addresses.len() as u64;
        // After a failure a deletion may still be on its way, so the sweep is left to run out.
        let deletion = async { timeout_at(deadline, self.bucket.delete(addresses)).await };
        Bucket::wait(deletion).map_err(|_| BucketError::Down)??;
        self.store.counts.collected.files.fetch_add(files, Relaxed);
        self.store.counts.collected.bytes.fetch_add(bytes, Relaxed);
        Ok(Bucket::wait(self.lease.end_sweep())?)
    }
}
