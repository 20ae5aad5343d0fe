//! Blobs, on the disk and from the bucket.
//!
//! A blob is hashed whenever it is read or, with no bucket, counted as present. So none is synced:
//! what was written survives the process, and a file that a power cut tears is only a miss.

use std::{
    collections::HashSet,
    io::{self, Read, Seek, Write},
};

use futures_util::{StreamExt, TryStreamExt, stream};
use preheat_proto::{Digest, DigestMismatch, Verified, grpc::BlobHeader};

use super::{Space, bucket::Bucket, disk::Draft};
use crate::error::CallResult;

/// Up to this size a blob is read once, into memory. A larger one is hashed and then streamed.
const SMALL_BLOB: u64 = 256 << 10;
/// Requests to the bucket that one call has under way.
const IN_FLIGHT: usize = 64;

/// A stored blob that matched its digest a moment ago.
pub(crate) struct Blob {
    pub header: BlobHeader,
    pub body: Box<dyn Read + Send>,
}

/// A blob that is being written.
pub(crate) struct BlobDraft {
    draft: Draft,
    hasher: blake3::Hasher,
}

impl Space {
    /// From the disk alone. `None` if the blob is absent, unreadable or damaged.
    pub fn open_blob(&self, digest: Digest) -> Option<Blob> {
        self.try_open_blob(digest)
            .inspect_err(|error| tracing::warn!("a blob counts as missing: {error}"))
            .ok()?
    }

    fn try_open_blob(&self, digest: Digest) -> io::Result<Option<Blob>> {
        let (disk, address) = (&self.store.disk, self.blob_address(digest));
        let Some(mut file) = disk.open_file(&address)? else { return Ok(None) };
        let size = file.metadata()?.len();
        let mut content = vec![0; if size <= SMALL_BLOB { size as usize } else { 0 }];
        let found = if size <= SMALL_BLOB {
            file.read_exact(&mut content)?;
            Digest::of(&content)
        } else {
            blake3::Hasher::new().update_reader(&mut file)?.finalize().into()
        };
        if found != digest {
            disk.remove_damaged(&address, &file);
            return Ok(None);
        }
        let body: Box<dyn Read + Send> = if size <= SMALL_BLOB {
            Box::new(io::Cursor::new(content))
        } else {
            file.rewind()?;
            Box::new(file)
        };
        Ok(Some(Blob { header: BlobHeader { digest, size, delta_base: None }, body }))
    }

    /// From the disk or else the bucket. `None` only if the blob is known to be missing.
    pub fn get_blob(&self, digest: Digest) -> CallResult<Option<Blob>> {
        match self.try_open_blob(digest)? {
            None if self.has_bucket() => {
                let _until_it_is_open = self.store.disk.pin(&self.namespace, vec![digest]);
                self.download(&[digest])?;
                Ok(self.try_open_blob(digest)?)
            }
            found => Ok(found),
        }
    }

    pub fn is_on_disk(&self, digest: Digest) -> bool {
        self.store.disk.contains(&self.blob_address(digest))
    }

    pub fn note_use(&self, blobs: impl IntoIterator<Item = Digest>) {
        self.store.disk.touch_blobs(&self.namespace, blobs);
    }

    /// Those of `digests` that a reference could not name.
    pub fn lacking(&self, digests: &[Digest]) -> CallResult<HashSet<Digest>> {
        let distinct: HashSet<_> = digests.iter().copied().collect();
        let Some(bucket) = &self.store.bucket else {
            return Ok(distinct
                .into_iter()
                .filter(|&blob| self.open_blob(blob).is_none())
                .collect());
        };
        let lack = async |blob| {
            CallResult::Ok((!bucket.has(&self.blob_address(blob)).await?).then_some(blob))
        };
        let answers = stream::iter(distinct).map(lack).buffer_unordered(IN_FLIGHT);
        Bucket::wait(answers.try_filter_map(async |blob| Ok(blob)).try_collect())
    }

    /// Like [`Self::lacking`], and those that are there wait for the rest until they are released.
    pub fn hold(&self, digests: &[Digest]) -> CallResult<HashSet<Digest>> {
        if !self.has_bucket() {
            for &blob in digests {
                self.store.disk.hold(&self.namespace, blob);
            }
        }
        self.lacking(digests)
    }

    /// A reference now names these blobs, which is a use of them.
    pub(super) fn release(&self, digests: &[Digest]) {
        self.note_use(digests.iter().copied());
        self.store.disk.release(&self.namespace, digests.iter().copied());
    }

    pub(super) fn draft_blob(&self, size: u64) -> CallResult<BlobDraft> {
        let draft = self.store.disk.draft(&self.namespace, size)?;
        Ok(BlobDraft { draft, hasher: blake3::Hasher::new() })
    }

    /// Stores a draft on the disk, if it hashes to `expected`.
    pub(super) fn commit_blob(
        &self,
        BlobDraft { draft, hasher }: BlobDraft,
        expected: Digest,
        is_held: bool,
    ) -> CallResult<()> {
        let found = hasher.finalize().into();
        if found != expected {
            return Err(DigestMismatch { expected, found }.into());
        }
        Ok(self.store.disk.commit(draft, self.blob_address(expected).name, is_held)?)
    }

    /// Copies to the disk those of `digests` that the bucket has.
    pub fn download(&self, digests: &[Digest]) -> CallResult<()> {
        let Some(bucket) = &self.store.bucket else { return Ok(()) };
        let download = async |&digest: &Digest| {
            let address = self.blob_address(digest);
            let Some(mut download) = bucket.download(&address).await? else { return Ok(()) };
            let mut draft = self.draft_blob(download.size)?;
            while let Some(bytes) = download.next().await? {
                draft.write(&bytes)?;
            }
            if Digest::from(draft.hasher.finalize()) != digest {
                return Ok(bucket.remove_damaged(&address).await?);
            }
            self.commit_blob(draft, digest, false)
        };
        // One that fails must not cost the others their chance.
        let results = stream::iter(digests).map(download).buffer_unordered(IN_FLIGHT);
        Bucket::wait(results.fold(Ok(()), async |all, one| all.and(one)))
    }

    /// Copies blobs from the disk to the bucket.
    pub(super) fn upload(&self, bucket: &Bucket, digests: &[Digest]) -> CallResult<()> {
        let upload = async |&digest: &Digest| {
            // The publish that follows finds out about one that has gone.
            let Some(blob) = self.try_open_blob(digest)? else { return Ok(()) };
            bucket.upload(&self.blob_address(digest), blob).await
        };
        Bucket::wait(stream::iter(digests).map(upload).buffer_unordered(IN_FLIGHT).try_collect())
    }
}

impl Blob {
    /// The whole content. The caller has bounded its size.
    pub fn read(mut self) -> io::Result<Verified> {
        let mut content = vec![0; self.header.size as usize];
        self.body.read_exact(&mut content)?;
        Verified::check(content, self.header.digest).map_err(io::Error::other)
    }
}

impl BlobDraft {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.draft.file.write_all(bytes)
    }

    /// Gives back what was written.
    pub fn into_bytes(self) -> io::Result<Vec<u8>> {
        fs_err::read(self.draft.file.path())
    }
}
