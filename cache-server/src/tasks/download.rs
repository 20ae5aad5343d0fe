//! Finds an artifact, and sends it a piece at a time within the memory for answers.

use std::{
    io::{self, Read},
    sync::Arc,
};

use axum::{body::Body, response::Response};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::StatusCode;
use tokio::{sync::OwnedSemaphorePermit, task::spawn_blocking};

use super::{PIECE, Tasks, response};
use crate::{
    answers::{AnswerMemory, guarded},
    cache::{ArtifactKey, Space},
    call::Call,
    status::CallResult,
    store::{Artifact, Blob, StoreError, StoreResult},
    telemetry::Lookup,
};

/// Up to this size, a blob that has just been hashed is as good as sure to be in the page cache.
/// Copying a piece from there costs less than handing the work to another thread.
const CACHED: u64 = 16 << 20;

/// A blob, and how much of it has yet to be read.
struct Unread(Blob, u64);

impl Unread {
    /// Gives the next piece, which keeps its `room` until it is sent, and the rest.
    async fn read(mut self, room: OwnedSemaphorePermit) -> io::Result<(Bytes, Self)> {
        let is_cached = self.0.header.size <= CACHED;
        let read = move || Ok((guarded(self.next_piece()?, room), self));
        if is_cached { read() } else { spawn_blocking(read).await? }
    }

    fn next_piece(&mut self) -> io::Result<Vec<u8>> {
        let length = self.1.min(PIECE as u64);
        let mut piece = Vec::with_capacity(length as usize);
        if self.0.body.by_ref().take(length).read_to_end(&mut piece)? as u64 != length {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        self.1 -= length;
        Ok(piece)
    }
}

/// The result from the first namespace that has one. A namespace that fails has none.
fn first<T>(
    call: &Call,
    lookup: Lookup,
    find: impl Fn(&Space) -> StoreResult<Option<T>>,
) -> Option<T> {
    let found = call.spaces.iter().find_map(|it| find(it).map_err(StoreError::log_as_miss).ok()?);
    call.record.looked_up(lookup, 1, found.is_some().into());
    found
}

pub(super) async fn describe(
    call: &Arc<Call>,
    lookup: Lookup,
    key: ArtifactKey,
) -> CallResult<Option<Artifact>> {
    call.blocking(move |call| Ok(first(call, lookup, |space| space.artifact(key)))).await
}

pub(super) fn found(artifact: &Artifact, body: Body) -> Response {
    response(StatusCode::OK, "application/octet-stream", artifact.size, body)
}

impl Tasks {
    /// The whole artifact is checked first, so that a damaged one is a miss and not a broken answer.
    pub(super) async fn download(
        &self,
        call: &Arc<Call>,
        lookup: Lookup,
        key: ArtifactKey,
    ) -> CallResult<Option<(Artifact, Body)>> {
        let room = self.memory.reserve(PIECE).await;
        let open = move |call: &Call| Ok(first(call, lookup, |space| space.open_artifact(key)));
        let Some((artifact, blob)) = call.blocking(open).await? else { return Ok(None) };
        // A small blob is in memory by now, and so must not wait for room again.
        let (piece, unread) =
            Unread(blob, artifact.size).read(room).await.map_err(StoreError::from)?;

        let next = |(unread, memory): (Unread, Arc<AnswerMemory>)| async move {
            if unread.1 == 0 {
                return io::Result::Ok(None);
            }
            let read = unread.read(memory.reserve(PIECE).await).await;
            let (piece, unread) =
                read.inspect_err(|error| tracing::error!("an answer broke off: {error}"))?;
            Ok(Some((piece, (unread, memory))))
        };
        let rest = stream::try_unfold((unread, self.memory.clone()), next);
        Ok(Some((artifact, Body::from_stream(stream::iter([Ok(piece)]).chain(rest)))))
    }
}
