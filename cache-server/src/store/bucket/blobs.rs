//! Moves blobs between the disk and the bucket, in bounded memory whatever their size.

use std::{
    io::Read,
    sync::{Arc, atomic::Ordering::Relaxed},
};

use futures_util::TryStreamExt;
use object_store::ObjectStoreExt;

use super::{Bucket, unless_absent};
use crate::store::{Address, Blob, Disk, StoreResult};

/// A larger blob is uploaded in parts of this size, which is the least that S3 takes.
const PART: u64 = 5 << 20;
pub(super) const UPLOAD_MEMORY_KIB: usize = 64 << 10;

impl Bucket {
    /// Copies a blob to the disk, unless the bucket lacks it.
    pub async fn download(&self, address: Address, disk: &Arc<Disk>) -> StoreResult<()> {
        let found = self.urgent_request(unless_absent(self.s3.get(&self.path(&address)))).await?;
        let Some(found) = found else { return Ok(()) };
        if found.meta.size > self.largest_blob {
            tracing::warn!(
                "{address} in the bucket is larger than any blob may be, and is dropped"
            );
            return self.delete([&address]).await;
        }
        let mut draft = disk.draft(&address.namespace, found.meta.size)?;
        let mut body = found.into_stream();
        while let Some(bytes) = self.urgent_request(body.try_next()).await? {
            draft.write(&bytes)?;
        }
        if draft.digest() != address.name.digest {
            return self.remove_damaged(&address).await;
        }
        Ok(disk.commit(draft, address.name, false)?)
    }

    /// While a damaged blob exists, replicas count it as present and no client uploads it again.
    async fn remove_damaged(&self, address: &Address) -> StoreResult<()> {
        tracing::warn!("{address} is damaged in the bucket, and is dropped");
        self.counts.damaged.fetch_add(1, Relaxed);
        self.delete([address]).await
    }

    pub async fn upload(&self, address: &Address, mut blob: Blob) -> StoreResult<()> {
        let (path, size) = (self.path(address), blob.header.size);
        let _memory = self.upload_memory.acquire_many((size.min(PART) >> 10) as u32).await;
        if size <= PART {
            self.request(self.s3.put(&path, blob.read()?.into_inner().into())).await?;
            return Ok(());
        }
        let mut upload = self.request(self.s3.put_multipart(&path)).await?;
        let send_parts = async {
            for start in (0..size).step_by(PART as usize) {
                let mut part = vec![0; PART.min(size - start) as usize];
                blob.body.read_exact(&mut part)?;
                self.request(upload.put_part(part.into())).await?;
            }
            self.request(upload.complete()).await.map(drop)
        };
        let sent = send_parts.await;
        if sent.is_err() {
            let _ = self.request(upload.abort()).await;
        }
        sent
    }
}
