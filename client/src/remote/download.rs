//! Gathers the blobs of an answer, and checks each against its digest.

use std::collections::HashMap;

use preheat_proto::{
    Digest, SourceKey, Verified,
    grpc::{BlobHeader, BlobSink, WireError, limits::Limit},
};

/// An answer is held in memory, and a small one can decompress to a great deal.
const ANSWER: Limit = Limit { of: "bytes of blobs in one answer", max: 1 << 30 };

#[derive(Default)]
pub(super) struct Download {
    blobs: HashMap<Digest, Slot>,
    bytes: u64,
}

#[derive(Default)]
struct Slot {
    blob: Option<Verified>,
    /// How many takers still want the blob. The last one is spared a copy.
    takers: u64,
}

impl Download {
    /// Allows a blob to arrive, for one more call of [`Self::take`].
    pub fn expect(&mut self, digest: Digest) {
        self.blobs.entry(digest).or_default().takers += 1;
    }

    /// `None` if the blob has not arrived.
    pub fn take(&mut self, digest: Digest) -> Option<Verified> {
        let slot = self.blobs.get_mut(&digest).filter(|slot| slot.blob.is_some())?;
        slot.takers -= 1;
        if slot.takers > 0 { slot.blob.clone() } else { self.blobs.remove(&digest)?.blob }
    }

    /// Pairs sources with their payloads, leaving out those whose payload has not arrived.
    pub fn take_payloads(
        &mut self,
        wanted: impl IntoIterator<Item = (SourceKey, Digest)>,
    ) -> Result<Vec<(SourceKey, Verified)>, WireError> {
        // Copies count too: many sources may name one large blob.
        let size = |slot: &Slot| slot.blob.as_ref().map_or(0, |blob| blob.len() as u64);
        ANSWER.check(self.blobs.values().map(|slot| size(slot) * slot.takers).sum())?;
        let arrived = |(source, payload)| Some((source, self.take(payload)?));
        Ok(wanted.into_iter().filter_map(arrived).collect())
    }
}

impl BlobSink for Download {
    type Open = (Digest, Vec<u8>);
    type Error = WireError;

    fn begin(&mut self, header: BlobHeader) -> Result<Self::Open, WireError> {
        if header.delta_base.is_some() || !self.blobs.contains_key(&header.digest) {
            return Err(WireError::Inconsistent("it holds a blob that was not asked for"));
        }
        self.bytes += header.size;
        ANSWER.check(self.bytes)?;
        Ok((header.digest, Vec::with_capacity(header.size as usize)))
    }

    fn write(&mut self, (_, content): &mut Self::Open, bytes: &[u8]) -> Result<(), WireError> {
        content.extend_from_slice(bytes);
        Ok(())
    }

    fn end(&mut self, (digest, content): Self::Open) -> Result<(), WireError> {
        self.blobs.entry(digest).or_default().blob = Some(Verified::check(content, digest)?);
        Ok(())
    }
}
