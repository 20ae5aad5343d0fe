//! Stores the blobs of one upload as they arrive, whole or as deltas.

use preheat_proto::{
    Digest,
    grpc::{Bitmap, BlobHeader, BlobSink, delta, limits},
};

use super::blobs::{BlobFiles, Draft};
use crate::error::{CallError, CallResult};

pub(crate) struct Upload {
    blobs: BlobFiles,
    received: usize,
    /// The positions of the deltas that were dropped for want of their base.
    pub missing_base: Bitmap,
}

pub(crate) enum Incoming {
    Whole { digest: Digest, draft: Box<Draft> },
    Delta { digest: Digest, base: Digest, frame: Vec<u8> },
}

impl Upload {
    pub fn new(blobs: BlobFiles) -> Self {
        Self { blobs, received: 0, missing_base: Bitmap::default() }
    }

    fn apply_delta(&mut self, digest: Digest, base: Digest, frame: &[u8]) -> CallResult<()> {
        let Some(base) = self.blobs.open(base) else {
            self.missing_base.insert(self.received);
            return Ok(());
        };
        limits::DELTA.check(base.header.size)?;
        let mut draft = self.blobs.draft()?;
        draft.write(&delta::decode(frame, &base.read()?)?)?;
        self.blobs.commit(draft, digest)
    }
}

impl BlobSink for Upload {
    type Open = Incoming;
    type Error = CallError;

    fn begin(&mut self, BlobHeader { digest, delta_base, .. }: BlobHeader) -> CallResult<Incoming> {
        Ok(match delta_base {
            None => Incoming::Whole { digest, draft: Box::new(self.blobs.draft()?) },
            Some(base) => Incoming::Delta { digest, base, frame: Vec::new() },
        })
    }

    fn write(&mut self, blob: &mut Incoming, bytes: &[u8]) -> CallResult<()> {
        match blob {
            Incoming::Whole { draft, .. } => draft.write(bytes)?,
            Incoming::Delta { frame, .. } => frame.extend_from_slice(bytes),
        }
        Ok(())
    }

    fn end(&mut self, blob: Incoming) -> CallResult<()> {
        match blob {
            Incoming::Whole { digest, draft } => self.blobs.commit(*draft, digest)?,
            Incoming::Delta { digest, base, frame } => self.apply_delta(digest, base, &frame)?,
        }
        self.received += 1;
        Ok(())
    }
}
