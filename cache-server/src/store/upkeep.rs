//! What the store does by itself: it keeps the index whole and small, follows the bucket, and takes
//! its turn at collecting.

use std::{
    cmp::Reverse,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use tokio::{task::spawn_blocking, time::timeout};

use super::{
    Store,
    bucket::{Bucket, Snapshot},
    name::{Address, Kind},
    reference::Reference,
};
use crate::error::CallResult;

/// How often uses are stamped, and a failed index or an unreachable bucket is tried again.
const TICK: Duration = Duration::from_secs(1);

impl Store {
    /// Never ends.
    pub async fn keep_up(self: Arc<Self>) {
        tokio::join!(
            self.clone().tend_index(),
            self.clone().stamp_uses(),
            self.clone().follow_bucket(),
            self.collect_bucket()
        );
    }

    async fn stamp_uses(self: Arc<Self>) {
        loop {
            tokio::time::sleep(TICK).await;
            let disk = self.disk.clone();
            let _ = spawn_blocking(move || disk.stamp_uses()).await;
        }
    }

    async fn tend_index(self: Arc<Self>) {
        let store = self.clone();
        let _ = spawn_blocking(move || {
            store.index.check();
            if !store.index.needs_renewal() {
                store.index_local_references();
            }
        })
        .await;
        loop {
            let store = self.clone();
            let renewed = spawn_blocking(move || store.renew_index_if_needed()).await;
            if let Ok(Err(error)) = renewed {
                tracing::warn!("cannot renew the index: {error}");
                tokio::time::sleep(TICK * 10).await;
            }
            let _ = timeout(TICK, self.index_needs_renewal.notified()).await;
        }
    }

    fn renew_index_if_needed(self: &Arc<Self>) -> CallResult<()> {
        if self.index.needs_renewal() {
            let is_on_disk = |namespace, payload| self.space(&namespace).is_on_disk(payload);
            self.index.renew(|| self.index_local_references(), is_on_disk)?;
            self.counts.index_renewals.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    fn index_local_references(self: &Arc<Self>) {
        let addresses = self.disk.addresses(|_, kind| kind != Kind::Blobs);
        let read = |address| Some((address, self.local_reference(address).ok()??));
        let references: Vec<_> = addresses.iter().filter_map(read).collect();
        self.index_references(references.iter().map(|(address, found)| (*address, found)));
    }

    /// What fails stays unmarked, and so is tried again by the next round or the next start.
    fn index_references<'a>(
        self: &Arc<Self>,
        references: impl Iterator<Item = (&'a Address, &'a Reference)>,
    ) {
        let roots =
            references.flat_map(|(at, found)| found.roots().into_iter().map(move |r| (at, r)));
        let mut roots: Vec<_> = roots.collect();
        // Older ones then change only what the newer ones left out, and are the ones that may not fit.
        roots.sort_by_key(|(_, root)| Reverse(root.published));
        for (address, root) in roots {
            let indexed = self.space(&address.namespace).index_root(address.name.digest, &root);
            indexed.unwrap_or_else(|error| error.log_as_miss());
        }
    }

    async fn follow_bucket(self: Arc<Self>) {
        let Some(bucket) = &self.bucket else { return };
        let mut snapshot = Snapshot::default();
        loop {
            if bucket.reconnect().await {
                let (store, mut last) = (self.clone(), snapshot);
                let round = spawn_blocking(move || {
                    store.mirror(&mut last).unwrap_or_else(|error| error.log_as_miss());
                    last
                });
                snapshot = round.await.unwrap_or_default();
            }
            if timeout(bucket.config.refresh(), bucket.goes_down()).await.is_ok() {
                tokio::time::sleep(TICK).await;
            }
        }
    }

    /// Brings the disk's copies of the references, and the index, up to date with the bucket.
    fn mirror(self: &Arc<Self>, snapshot: &mut Snapshot) -> CallResult<()> {
        let Some(bucket) = &self.bucket else { return Ok(()) };
        // A reference that is written after this point is not taken for deleted.
        let copies = self.disk.addresses(|_, kind| kind != Kind::Blobs);
        let mut changed = Bucket::wait(snapshot.refresh(bucket))?;
        changed.extend(copies.into_iter().filter(|copy| snapshot.get(copy).is_none()));

        for notice in changed.iter().filter(|address| address.name.kind == Kind::Cleared) {
            let cleared = snapshot.get(notice);
            if cleared.is_some() && self.local_reference(notice)?.as_ref() != cleared {
                self.space(&notice.namespace).clear_disk()?;
                let published_since =
                    snapshot.iter().filter(|(a, _)| a.namespace == notice.namespace);
                published_since.for_each(|(address, new)| self.keep_copy(address, Some(new)));
            }
        }
        changed.iter().for_each(|address| self.keep_copy(address, snapshot.get(address)));
        self.index_references(snapshot.iter());
        self.report_fetches()
    }

    async fn collect_bucket(self: Arc<Self>) {
        let Some(bucket) = &self.bucket else { return };
        loop {
            let store = self.clone();
            if let Ok(Err(error)) = spawn_blocking(move || store.collect_if_due()).await
                && bucket.is_up()
            {
                tracing::warn!("a collection was given up: {error}");
            }
            tokio::time::sleep(bucket.config.refresh()).await;
        }
    }
}
