//! Stores the blobs of one upload as they arrive, whole or as deltas.

use std::mem::take;

use preheat_proto::{
    Digest,
    grpc::{Bitmap, BlobHeader, BlobSink, delta, limits},
};

use super::{Space, blobs::BlobDraft};
use crate::{
    busy::lock,
    error::{CallError, CallResult},
};

/// What it stores is held for the publish that follows, unless the upload is dropped unfinished.
pub(crate) struct Upload {
    space: Space,
    received: usize,
    held: Vec<Digest>,
    /// The positions of the deltas that were dropped for want of their base.
    missing_base: Bitmap,
}

impl Upload {
    pub fn new(space: Space) -> Self {
        Self { space, received: 0, held: Vec::new(), missing_base: Bitmap::default() }
    }

    /// Takes note of how much is to come. A bucket has room for anything.
    pub fn expect(&self, bytes: u64) -> CallResult<()> {
        if bytes > 0 && !self.space.has_bucket() {
            self.space.store.disk.check_fit(&self.space.namespace, bytes.min(u64::MAX >> 2))?;
        }
        Ok(())
    }

    /// Passes on to the bucket, if there is one, what has arrived. Its grace period then holds it.
    pub fn pass_on(&mut self) -> CallResult<()> {
        if let Some(bucket) = &self.space.store.bucket {
            self.space.upload(bucket, &self.held)?;
            self.space.release(&take(&mut self.held));
        }
        Ok(())
    }

    /// Gives the positions of the deltas whose base is missing.
    pub fn finish(mut self) -> Bitmap {
        self.held.clear();
        take(&mut self.missing_base)
    }

    fn store(&mut self, draft: BlobDraft, digest: Digest) -> CallResult<()> {
        self.space.commit_blob(draft, digest, true)?;
        self.held.push(digest);
        Ok(())
    }

    fn apply_delta(&mut self, digest: Digest, base: Digest, frame: BlobDraft) -> CallResult<()> {
        let Some(base) = self.space.get_blob(base)? else {
            self.missing_base.insert(self.received);
            return Ok(());
        };
        limits::DELTA.check(base.header.size)?;
        let turn = lock(&self.space.store.delta_turn);
        let content = delta::decode(&frame.into_bytes()?, &base.read()?)?;
        let mut draft = self.space.draft_blob(content.len() as u64)?;
        draft.write(&content)?;
        drop((content, turn));
        self.store(draft, digest)
    }
}

impl BlobSink for Upload {
    type Open = (BlobHeader, BlobDraft);
    type Error = CallError;

    fn begin(&mut self, header: BlobHeader) -> CallResult<Self::Open> {
        Ok((header, self.space.draft_blob(header.size)?))
    }

    fn write(&mut self, (_, draft): &mut Self::Open, bytes: &[u8]) -> CallResult<()> {
        Ok(draft.write(bytes)?)
    }

    fn end(&mut self, (header, draft): Self::Open) -> CallResult<()> {
        match header.delta_base {
            None => self.store(draft, header.digest)?,
            Some(base) => self.apply_delta(header.digest, base, draft)?,
        }
        self.received += 1;
        Ok(())
    }
}

impl Drop for Upload {
    fn drop(&mut self) {
        self.space.store.disk.release(&self.space.namespace, take(&mut self.held));
    }
}
