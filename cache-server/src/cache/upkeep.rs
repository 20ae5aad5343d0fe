//! Keeps the index and the other derived data in step with the store.

use std::{
    cmp::Reverse,
    io,
    sync::{Arc, atomic::Ordering::Relaxed},
    time::Duration,
};

use preheat_proto::Namespace;
use tokio::{
    task::spawn_blocking,
    time::{sleep, timeout},
};

use super::Cache;
use crate::store::{Address, Kind, Observer, Reference, StoreError};

/// How often times of use are saved, and the index is checked for whether to rebuild it.
const TICK: Duration = Duration::from_secs(1);

impl Observer for Cache {
    fn changed(&self, address: &Address) {
        match address.name.kind {
            Kind::Programs => self.choices.clear(),
            // This fails only if nobody is watching.
            Kind::Tags => drop(self.tag_changes.send(address.clone())),
            Kind::Artifacts | Kind::Blobs | Kind::Cleared | Kind::Entries => {}
        }
    }

    fn cleared(&self, namespace: &Namespace) {
        self.choices.clear();
        self.index.clear(namespace);
    }

    /// What cannot be indexed gets no mark, and so is tried again by the next listing or start.
    fn listed(&self, references: Vec<(&Address, &Reference)>) {
        let mut roots = Vec::new();
        for (address, reference) in references {
            roots.extend(reference.roots().into_iter().map(|root| (address, root)));
        }
        // The newest go first, so that the oldest are the ones left out if the index fills up.
        roots.sort_by_key(|(_, root)| Reverse(root.written));
        for (address, root) in roots {
            self.index_root(address, &root).unwrap_or_else(StoreError::log_as_miss);
        }
    }
}

impl Cache {
    /// Does all the background work, and never ends.
    pub async fn maintain(self: Arc<Self>) {
        let store = self.store.clone();
        tokio::join!(self.clone().maintain_index(), self.keep_saving_uses(), store.maintain());
    }

    async fn keep_saving_uses(self: Arc<Self>) {
        loop {
            sleep(TICK).await;
            let disk = self.disk.clone();
            let _ = spawn_blocking(move || disk.save_uses()).await;
        }
    }

    async fn maintain_index(self: Arc<Self>) {
        let cache = self.clone();
        let catch_up = move || {
            cache.index.check();
            if !cache.index.needs_rebuild() {
                cache.index_the_disk();
            }
        };
        let _ = spawn_blocking(catch_up).await;
        loop {
            let cache = self.clone();
            if let Ok(Err(error)) = spawn_blocking(move || cache.rebuild_index_if_needed()).await {
                tracing::warn!("cannot renew the index: {error}");
                sleep(TICK * 10).await;
            }
            let _ = timeout(TICK, self.index_needs_rebuild.notified()).await;
        }
    }

    fn rebuild_index_if_needed(&self) -> io::Result<()> {
        if self.index.needs_rebuild() {
            self.index.rebuild(|| self.index_the_disk(), |payload| self.disk.contains(payload))?;
            self.disk.counts.index_rebuilds.fetch_add(1, Relaxed);
        }
        Ok(())
    }

    fn index_the_disk(&self) {
        let addresses = self.disk.addresses(|_, kind| kind.is_listed());
        let read = |address| Some((address, self.disk.reference(address).ok()??));
        let references: Vec<_> = addresses.iter().filter_map(read).collect();
        self.listed(references.iter().map(|(address, found)| (*address, found)).collect());
    }
}
