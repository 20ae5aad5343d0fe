//! Blobs as files.
//!
//! A blob is hashed whenever it is read or counted as present. That is also why none is synced:
//! what was written survives the process, and a file that a power cut tears is only a miss.
//! A damaged file is left for the next writer to replace, as deleting it could race with that.

use std::io::{self, Read, Seek, Write};

use preheat_proto::{Digest, Verified, grpc::BlobHeader};
use tempfile::NamedTempFile;

use super::files::Files;
use crate::error::CallResult;

/// Up to this size a blob is read once, into memory. A larger one is hashed and then streamed.
const SMALL_BLOB: u64 = 256 << 10;

#[derive(Clone)]
pub(crate) struct BlobFiles(Files);

/// A stored blob that matched its digest a moment ago.
pub(crate) struct Blob {
    pub header: BlobHeader,
    pub body: Box<dyn Read + Send>,
}

/// A blob that is being written.
pub(crate) struct Draft {
    file: NamedTempFile,
    hasher: blake3::Hasher,
}

impl BlobFiles {
    pub(super) fn new(files: Files) -> Self {
        Self(files)
    }

    /// `None` if the blob is absent, unreadable or damaged.
    pub fn open(&self, digest: Digest) -> Option<Blob> {
        self.open_and_check(digest)
            .inspect_err(|error| {
                if error.kind() != io::ErrorKind::NotFound {
                    tracing::warn!("a blob counts as missing: {error}");
                }
            })
            .ok()
    }

    pub fn contains(&self, digest: Digest) -> bool {
        self.open(digest).is_some()
    }

    pub fn draft(&self) -> io::Result<Draft> {
        Ok(Draft { file: self.0.draft()?, hasher: blake3::Hasher::new() })
    }

    /// Stores a draft, if it hashes to `expected`.
    pub fn commit(&self, draft: Draft, expected: Digest) -> CallResult<()> {
        let found = draft.hasher.finalize().into();
        if found != expected {
            return Err(preheat_proto::DigestMismatch { expected, found }.into());
        }
        Ok(self.0.commit(draft.file, expected)?)
    }

    fn open_and_check(&self, digest: Digest) -> io::Result<Blob> {
        let path = self.0.path(digest);
        let mut file = fs_err::File::open(&path)?;
        let size = file.metadata()?.len();
        let (found, body): (Digest, Box<dyn Read + Send>) = if size <= SMALL_BLOB {
            let mut content = vec![0; size as usize];
            file.read_exact(&mut content)?;
            (Digest::of(&content), Box::new(io::Cursor::new(content)))
        } else {
            let hash = blake3::Hasher::new().update_reader(&mut file)?.finalize();
            file.rewind()?;
            (hash.into(), Box::new(file))
        };
        if found != digest {
            return Err(io::Error::other(format!("{} is damaged", path.display())));
        }
        Ok(Blob { header: BlobHeader { digest, size, delta_base: None }, body })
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

impl Draft {
    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.hasher.update(bytes);
        self.file.write_all(bytes)
    }
}
