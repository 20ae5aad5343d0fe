//! Where the server keeps its blobs, and the *references* that name them: program keys, tags,
//! lists of payload entries and artifacts.
//!
//! [`open`] chooses between two implementations of [`Store`], and nothing else asks which is in
//! use. With [`Local`], the [`Disk`] has the only copy. With [`Replica`], a bucket has it, and the
//! disk is a cache of the bucket. Either way, blobs are read from and written to the disk.

mod address;
mod bucket;
mod collector;
mod disk;
mod error;
mod local;
mod reference;
mod replica;
mod time;

use std::{
    collections::HashSet,
    sync::{Arc, atomic::AtomicU64},
};

use preheat_proto::{Digest, Manifest, Namespace};

pub(crate) use self::{
    address::{Address, Kind},
    disk::{Blob, Disk, Draft},
    error::{StoreError, StoreResult},
    reference::{Artifact, Entries, Reference, Root, Target, Version, blobs_of},
    time::Time,
};
use self::{bucket::Bucket, local::Local, replica::Replica};
use crate::{Config, ServerError};

/// Opens the data folder. It does not wait for the bucket.
pub(crate) fn open(config: &Config) -> Result<(Arc<dyn Store>, Arc<Disk>), ServerError> {
    let counts = Arc::<Counts>::default();
    match Bucket::new(config, counts.clone())? {
        None => {
            let disk = Disk::open(config, "store-v1", &config.quota, counts)?;
            Ok((Arc::new(Local::open(disk.clone())?), disk))
        }
        Some(bucket) => {
            // A cache has a folder of its own, so that it is never mistaken for the only copy.
            let folder = format!("bucket-v1-{}", &bucket.id().to_string()[..16]);
            let disk = Disk::open(config, &folder, &[], counts)?;
            Ok((Arc::new(Replica::new(bucket, disk.clone())), disk))
        }
    }
}

/// All that depends on where the lasting copy is. A method that is not `async` may block.
#[tonic::async_trait]
pub(crate) trait Store: Send + Sync {
    /// Opens a blob. `None` means that it is known to be missing.
    fn blob(&self, namespace: &Namespace, digest: Digest) -> StoreResult<Option<Blob>>;
    /// Copies to the disk those of these blobs that the store has elsewhere.
    fn prefetch(&self, namespace: &Namespace, blobs: &[Digest]) -> StoreResult<()>;
    /// A check that needs no I/O. `false` means that the blob is certainly missing.
    fn may_have(&self, namespace: &Namespace, digest: Digest) -> bool;
    /// Those of these blobs that have to be uploaded before a reference may name them.
    fn missing(&self, namespace: &Namespace, blobs: &[Digest]) -> StoreResult<HashSet<Digest>>;
    /// Protects blobs from eviction while a client uploads the rest, until [`Disk::release`].
    fn hold(&self, namespace: &Namespace, blobs: &[Digest]);
    /// Refuses an upload that could never fit, before it evicts anything.
    fn check_room(&self, namespace: &Namespace, bytes: u64) -> StoreResult<()>;
    /// Makes uploaded blobs last. Any that the disk need no longer hold are taken off the list.
    fn persist(&self, namespace: &Namespace, held: &mut Vec<Digest>) -> StoreResult<()>;

    /// Reads a reference. A damaged one counts as absent.
    fn reference(&self, address: &Address) -> StoreResult<Option<Reference>>;
    /// Reads the references of all the namespace's tags.
    fn tags(&self, namespace: &Namespace) -> StoreResult<Vec<Reference>>;
    /// Replaces a reference atomically, and gives the new one if there is a change.
    fn update(&self, address: &Address, change: Change) -> StoreResult<Option<Reference>>;
    /// Deletes a reference, and says whether it existed.
    fn delete(&self, address: &Address) -> StoreResult<bool>;
    /// Deletes all that a namespace has.
    fn clear(&self, namespace: &Namespace) -> StoreResult<()>;
    /// Notes that a manifest or an artifact was fetched through the reference at `address`, so that
    /// it is kept for longer. `used` is the time of use that the reference has for it.
    fn mark_fetched(&self, address: Address, blob: Digest, used: Time);

    /// Waits until no collector is deleting blobs, and gives a number that each sweep changes.
    async fn last_sweep(&self) -> StoreResult<u32>;
    /// Does the store's background work, if it has any, until it is dropped.
    async fn maintain(self: Arc<Self>);
    /// For reports alone. `None` if there is no bucket.
    fn is_bucket_up(&self) -> Option<bool>;

    /// Reads a blob as a manifest.
    fn manifest(&self, namespace: &Namespace, digest: Digest) -> StoreResult<Option<Manifest>> {
        self.blob(namespace, digest)?.map(Blob::into_manifest).transpose()
    }
}

/// Makes a new reference from the old one, or gives `None` to leave that as it is. It runs again
/// if another replica writes first.
type Change<'a> = &'a mut dyn FnMut(Option<Reference>) -> StoreResult<Option<Reference>>;

/// Is told of changes, whichever replica made them, to keep derived data up to date.
pub(crate) trait Observer: Send + Sync {
    /// The file at this address may have been written or deleted.
    fn changed(&self, address: &Address);
    /// All of this namespace was deleted.
    fn cleared(&self, namespace: &Namespace);
    /// These references exist, though most of them will not be new.
    fn listed(&self, references: Vec<(&Address, &Reference)>);
}

/// What has happened since the start, for the metrics.
#[derive(Default)]
pub(crate) struct Counts {
    pub evicted_files: AtomicU64,
    pub evicted_bytes: AtomicU64,
    pub collections: AtomicU64,
    pub collected_files: AtomicU64,
    pub collected_bytes: AtomicU64,
    pub damaged: AtomicU64,
    pub index_rebuilds: AtomicU64,
    pub bucket_failures: AtomicU64,
}
