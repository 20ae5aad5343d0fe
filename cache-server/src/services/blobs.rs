//! `preheat.v1.Blobs`.

use preheat_proto::{
    Digest,
    grpc::{
        Bitmap, Unpacker, WireError, digest,
        limits::ListLength,
        v1::{
            DownloadRequest, DownloadResponse, FindMissingRequest, FindMissingResponse,
            UploadRequest, UploadResponse, blobs_server::Blobs,
        },
    },
};
use tonic::{Request, Response, Streaming};

use super::{
    admission::{Readable, admitted, admitted_to_read},
    call::{Answer, Replies, ReplyStream, on_disk, streamed},
};
use crate::{
    error::CallResult,
    store::{Space, Upload},
};

pub(super) struct Service;

#[tonic::async_trait]
impl Blobs for Service {
    type DownloadStream = ReplyStream<DownloadResponse>;

    async fn find_missing(
        &self,
        request: Request<Streaming<FindMissingRequest>>,
    ) -> Answer<FindMissingResponse> {
        let (space, requests) = admitted(request)?;
        Ok(Response::new(find_missing(space, requests).await?))
    }

    async fn upload(&self, request: Request<Streaming<UploadRequest>>) -> Answer<UploadResponse> {
        let (space, requests) = admitted(request)?;
        Ok(Response::new(upload(space, requests).await?))
    }

    async fn download(
        &self,
        request: Request<Streaming<DownloadRequest>>,
    ) -> Answer<Self::DownloadStream> {
        let (spaces, requests) = admitted_to_read(request)?;
        streamed(|replies| download(spaces, requests, replies))
    }
}

async fn find_missing(
    space: Space,
    mut requests: Streaming<FindMissingRequest>,
) -> CallResult<FindMissingResponse> {
    let mut length = ListLength::default();
    let mut missing = Bitmap::default();
    while let Some(request) = requests.message().await? {
        let first = length.add(request.digests.len())?;
        let digests = digests(&request.digests)?;
        missing = on_disk(&space, move |space| {
            let lacking = space.lacking(&digests)?;
            // A writer will not upload what it is told is there.
            space.note_use(digests.iter().copied());
            let absent = (first..).zip(digests).filter(|(_, blob)| lacking.contains(blob));
            missing.extend(absent.map(|(position, _)| position));
            Ok(missing)
        })
        .await?;
    }
    Ok(FindMissingResponse { missing: missing.0 })
}

async fn upload(
    space: Space,
    mut requests: Streaming<UploadRequest>,
) -> CallResult<UploadResponse> {
    let mut unpacker = Unpacker::new(Upload::new(space.clone()));
    while let Some(request) = requests.message().await? {
        let batch = request.blobs.ok_or(WireError::Missing("an upload's batch"))?;
        unpacker = on_disk(&space, move |_| {
            unpacker.sink().expect(request.total_bytes)?;
            unpacker.unpack(&batch)?;
            unpacker.sink().pass_on().map(|()| unpacker)
        })
        .await?;
    }
    Ok(UploadResponse { missing_base: unpacker.finish()?.finish().0 })
}

async fn download(
    spaces: Readable,
    mut requests: Streaming<DownloadRequest>,
    replies: Replies<DownloadResponse>,
) -> CallResult<()> {
    let mut length = ListLength::default();
    while let Some(request) = requests.message().await? {
        length.add(request.digests.len())?;
        let message = |batch| DownloadResponse { blobs: Some(batch) };
        replies.send_blobs(&spaces, digests(&request.digests)?, message).await?;
    }
    Ok(())
}

fn digests(list: &[Vec<u8>]) -> Result<Vec<Digest>, WireError> {
    list.iter().map(|bytes| digest("a blob's digest", bytes)).collect()
}
