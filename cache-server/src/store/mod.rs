//! What the server keeps. Nearly everything here blocks, and so runs off the async threads.
//!
//! There are blobs, and references that name them: program keys, tags and lists of payload entries.
//! Their home is the [`disk`], or else the [`bucket`], of which the disk is then a cache. The
//! [`index`] is derived from the references.

mod blobs;
mod bucket;
mod condition;
mod disk;
mod index;
mod manifests;
mod name;
mod programs;
mod reference;
mod references;
mod tags;
mod time;
mod upkeep;
mod upload;

use std::sync::{Arc, Mutex, atomic::AtomicU64};

use preheat_proto::{Digest, Namespace};
use tokio::sync::{Notify, broadcast};

pub(crate) use self::{
    blobs::Blob,
    bucket::BucketError,
    condition::Condition,
    disk::{NoRoom, Usage},
    manifests::Choice,
    tags::NotSet,
    upload::Upload,
};
use self::{
    bucket::Bucket, disk::Disk, index::Index, manifests::Choices, name::Address, programs::Fetched,
    tags::TagPins,
};
use crate::{Config, ServerError, error::CallResult};

/// An open data folder, and the bucket behind it if there is one.
pub(crate) struct Store {
    index: Index,
    disk: Arc<Disk>,
    bucket: Option<Bucket>,
    choices: Choices,
    /// Makes updates to one reference take turns, without making all of them wait for each other.
    reference_turns: [Mutex<()>; 32],
    /// Applying a delta takes memory that follows its size, so there is only one at a time.
    delta_turn: Mutex<()>,
    tag_pins: TagPins,
    tag_changes: broadcast::Sender<Address>,
    fetched: Fetched,
    index_needs_renewal: Notify,
    pub counts: Arc<Counts>,
}

/// What has happened since the start.
#[derive(Default)]
pub(crate) struct Counts {
    pub evicted: Removals,
    pub collected: Removals,
    pub damaged: AtomicU64,
    pub index_renewals: AtomicU64,
    pub bucket_failures: AtomicU64,
    pub collections: AtomicU64,
}

#[derive(Default)]
pub(crate) struct Removals {
    pub files: AtomicU64,
    pub bytes: AtomicU64,
}

/// One namespace's part of the store. A call is given nothing else, so it can see nothing else.
#[derive(Clone)]
pub(crate) struct Space {
    store: Arc<Store>,
    namespace: Namespace,
}

impl Store {
    /// Does not wait for the bucket or the index: [`Self::keep_up`] sees to those.
    pub fn open(config: &Config) -> Result<Arc<Self>, ServerError> {
        let counts = Arc::<Counts>::default();
        let bucket = Bucket::new(config, counts.clone())?;
        // A cache has a folder of its own, so that it is never mistaken for the only copy.
        let folder = match &bucket {
            None => "store-v1".into(),
            Some(bucket) => format!("bucket-v1-{}", &bucket.id().to_string()[..16]),
        };
        let quotas = if bucket.is_none() { config.quota.clone() } else { Vec::new() };
        let disk = Arc::new(Disk::open(&config.data, &folder, &config.storage, quotas, &counts)?);
        let store = Arc::new(Self {
            index: Index::open(disk.clone()),
            disk,
            bucket,
            choices: Choices::default(),
            reference_turns: Default::default(),
            delta_turn: Mutex::default(),
            tag_pins: TagPins::default(),
            tag_changes: broadcast::Sender::new(64),
            fetched: Fetched::default(),
            index_needs_renewal: Notify::new(),
            counts,
        });
        store.pin_tags()?;
        store.disk.trim();
        Ok(store)
    }

    pub fn space(self: &Arc<Self>, namespace: &Namespace) -> Space {
        Space { store: self.clone(), namespace: namespace.clone() }
    }

    /// The bytes on the disk, and their cap.
    pub fn disk_usage(&self) -> (u64, u64) {
        self.disk.total_usage()
    }

    /// `None` if there is no bucket.
    pub fn is_bucket_up(&self) -> Option<bool> {
        self.bucket.as_ref().map(Bucket::is_up)
    }
}

impl Space {
    pub fn usage(&self) -> Usage {
        let usage = self.store.disk.usage(&self.namespace);
        let quota = self.store.bucket.as_ref().and_then(|bucket| bucket.quota(&self.namespace));
        Usage { quota: quota.or(usage.quota), ..usage }
    }

    pub fn has_bucket(&self) -> bool {
        self.store.bucket.is_some()
    }

    /// Runs `file`, which checks that blobs are there and then writes a reference to them, such
    /// that no collection takes one in between.
    pub async fn between_sweeps<T, F>(&self, file: impl Fn() -> F) -> CallResult<T>
    where
        F: Future<Output = CallResult<T>>,
    {
        match &self.store.bucket {
            None => file().await,
            Some(bucket) => bucket.between_sweeps(file).await,
        }
    }

    fn blob_address(&self, digest: Digest) -> Address {
        self.address(name::Kind::Blobs, digest)
    }

    fn address(&self, kind: name::Kind, digest: Digest) -> Address {
        Address { namespace: self.namespace.clone(), name: name::Name { kind, digest } }
    }
}
