//! Publishes a draft so that it adds to the server's version, and never takes from it.
//!
//! The server knows no graph, so it cannot merge. A publish names the version that it has merged.
//! If the server has another by then, the client merges that too, and tries again.

use std::time::{Duration, Instant};

use preheat_proto::{Digest, PayloadRef};

use super::{
    draft::SharedDraft,
    version::{ProgramVersion, fetch_if_trusted},
};
use crate::{
    format::Malformed,
    program::Payloads,
    remote::{ProgramBlobs, Remote, RemoteError, Replaced},
};

/// In each round one of the machines that publish at once gets through.
const ROUNDS: usize = 16;

impl SharedDraft {
    /// Publishes it, and gives the version that the server then has. `base` is the one that the
    /// server was last seen to have. Nothing is sent if there is no bytecode to send.
    ///
    /// The inner error is this machine's fault, and the outer one the server's.
    pub fn publish(
        &mut self,
        remote: &Remote,
        mut base: Option<ProgramBlobs>,
        deadline: Duration,
    ) -> Result<Result<ProgramVersion, Malformed>, RemoteError> {
        let began = Instant::now();
        if let Some(base) = &base {
            self.merge_fetching(remote, base, deadline)?;
        }
        let mut seen = base.as_ref().map(|base| base.manifest.digest());
        for round in (0..ROUNDS).take_while(|&round| round == 0 || began.elapsed() < deadline) {
            let Ok(ours) = self.version() else { return Ok(self.version()) };
            // When many machines save the same at once, those that lose a race have nothing to add.
            let is_enough = |winner: &mut ProgramBlobs| {
                winner.graph.digest() == ours.blobs.graph.digest() && ours.is_covered_by(winner)
            };
            if let Some(blobs) = base.take_if(|winner| round > 1 && is_enough(winner)) {
                let tagged = self.tagged(blobs.manifest.digest());
                return Ok(Ok(ProgramVersion { tagged, blobs, ..ours }));
            }
            if ours.modules() == 0 {
                return Ok(Ok(ours));
            }
            match ours.replace(seen, base.as_ref(), remote, deadline)? {
                Replaced::Done => return Ok(Ok(ours)),
                Replaced::Conflict(current) => {
                    seen = Some(current);
                    base = self.merge_manifest(remote, current, deadline)?;
                }
            }
        }
        Err(RemoteError::Busy("other machines keep publishing this program".into()))
    }

    /// Merges the server's version with this manifest. `None` if that is lost or not trusted.
    pub fn merge_manifest(
        &mut self,
        remote: &Remote,
        manifest: Digest,
        deadline: Duration,
    ) -> Result<Option<ProgramBlobs>, RemoteError> {
        let found = fetch_if_trusted(remote, &self.tagged(manifest), &|_| true, deadline)?;
        let Some((blobs, _)) = found else { return Ok(None) };
        self.merge_fetching(remote, &blobs, deadline)?;
        Ok(Some(blobs))
    }

    /// Only the graph tells which payloads fit, so those that the store lacks take a fetch more.
    fn merge_fetching(
        &mut self,
        remote: &Remote,
        other: &ProgramBlobs,
        deadline: Duration,
    ) -> Result<(), RemoteError> {
        let wanted = self.merge(other, &Payloads::default());
        let (version, has) =
            (self.tagged(other.manifest.digest()), |it: &PayloadRef| !wanted.contains(&it.source));
        if !wanted.is_empty()
            && let Some((_, received)) = fetch_if_trusted(remote, &version, &has, deadline)?
        {
            self.merge(other, &received);
        }
        Ok(())
    }
}
