//! What the handlers share: disk work off the async threads, and streamed answers.

use std::sync::Arc;

use preheat_proto::{
    Digest,
    grpc::{Packer, v1::BlobBatch},
};
use tokio::sync::mpsc;
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Response, Status};

use super::admission::Readable;
use crate::{
    error::{CallError, CallResult},
    store::Space,
};

/// Messages made ahead of the client. A slow reader holds this many, and no thread.
const READ_AHEAD: usize = 2;

pub(super) type Answer<T> = Result<Response<T>, Status>;
pub(super) type ReplyStream<T> = ReceiverStream<Result<T, Status>>;

/// Runs work on a space's files.
pub(super) async fn on_disk<T: Send + 'static>(
    space: &Arc<Space>,
    work: impl FnOnce(&Space) -> CallResult<T> + Send + 'static,
) -> CallResult<T> {
    let space = space.clone();
    tokio::task::spawn_blocking(move || work(&space)).await?
}

/// Answers with the messages that `handler` sends, and then with its error, if any.
pub(super) fn streamed<T, F>(handler: impl FnOnce(Replies<T>) -> F) -> Answer<ReplyStream<T>>
where
    T: Send + 'static,
    F: Future<Output = CallResult<()>> + Send + 'static,
{
    let (sender, receiver) = mpsc::channel(READ_AHEAD);
    let handling = handler(Replies(sender.clone()));
    tokio::spawn(async move {
        if let Err(error) = handling.await {
            // This fails only if the client has gone, and then nobody is left to tell.
            let _ = sender.send(Err(error.into())).await;
        }
    });
    Ok(Response::new(ReceiverStream::new(receiver)))
}

/// The sending end of a streamed answer.
pub(super) struct Replies<T>(mpsc::Sender<Result<T, Status>>);

impl<T> Replies<T> {
    pub async fn send(&self, message: T) -> CallResult<()> {
        self.0.send(Ok(message)).await.map_err(|_| CallError::ClientGone)
    }

    /// Sends those of `digests` that one of the spaces has.
    pub async fn send_blobs(
        &self,
        spaces: &Readable,
        digests: Vec<Digest>,
        message: fn(BlobBatch) -> T,
    ) -> CallResult<()> {
        let (space, spaces) = (&spaces.own, spaces.clone());
        let open = move |digest| spaces.iter().find_map(|space| space.blobs.open(digest));
        let blobs = digests.into_iter().filter_map(open);
        let mut packer = Packer::new(blobs.map(|blob| (blob.header, blob.body)))?;
        loop {
            let batch;
            (batch, packer) = on_disk(space, move |_| Ok((packer.next_batch()?, packer))).await?;
            let Some(batch) = batch else { return Ok(()) };
            self.send(message(batch)).await?;
        }
    }
}
