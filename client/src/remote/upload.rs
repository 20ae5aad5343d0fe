//! Sends blobs and long lists.

use std::{borrow::Cow, io::Cursor, mem::take};

use preheat_proto::{
    Verified,
    grpc::{Bitmap, BlobHeader, Packer, delta, limits, v1::UploadRequest},
};
use tokio::sync::mpsc;
use tokio_stream::{Stream, wrappers::ReceiverStream};

use super::{
    error::{RemoteError, Result},
    transport::Transport,
};

/// A blob as it travels: whole or as a delta.
pub(super) struct Outgoing<'a> {
    header: BlobHeader,
    body: Cow<'a, [u8]>,
}

impl<'a> Outgoing<'a> {
    pub fn whole(blob: &'a Verified) -> Self {
        Self { header: BlobHeader::of(blob), body: Cow::Borrowed(blob) }
    }

    pub fn owned(blob: Verified) -> Self {
        Self { header: BlobHeader::of(&blob), body: Cow::Owned(blob.into_inner()) }
    }

    /// A delta against `base`, if the protocol allows one and it is the shorter.
    pub fn against(blob: &'a Verified, base: Option<&Verified>) -> Result<Self> {
        let Some(base) = base.filter(|base| base.len().max(blob.len()) <= limits::DELTA.max) else {
            return Ok(Self::whole(blob));
        };
        let frame = delta::encode(blob, base)?;
        if frame.len() >= blob.len() {
            return Ok(Self::whole(blob));
        }
        let header = BlobHeader {
            digest: blob.digest(),
            size: frame.len() as u64,
            delta_base: Some(base.digest()),
        };
        Ok(Self { header, body: Cow::Owned(frame) })
    }
}

/// Uploads blobs. Gives the positions of the deltas whose base the server lacked.
pub(super) async fn upload<'a>(
    transport: &Transport,
    blobs: impl Iterator<Item = Result<Outgoing<'a>>>,
) -> Result<Bitmap> {
    let blobs: Vec<_> = blobs.collect::<Result<_>>()?;
    let sizes = blobs.iter().map(|blob| blob.header.size);
    limits::BLOB.check(sizes.clone().max().unwrap_or(0)).map_err(RemoteError::too_large)?;
    let mut total_bytes = sizes.sum();
    // tonic wants a stream that borrows nothing, so the batches reach it through a channel.
    let (sender, batches) = mpsc::channel(1);
    let call =
        async { Ok(transport.blobs().upload(ReceiverStream::new(batches)).await?.into_inner()) };
    let pack = async move {
        let bodies = blobs.into_iter().map(|Outgoing { header, body }| (header, Cursor::new(body)));
        let mut packer = Packer::new(bodies);
        while let Some(batch) = packer.next_batch()? {
            let request = UploadRequest { blobs: Some(batch), total_bytes: take(&mut total_bytes) };
            if sender.send(request).await.is_err() {
                break;
            }
        }
        Ok::<_, RemoteError>(())
    };
    let (response, ()) = tokio::try_join!(call, pack)?;
    Ok(Bitmap(response.missing_base))
}

/// Cuts a list into messages, each made when the connection is ready for it.
pub(super) fn in_messages<T: Copy + Into<W>, W, M>(
    list: Vec<T>,
    message: impl Fn(Vec<W>) -> M,
) -> Result<impl Stream<Item = M>> {
    limits::LIST_ITEMS.check(list.len() as u64).map_err(RemoteError::too_large)?;
    let step = limits::MESSAGE_ITEMS.max;
    Ok(tokio_stream::iter((0..list.len()).step_by(step).map(move |first| {
        message(list[first..].iter().take(step).map(|&item| item.into()).collect())
    })))
}
