//! Finds an artifact, and sends it a piece at a time within the memory for answers.

use std::{io, sync::Arc};

use axum::{body::Body, response::Response};
use futures_util::{StreamExt, stream};
use http::StatusCode;
use tokio::task::spawn_blocking;

use super::{PIECE, Tasks, response};
use crate::{
    answers::{AnswerMemory, guarded},
    cache::{ArtifactKey, Space},
    call::Call,
    status::CallResult,
    store::{Artifact, Blob, StoreError, StoreResult},
    telemetry::Lookup,
};

/// A blob, and how much of it has yet to be read.
struct Unread(Blob, u64);

impl Unread {
    fn next_piece(&mut self) -> io::Result<Vec<u8>> {
        let mut piece = vec![0; self.1.min(PIECE as u64) as usize];
        self.0.body.read_exact(&mut piece)?;
        self.1 -= piece.len() as u64;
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
        let open = move |call: &Call| {
            let Some((artifact, blob)) = first(call, lookup, |space| space.open_artifact(key))
            else {
                return Ok(None);
            };
            let mut unread = Unread(blob, artifact.size);
            Ok(Some((artifact, guarded(unread.next_piece()?, room), unread)))
        };
        let Some((artifact, piece, unread)) = call.blocking(open).await? else { return Ok(None) };

        let next = |(mut unread, memory): (Unread, Arc<AnswerMemory>)| async move {
            if unread.1 == 0 {
                return io::Result::Ok(None);
            }
            let room = memory.reserve(PIECE).await;
            let (piece, unread) = spawn_blocking(move || (unread.next_piece(), unread)).await?;
            let piece = piece.inspect_err(|error| tracing::error!("an answer broke off: {error}"));
            Ok(Some((guarded(piece?, room), (unread, memory))))
        };
        let rest = stream::try_unfold((unread, self.memory.clone()), next);
        Ok(Some((artifact, Body::from_stream(stream::iter([Ok(piece)]).chain(rest)))))
    }
}
