//! Opens the blobs of an answer, one at a time, fetching from the bucket a stretch ahead.

use std::{collections::HashSet, io::Read};

use preheat_proto::{Digest, grpc::BlobHeader};

use super::admission::Readable;
use crate::store::Blob;

/// Blobs that are asked of the bucket together.
const AHEAD: usize = 256;

impl Readable {
    /// An item for each digest, which is `None` if no space has the blob.
    pub fn open_blobs(
        self,
        digests: Vec<Digest>,
    ) -> impl Iterator<Item = Option<(BlobHeader, Box<dyn Read + Send>)>> {
        let mut missing = HashSet::new();
        (0..digests.len()).map(move |position| {
            let digest = digests[position];
            if position % AHEAD == 0 && self.own.has_bucket() {
                missing = self.download(digests[position..].iter().copied().take(AHEAD).collect());
            }
            let blob = self.open_blob(digest).or_else(|| {
                // The disk's copy was damaged or has just been evicted.
                let is_back = !missing.contains(&digest) && self.download(vec![digest]).is_empty();
                is_back.then(|| self.open_blob(digest))?
            })?;
            Some((blob.header, blob.body))
        })
    }

    fn open_blob(&self, digest: Digest) -> Option<Blob> {
        self.iter().find_map(|space| space.open_blob(digest).inspect(|_| space.note_use([digest])))
    }

    /// Gives those that are still not on the disk.
    fn download(&self, mut digests: Vec<Digest>) -> HashSet<Digest> {
        digests.retain(|&digest| !self.iter().any(|space| space.is_on_disk(digest)));
        for space in self.iter() {
            space.download(&digests).unwrap_or_else(|error| error.log_as_miss());
            digests.retain(|&digest| !space.is_on_disk(digest));
        }
        digests.into_iter().collect()
    }
}
