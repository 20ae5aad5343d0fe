//! Reading blobs from the disk.
//!
//! A blob is hashed whenever it is opened. That is why blobs are not synced when they are written:
//! a file that a power cut has torn is found out here, and is only a miss.

use std::io::{self, Read, Seek};

use preheat_proto::{
    Digest, Manifest, Namespace, Verified,
    grpc::{BlobHeader, WireError, limits},
};

use super::Disk;
use crate::store::{Address, StoreResult};

/// Up to this size a blob is read once, into memory. A larger one is hashed and then streamed.
const SMALL_BLOB: u64 = 256 << 10;

/// A stored blob that matched its digest when it was opened.
pub(crate) struct Blob {
    pub header: BlobHeader,
    pub body: Box<dyn Read + Send>,
}

impl Disk {
    /// `None` if the blob is absent or damaged. A damaged one is removed.
    pub fn open_blob(&self, namespace: &Namespace, digest: Digest) -> StoreResult<Option<Blob>> {
        let address = Address::blob(namespace, digest);
        let Some(mut file) = self.open_file(&address)? else { return Ok(None) };
        let size = file.metadata()?.len();
        let header = BlobHeader { digest, size, delta_base: None };
        if size <= SMALL_BLOB {
            let mut content = vec![0; size as usize];
            file.read_exact(&mut content)?;
            if Digest::of(&content) == digest {
                return Ok(Some(Blob { header, body: Box::new(io::Cursor::new(content)) }));
            }
        } else if digest == blake3::Hasher::new().update_reader(&mut file)?.finalize().into() {
            file.rewind()?;
            return Ok(Some(Blob { header, body: Box::new(file) }));
        }
        self.remove_damaged(&address, &file);
        Ok(None)
    }

    /// Like [`Self::open_blob`], but a blob that cannot be read counts as absent.
    pub fn open_blob_or_miss(&self, namespace: &Namespace, digest: Digest) -> Option<Blob> {
        let opened = self.open_blob(namespace, digest);
        opened.inspect_err(|error| tracing::warn!("a blob counts as missing: {error}")).ok()?
    }
}

impl Blob {
    /// Reads it all into memory, so the caller has to check its size first.
    pub fn read(mut self) -> io::Result<Verified> {
        let mut content = vec![0; self.header.size as usize];
        self.body.read_exact(&mut content)?;
        Verified::check(content, self.header.digest).map_err(io::Error::other)
    }

    pub fn into_manifest(self) -> StoreResult<Manifest> {
        limits::MANIFEST.check(self.header.size)?;
        Ok(Manifest::decode(&self.read()?).map_err(WireError::from)?)
    }
}
