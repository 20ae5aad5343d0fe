//! Blobs as objects, moved in memory that does not follow their size.

use std::{io::Read, sync::atomic::Ordering::Relaxed};

use bytes::Bytes;
use futures_util::{TryStreamExt, stream::BoxStream};
use object_store::{MultipartUpload, ObjectStoreExt};
use preheat_proto::grpc::limits;

use super::{Bucket, BucketResult, unless_absent};
use crate::{
    error::CallResult,
    store::{Blob, name::Address},
};

/// A larger blob is uploaded in parts of this size, which is the least that S3 takes.
const PART: u64 = 5 << 20;
pub(super) const UPLOAD_MEMORY_KIB: usize = 64 << 10;

pub(in crate::store) struct Download<'a> {
    pub size: u64,
    bucket: &'a Bucket,
    body: BoxStream<'static, object_store::Result<Bytes>>,
}

impl Download<'_> {
    pub async fn next(&mut self) -> BucketResult<Option<Bytes>> {
        self.bucket.urgent_request(self.body.try_next()).await
    }
}

impl Bucket {
    pub async fn download(&self, address: &Address) -> BucketResult<Option<Download<'_>>> {
        let path = self.path(address);
        let found = self.urgent_request(unless_absent(self.s3.get(&path))).await?;
        let Some(found) = found else { return Ok(None) };
        if limits::BLOB.check(found.meta.size).is_err() {
            return self.remove_damaged(address).await.map(|()| None);
        }
        Ok(Some(Download { size: found.meta.size, bucket: self, body: found.into_stream() }))
    }

    /// Until it is gone, every replica would take the blob for present, and no writer would heal it.
    pub async fn remove_damaged(&self, address: &Address) -> BucketResult<()> {
        tracing::warn!("{address} is damaged in the bucket, and is dropped");
        self.counts.damaged.fetch_add(1, Relaxed);
        self.delete(vec![address.clone()]).await
    }

    pub async fn upload(&self, address: &Address, mut blob: Blob) -> CallResult<()> {
        let (path, size) = (self.path(address), blob.header.size);
        let _memory = self.upload_memory.acquire_many((size.min(PART) >> 10) as u32).await;
        if size <= PART {
            self.request(self.s3.put(&path, blob.read()?.into_inner().into())).await?;
            return Ok(());
        }
        let mut upload = self.request(self.s3.put_multipart(&path)).await?;
        let sent = self.upload_parts(&mut *upload, &mut blob).await;
        if sent.is_err() {
            let _ = self.request(upload.abort()).await;
        }
        sent
    }

    async fn upload_parts(
        &self,
        upload: &mut dyn MultipartUpload,
        blob: &mut Blob,
    ) -> CallResult<()> {
        for start in (0..blob.header.size).step_by(PART as usize) {
            let mut part = vec![0; PART.min(blob.header.size - start) as usize];
            blob.body.read_exact(&mut part)?;
            self.request(upload.put_part(part.into())).await?;
        }
        self.request(upload.complete()).await?;
        Ok(())
    }
}
