//! Publishes a bundle so that it adds to the server's version, and never takes from it.
//!
//! The server knows no graph, so it cannot merge. A publish names the version that it has taken in.
//! If the server has another by then, the client takes that in too, and tries again.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use preheat_proto::{Digest, PayloadRef, SourceKey};

use super::{Bundle, Parcel, Payloads};
use crate::{
    program_cache::Fault,
    remote::{FetchedProgram, ProgramBlobs, Remote, RemoteError, Replaced},
};

/// In each round one of the machines that publish at once gets through.
const ROUNDS: usize = 16;

impl Bundle {
    /// Publishes it, and gives the version that the server then has. `base` is the one that the
    /// server was last seen to have. Nothing is sent if there is no bytecode to send.
    pub fn publish(
        &mut self,
        remote: &Remote,
        mut base: Option<ProgramBlobs>,
        deadline: Duration,
    ) -> Result<Parcel, Fault> {
        let began = Instant::now();
        if let Some(base) = &base {
            self.take_in_from(remote, base, deadline)?;
        }
        let mut seen = base.as_ref().map(|base| base.manifest.digest());
        for round in (0..ROUNDS).take_while(|&round| round == 0 || began.elapsed() < deadline) {
            let parcel = self.parcel()?;
            // When many machines learn the same at once, those that lose a race have nothing to add.
            let is_enough = |winner: &mut ProgramBlobs| {
                winner.graph.digest() == parcel.blobs.graph.digest() && parcel.is_covered_by(winner)
            };
            if let Some(blobs) = base.take_if(|winner| round > 1 && is_enough(winner)) {
                return Ok(Parcel {
                    tagged: self.version(blobs.manifest.digest()),
                    blobs,
                    ..parcel
                });
            }
            if parcel.modules() == 0 {
                return Ok(parcel);
            }
            match parcel.replace(seen, base.as_ref(), remote, deadline)? {
                Replaced::Done => return Ok(parcel),
                Replaced::Conflict(current) => {
                    seen = Some(current);
                    base = self.take_in_version(remote, current, deadline)?;
                }
            }
        }
        Err(RemoteError::Busy("other machines keep publishing this program".into()).into())
    }

    /// Takes in the server's version with this manifest. `None` if that is lost or not trusted.
    pub fn take_in_version(
        &mut self,
        remote: &Remote,
        manifest: Digest,
        deadline: Duration,
    ) -> Result<Option<ProgramBlobs>, RemoteError> {
        let found = self.fetch(remote, manifest, &|_| false, deadline)?;
        let Some((blobs, _)) = found else { return Ok(None) };
        self.take_in_from(remote, &blobs, deadline)?;
        Ok(Some(blobs))
    }

    /// Only the graph tells which payloads fit, so those that the store lacks take a fetch more.
    fn take_in_from(
        &mut self,
        remote: &Remote,
        other: &ProgramBlobs,
        deadline: Duration,
    ) -> Result<(), RemoteError> {
        let wanted = self.take_in(other, &Payloads::default());
        let is_wanted = |source: &SourceKey| wanted.contains(source);
        if !wanted.is_empty()
            && let Some((_, arrived)) =
                self.fetch(remote, other.manifest.digest(), &is_wanted, deadline)?
        {
            self.take_in(other, &arrived);
        }
        Ok(())
    }

    fn fetch(
        &self,
        remote: &Remote,
        manifest: Digest,
        is_wanted: &(dyn Fn(&SourceKey) -> bool + Sync),
        deadline: Duration,
    ) -> Result<Option<(ProgramBlobs, Payloads)>, RemoteError> {
        let has = |entry: &PayloadRef| !is_wanted(&entry.source);
        let found = match remote.fetch_tagged(&self.version(manifest), &has, deadline) {
            Err(RemoteError::Untrusted(_)) => None,
            found => found?,
        };
        Ok(found.map(|FetchedProgram { manifest, graph, strings, payloads }| {
            let payloads = payloads.into_iter().map(|(key, payload)| (key, Arc::new(payload)));
            (ProgramBlobs { manifest, graph, strings }, payloads.collect())
        }))
    }
}

impl Parcel {
    /// Files it under its key, unless the server's version is another than `seen`.
    pub(crate) fn replace(
        &self,
        seen: Option<Digest>,
        base: Option<&ProgramBlobs>,
        remote: &Remote,
        deadline: Duration,
    ) -> Result<Replaced, RemoteError> {
        let load = |wanted: &PayloadRef| self.payloads.get(&wanted.source).map(|p| (**p).clone());
        let place = (&self.tagged.key, &self.tagged.affinity);
        remote.replace_program(place, seen, &self.blobs, base, &load, deadline)
    }
}
