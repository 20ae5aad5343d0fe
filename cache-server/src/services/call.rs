//! What the handlers share: disk work off the async threads, and streamed answers.
//!
//! tonic copies each message into a buffer of its call's own, which no budget covers and no two
//! calls share. So handlers send encoded messages, and [`with_replies`] makes those the body.

use std::{
    convert::Infallible,
    marker::PhantomData,
    sync::{Arc, Mutex},
};

use axum::body::Body;
use bytes::Bytes;
use http_body_util::StreamBody;
use hyper::body::Frame;
use preheat_proto::{
    Digest,
    grpc::{Packer, v1::BlobBatch},
};
use prost::Message;
use tokio::sync::mpsc;
use tokio_stream::{StreamExt, wrappers::ReceiverStream};
use tonic::{Response, Status};
use zerocopy::IntoBytes;

use super::admission::Readable;
use crate::{
    error::{CallError, CallResult, trailers},
    load::{Turn, framed},
    store::Space,
};

/// Messages made ahead of the client. A slow reader holds this many, and no thread.
const READ_AHEAD: usize = 2;

pub(super) type Answer<T> = Result<Response<T>, Status>;
/// What tonic is given in place of the messages.
pub(super) type ReplyStream<T> = tokio_stream::Empty<Result<T, Status>>;

/// Runs work on a space's files.
pub(super) async fn on_disk<T: Send + 'static>(
    space: &Space,
    work: impl FnOnce(&Space) -> CallResult<T> + Send + 'static,
) -> CallResult<T> {
    let space = space.clone();
    tokio::task::spawn_blocking(move || work(&space)).await?
}

/// The real body of a streamed answer. An extension has to be `Clone`.
#[derive(Clone)]
struct Sent(Arc<Mutex<mpsc::Receiver<Frame<Bytes>>>>);

/// Answers with the messages that `handler` sends, and then with its error, if any. The handler is
/// dropped if the call ends first.
pub(super) fn streamed<T, F>(handler: impl FnOnce(Replies<T>) -> F) -> Answer<ReplyStream<T>>
where
    F: Future<Output = CallResult<()>> + Send + 'static,
{
    let (sender, receiver) = mpsc::channel(READ_AHEAD);
    let handling = handler(Replies(sender.clone(), PhantomData));
    tokio::spawn(async move {
        tokio::select! {
            // The send fails only if the client has gone, and then nobody is left to tell.
            result = handling => drop(sender.send(trailers(result)).await),
            () = sender.closed() => {}
        }
    });
    let mut response = Response::new(tokio_stream::empty());
    response.extensions_mut().insert(Sent(Arc::new(receiver.into())));
    Ok(response)
}

/// Gives an answer that [`streamed`] made its messages.
pub(super) fn with_replies(mut response: http::Response<Body>) -> http::Response<Body> {
    let sent = response.extensions_mut().remove::<Sent>();
    if let Some(frames) = sent.and_then(|sent| Arc::into_inner(sent.0)?.into_inner().ok()) {
        let frames = ReceiverStream::new(frames).map(Ok::<_, Infallible>);
        *response.body_mut() = Body::new(StreamBody::new(frames));
    }
    response
}

/// The sending end of a streamed answer.
pub(super) struct Replies<T>(mpsc::Sender<Frame<Bytes>>, PhantomData<fn(T)>);

impl<T: Message + 'static> Replies<T> {
    pub async fn send(&self, message: T) -> CallResult<()> {
        self.send_encoded(framed(&message).into()).await
    }

    async fn send_encoded(&self, message: Bytes) -> CallResult<()> {
        self.0.send(Frame::data(message)).await.map_err(|_| CallError::ClientGone)
    }

    /// Sends those of `digests` that one of the spaces has.
    pub async fn send_blobs(
        &self,
        spaces: &Readable,
        digests: Vec<Digest>,
        message: fn(BlobBatch) -> T,
    ) -> CallResult<()> {
        if digests.is_empty() {
            return Ok(());
        }
        let id = Digest::of_parts("preheat list of blobs", &[digests.as_bytes()]);
        self.send_list(spaces, id, || digests.clone(), message).await
    }

    /// Like [`Self::send_blobs`], for a list that `id` stands for. A call that is sent a shared copy
    /// never makes the list.
    pub async fn send_list(
        &self,
        spaces: &Readable,
        id: Digest,
        list: impl Fn() -> Vec<Digest>,
        message: fn(BlobBatch) -> T,
    ) -> CallResult<()> {
        let opened = |first| spaces.clone().open_blobs(list().split_off(first));
        let key = spaces.answer_key(std::any::type_name::<T>(), id);
        let encode = move |batch| framed(&message(batch));
        let (rest, _alone) = match spaces.outflow.shared.join(key, || opened(0), encode) {
            Turn::Alone(alone) => (0, Some(alone)),
            Turn::Shared(mut reader) => {
                spaces.record.metrics().shared_answers.add(1, &[]);
                while let Some(message) = reader.next().await? {
                    self.send_encoded(message).await?;
                }
                let Some(rest) = reader.rest() else { return Ok(()) };
                (rest, None)
            }
        };

        let mut packer = (Packer::new(opened(rest).flatten()), encode);
        while let Some((message, rest)) = spaces
            .outflow
            .pack(packer, |(packer, encode)| Ok(packer.next_batch()?.map(*encode)))
            .await?
        {
            self.send_encoded(message).await?;
            packer = rest;
        }
        Ok(())
    }
}
