//! The store of one of several servers that share a bucket.
//!
//! A write is done once it is in the bucket. The disk has copies of the blobs and artifacts that
//! were used here, and of all other references. They answer reads while the bucket is down.

use std::{
    collections::{HashMap, HashSet},
    mem::take,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use futures_util::{StreamExt, TryStreamExt, stream};
use preheat_proto::{Digest, Namespace};
use tokio::{
    task::spawn_blocking,
    time::{sleep, timeout},
};

use super::{
    Address, Blob, Change, Disk, Kind, Reference, Store, StoreError, StoreResult, Time,
    bucket::{Bucket, Snapshot, block_on},
    collector::collect_if_due,
};
use crate::locks::lock;

/// Requests to the bucket that one call has under way.
const IN_FLIGHT: usize = 64;
/// How often an update is tried while other replicas keep writing first.
const ATTEMPTS: u64 = 24;
/// How often a bucket that is down is tried again.
const RECONNECT: Duration = Duration::from_secs(1);

pub(super) struct Replica {
    bucket: Bucket,
    disk: Arc<Disk>,
    /// The references, and the blobs in them, whose time of use has yet to be written to the bucket.
    fetched: Mutex<HashSet<(Address, Digest)>>,
    downloads: Mutex<HashMap<Address, Weak<Mutex<()>>>>,
}

#[tonic::async_trait]
impl Store for Replica {
    fn blob(&self, namespace: &Namespace, digest: Digest) -> StoreResult<Option<Blob>> {
        if let Some(blob) = self.disk.open_blob(namespace, digest)? {
            return Ok(Some(blob));
        }
        let _until_it_is_open = self.disk.pin(namespace, vec![digest]);
        // Many calls may want one large blob, and a copy for each would evict all else.
        let address = Address::blob(namespace, digest);
        let download = self.download_lock(&address);
        let turn = lock(&download);
        if !self.disk.contains(&address) {
            self.prefetch(namespace, &[digest])?;
        }
        drop(turn);
        self.disk.open_blob(namespace, digest)
    }

    fn prefetch(&self, namespace: &Namespace, blobs: &[Digest]) -> StoreResult<()> {
        let download = |&digest| self.bucket.download(Address::blob(namespace, digest), &self.disk);
        let results = stream::iter(blobs).map(download).buffer_unordered(IN_FLIGHT);
        // A download that fails does not stop the others.
        block_on(results.fold(Ok(()), async |all, one| all.and(one)))
    }

    fn may_have(&self, _: &Namespace, _: Digest) -> bool {
        true
    }

    fn missing(&self, namespace: &Namespace, blobs: &[Digest]) -> StoreResult<HashSet<Digest>> {
        let distinct: HashSet<_> = blobs.iter().copied().collect();
        let if_missing = async |digest| {
            let is_there = self.bucket.has(&Address::blob(namespace, digest)).await?;
            Ok((!is_there).then_some(digest))
        };
        let answers = stream::iter(distinct).map(if_missing).buffer_unordered(IN_FLIGHT);
        block_on(answers.try_filter_map(async |digest| Ok(digest)).try_collect())
    }

    /// The collector spares new blobs, and a write that overlaps a sweep checks its blobs again.
    fn hold(&self, _: &Namespace, _: &[Digest]) {}

    /// The bucket takes anything, and the next collection brings it back under its cap.
    fn check_room(&self, _: &Namespace, _: u64) -> StoreResult<()> {
        Ok(())
    }

    fn persist(&self, namespace: &Namespace, held: &mut Vec<Digest>) -> StoreResult<()> {
        let upload = async |&digest: &Digest| match self.disk.open_blob(namespace, digest)? {
            Some(blob) => self.bucket.upload(&Address::blob(namespace, digest), blob).await,
            // The publish that follows will ask the client for it again.
            None => Ok(()),
        };
        block_on(stream::iter(&*held).map(upload).buffer_unordered(IN_FLIGHT).try_collect::<()>())?;
        self.disk.mark_used(namespace, held);
        self.disk.release(namespace, &take(held));
        Ok(())
    }

    fn reference(&self, address: &Address) -> StoreResult<Option<Reference>> {
        match block_on(self.bucket.urgent_reference(address)) {
            Ok(found) => {
                self.keep_copy(address, found.as_ref());
                Ok(found)
            }
            Err(_) => self.disk.reference(address),
        }
    }

    fn tags(&self, namespace: &Namespace) -> StoreResult<Vec<Reference>> {
        block_on(self.bucket.tags(namespace)).or_else(|_| self.disk.tags(namespace))
    }

    fn update(&self, address: &Address, change: Change) -> StoreResult<Option<Reference>> {
        let _updating = self.disk.lock_reference(address);
        for attempt in 1..=ATTEMPTS {
            let found = block_on(self.bucket.reference(address))?;
            let (old, version) = found.map(|old| (old.value, old.version)).unzip();
            let Some(new) = change(old.flatten())? else { return Ok(None) };
            if block_on(self.bucket.replace_reference(address, version, &new))? {
                self.keep_copy(address, Some(&new));
                return Ok(Some(new));
            }
            std::thread::sleep(Duration::from_millis(fastrand::u64(..10 * attempt)));
        }
        Err(StoreError::Contended)
    }

    fn delete(&self, address: &Address) -> StoreResult<bool> {
        let existed = block_on(self.bucket.has(address))?;
        block_on(self.bucket.delete([address]))?;
        self.disk.remove(address);
        Ok(existed)
    }

    /// Leaves the bucket's blobs to the collector.
    fn clear(&self, namespace: &Namespace) -> StoreResult<()> {
        for kind in [Kind::Programs, Kind::Artifacts] {
            let listed = block_on(self.bucket.list_references(kind, &[namespace.as_str()]))?;
            block_on(self.bucket.delete(listed.keys()))?;
        }
        // The notice comes last, so that a replica that sees it sees none of the old references.
        let notice = Address::new(namespace, Kind::Cleared, Digest::default());
        self.update(&notice, &mut |_| Ok(Some(Reference::Cleared(Time::now()))))?;
        self.disk.clear(namespace, |_| Ok(()))
    }

    /// To spare the bucket a write for each fetch, the time of use may be somewhat out of date.
    fn mark_fetched(&self, address: Address, blob: Digest, used: Time) {
        let config = &self.bucket.config;
        let resolution = config.collect_seconds.get().min(config.grace_seconds.get() / 4);
        if used.age() > resolution {
            lock(&self.fetched).insert((address, blob));
        }
    }

    async fn last_sweep(&self) -> StoreResult<u32> {
        self.bucket.last_sweep().await
    }

    async fn maintain(self: Arc<Self>) {
        tokio::join!(self.clone().keep_refreshing(), self.keep_collecting());
    }

    fn is_bucket_up(&self) -> Option<bool> {
        Some(self.bucket.is_up())
    }
}

impl Replica {
    pub fn new(bucket: Bucket, disk: Arc<Disk>) -> Self {
        Self { bucket, disk, fetched: Mutex::default(), downloads: Mutex::default() }
    }

    /// Gives the same lock to all who want a blob at the same time.
    fn download_lock(&self, blob: &Address) -> Arc<Mutex<()>> {
        let mut downloads = lock(&self.downloads);
        downloads.retain(|_, download| download.strong_count() > 0);
        let download = downloads.get(blob).and_then(Weak::upgrade).unwrap_or_default();
        downloads.insert(blob.clone(), Arc::downgrade(&download));
        download
    }

    /// Makes the disk's copy of a reference agree with what the bucket has.
    fn keep_copy(&self, address: &Address, reference: Option<&Reference>) {
        if self.disk.reference(address).is_ok_and(|copy| copy.as_ref() == reference) {
            return;
        }
        // If the new one cannot be written, no copy is better than a stale one.
        if reference.is_none_or(|new| self.disk.write_reference(address, new).is_err()) {
            self.disk.remove(address);
        }
    }

    async fn keep_refreshing(self: Arc<Self>) {
        let mut snapshot = Snapshot::default();
        loop {
            if self.bucket.reconnect().await {
                let this = self.clone();
                let round = spawn_blocking(move || {
                    let refreshed = this.refresh(&mut snapshot).and_then(|()| this.save_fetches());
                    refreshed.unwrap_or_else(StoreError::log_as_miss);
                    snapshot
                });
                snapshot = round.await.unwrap_or_default();
            }
            let interval = self.bucket.config.refresh_seconds.get();
            if timeout(interval, self.bucket.goes_down()).await.is_ok() {
                sleep(RECONNECT).await;
            }
        }
    }

    /// Copies to the disk what other replicas have done to the references.
    fn refresh(&self, snapshot: &mut Snapshot) -> StoreResult<()> {
        // The disk is listed first, or a reference that is written meanwhile would seem deleted.
        let copies = self.disk.addresses(|_, kind| kind.is_listed());
        let mut changed = block_on(snapshot.refresh(&self.bucket))?;
        changed.extend(copies.into_iter().filter(|copy| snapshot.get(copy).is_none()));

        for notice in changed.iter().filter(|address| address.name.kind == Kind::Cleared) {
            let cleared = snapshot.get(notice);
            if cleared.is_some() && self.disk.reference(notice)?.as_ref() != cleared {
                self.disk.clear(&notice.namespace, |_| Ok(()))?;
                let written_since =
                    snapshot.iter().filter(|(a, _)| a.namespace == notice.namespace);
                written_since.for_each(|(address, new)| self.keep_copy(address, Some(new)));
            }
        }
        changed.iter().for_each(|address| self.keep_copy(address, snapshot.get(address)));
        self.disk.notify(|observer| observer.listed(snapshot.iter().collect()));
        Ok(())
    }

    /// Writes the times of recent fetches to the bucket, where the collector reads them.
    fn save_fetches(&self) -> StoreResult<()> {
        let fetched = take(&mut *lock(&self.fetched));
        for (address, blob) in fetched {
            self.update(&address, &mut |old| {
                Ok(old.and_then(|mut it| it.mark_used(blob).then_some(it)))
            })?;
        }
        Ok(())
    }

    async fn keep_collecting(self: Arc<Self>) {
        loop {
            let this = self.clone();
            let collected = spawn_blocking(move || collect_if_due(&*this, &this.bucket)).await;
            if let Ok(Err(error)) = collected
                && self.bucket.is_up()
            {
                tracing::warn!("a collection was given up: {error}");
            }
            sleep(self.bucket.config.refresh_seconds.get()).await;
        }
    }
}
