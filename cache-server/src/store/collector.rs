//! Keeps the bucket within its cap and quotas, and deletes what nothing names.
//!
//! It first takes the least recently used versions out of their references. Then it sweeps, as
//! `bucket/lease.rs` describes. What is tagged, or younger than the grace period, always stays.

use std::{
    cmp::Reverse,
    collections::{HashMap, HashSet},
    sync::atomic::Ordering::Relaxed,
    time::{Duration, SystemTime},
};

use preheat_proto::{Digest, Namespace};
use tokio::time::{Instant, timeout_at};

use super::{
    Address, Kind, Reference, Root, Store, StoreError, StoreResult, Target, Time, blobs_of,
    bucket::{Bucket, Lease, Snapshot, block_on},
};

/// Writers wait for a sweep, so it is kept short: S3 deletes 1,000 objects in one request.
const BLOBS_PER_SWEEP: usize = 5000;
/// Lets the writers that waited for one sweep finish before the next.
const BETWEEN_SWEEPS: Duration = Duration::from_secs(5);
/// How long the notice that a namespace was cleared is kept, for every replica to see it.
const NOTICE_LASTS: Duration = Duration::from_secs(30 * 86_400);

/// The size and the time of upload of blobs, by namespace.
type Blobs = HashMap<Namespace, HashMap<Digest, (u64, Time)>>;

struct Collection<'a> {
    store: &'a dyn Store,
    bucket: &'a Bucket,
    lease: Lease<'a>,
    references: Snapshot,
}

/// Collects, unless some replica has done so too recently.
pub(super) fn collect_if_due(store: &dyn Store, bucket: &Bucket) -> StoreResult<()> {
    let Some(lease) = block_on(bucket.take_lease())? else { return Ok(()) };
    Collection { store, bucket, lease, references: Snapshot::with_artifacts() }.run()?;
    bucket.counts.collections.fetch_add(1, Relaxed);
    Ok(())
}

impl Collection<'_> {
    fn run(mut self) -> StoreResult<()> {
        let mut blobs = Blobs::new();
        block_on(self.bucket.list(self.bucket.folder(Kind::Blobs), |address, object| {
            let about = (object.size, SystemTime::from(object.last_modified).into());
            blobs.entry(address.namespace).or_default().insert(address.name.digest, about);
        }))?;
        block_on(self.references.refresh(self.bucket))?;

        self.evict_surplus_artifacts()?;
        let too_old = self.keep_what_fits(&mut blobs)?;
        block_on(self.lease.renew())?;
        self.evict(&too_old)?;
        let grace = self.bucket.config.grace_seconds.get();
        blobs.values_mut().for_each(|blobs| blobs.retain(|_, (_, time)| time.age() > grace));

        loop {
            // Most of what has changed is read here, where no writer waits for it.
            self.keep_newly_named(&mut blobs)?;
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

    /// A failure must end the collection, or the blobs of an unread manifest would be deleted.
    fn named_by(&self, namespace: &Namespace, root: &Root) -> StoreResult<Vec<Digest>> {
        Ok(match root.target {
            Target::Entries(entries) => entries.list.iter().map(|(e, _)| e.payload).collect(),
            Target::Blob(digest) => vec![digest],
            Target::Manifest(digest) => {
                let manifest = self.store.manifest(namespace, digest)?;
                manifest.map_or(vec![digest], |manifest| blobs_of(digest, &manifest))
            }
        })
    }

    /// Many artifacts are tiny, so the cap alone would allow more than a sweep has time to list.
    fn evict_surplus_artifacts(&mut self) -> StoreResult<()> {
        let config = &self.bucket.config;
        let uses = self.references.iter().filter_map(|(address, reference)| match reference {
            Reference::Artifact(artifact) => Some((address, artifact.used)),
            _ => None,
        });
        let mut uses: Vec<_> = uses.collect();
        uses.sort_by_key(|&(_, used)| Reverse(used));
        let mut surplus = uses.split_off(uses.len().min(config.max_artifacts.get() as usize));
        surplus.retain(|(_, used)| used.age() > config.grace_seconds.get());
        if surplus.is_empty() {
            return Ok(());
        }
        for (address, used) in surplus {
            self.store.update(address, &mut |now| Ok(now.map(|now| now.used_after(used))))?;
        }
        block_on(self.references.refresh(self.bucket)).map(drop)
    }

    /// Keeps roots, the most recently used first, while they fit, and takes their blobs off the
    /// list. Gives, for each namespace where some do not fit, the time of use up to which to evict.
    fn keep_what_fits(&self, blobs: &mut Blobs) -> StoreResult<HashMap<Namespace, Time>> {
        let roots = self.references.iter().flat_map(|(address, reference)| {
            reference.roots().into_iter().map(|root| (&address.namespace, root))
        });
        let mut roots: Vec<_> = roots.collect();
        roots.sort_by_key(|(_, root)| root.used.map(Reverse));

        let (mut too_old, mut kept) = (HashMap::new(), HashMap::<_, u64>::new());
        let (mut room, mut is_full) = (self.bucket.config.max_size.as_u64(), false);
        for (namespace, root) in roots {
            let old_use =
                root.used.filter(|used| used.age() > self.bucket.config.grace_seconds.get());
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

    fn evict(&self, too_old: &HashMap<Namespace, Time>) -> StoreResult<()> {
        for (address, reference) in self.references.iter() {
            let Some(&time) = too_old.get(&address.namespace) else { continue };
            if reference.roots().iter().any(|root| root.used.is_some_and(|used| used <= time)) {
                self.store.update(address, &mut |now| Ok(now.map(|now| now.used_after(time))))?;
            }
        }
        Ok(())
    }

    fn keep_newly_named(&mut self, unused: &mut Blobs) -> StoreResult<()> {
        for address in block_on(self.references.refresh(self.bucket))? {
            let Some(unused) = unused.get_mut(&address.namespace) else { continue };
            for root in self.references.get(&address).iter().flat_map(|found| found.roots()) {
                self.named_by(&address.namespace, &root)?.iter().for_each(|b| _ = unused.remove(b));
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

    /// Deletes some of the `unused` blobs, and takes them off that list.
    fn sweep(&mut self, unused: &mut Blobs) -> StoreResult<()> {
        let deadline = block_on(self.lease.begin_sweep())?;
        let kept = self.keep_newly_named(unused);
        if kept.is_err() || Instant::now() >= deadline {
            block_on(self.lease.end_sweep())?;
            return kept.and(Err(StoreError::Contended));
        }

        let mut addresses: Vec<_> = self.empty_references().cloned().collect();
        let mut bytes = 0;
        let all = unused.iter_mut().flat_map(|(namespace, blobs)| {
            blobs.extract_if(|_, _| true).map(move |blob| (namespace, blob))
        });
        for (namespace, (digest, (size, _))) in all.take(BLOBS_PER_SWEEP) {
            addresses.push(Address::blob(namespace, digest));
            bytes += size;
        }
        // After a failure a deletion may still be on its way, so the sweep is left to run out.
        let deletion = async { timeout_at(deadline, self.bucket.delete(&addresses)).await };
        block_on(deletion).map_err(|_| StoreError::BucketDown)??;
        self.bucket.counts.collected_files.fetch_add(addresses.len() as u64, Relaxed);
        self.bucket.counts.collected_bytes.fetch_add(bytes, Relaxed);
        block_on(self.lease.end_sweep())
    }
}
