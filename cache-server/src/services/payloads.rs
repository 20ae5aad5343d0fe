//! `preheat.v1.Payloads`.

use std::{collections::HashSet, sync::Arc};

use preheat_proto::{
    EngineId, PayloadRef, SourceKey,
    grpc::{
        Bitmap, digest,
        limits::ListLength,
        v1::{
            LookupPayloadsRequest, LookupPayloadsResponse, PayloadHit, PayloadHits,
            PublishPayloadsRequest, PublishPayloadsResponse, lookup_payloads_response::Part,
            payloads_server::Payloads,
        },
    },
};
use tonic::{Request, Response, Streaming};

use super::{
    admission::{Readable, admitted, admitted_to_read},
    call::{Answer, Replies, ReplyStream, on_disk, streamed},
};
use crate::{error::CallResult, store::Space};

pub(super) struct Service;

#[tonic::async_trait]
impl Payloads for Service {
    type LookupStream = ReplyStream<LookupPayloadsResponse>;

    async fn publish(
        &self,
        request: Request<Streaming<PublishPayloadsRequest>>,
    ) -> Answer<PublishPayloadsResponse> {
        let (space, requests) = admitted(request)?;
        Ok(Response::new(publish(space, requests).await?))
    }

    async fn lookup(
        &self,
        request: Request<Streaming<LookupPayloadsRequest>>,
    ) -> Answer<Self::LookupStream> {
        let (spaces, requests) = admitted_to_read(request)?;
        streamed(|replies| lookup(spaces, requests, replies))
    }
}

async fn publish(
    space: Arc<Space>,
    mut requests: Streaming<PublishPayloadsRequest>,
) -> CallResult<PublishPayloadsResponse> {
    let mut length = ListLength::default();
    let mut missing = Bitmap::default();
    while let Some(request) = requests.message().await? {
        let first = length.add(request.entries.len())?;
        let engine = EngineId(digest("the engine id", &request.engine)?);
        missing = on_disk(&space, move |space| {
            let mut complete = Vec::new();
            for (position, entry) in (first..).zip(request.entries) {
                let entry = PayloadRef::try_from(entry)?;
                if space.blobs.contains(entry.payload) {
                    complete.push(entry);
                } else {
                    missing.insert(position);
                }
            }
            space.payloads.insert(engine, &complete)?;
            Ok(missing)
        })
        .await?;
    }
    Ok(PublishPayloadsResponse { missing: missing.0 })
}

async fn lookup(
    spaces: Readable,
    mut requests: Streaming<LookupPayloadsRequest>,
    replies: Replies<LookupPayloadsResponse>,
) -> CallResult<()> {
    let mut length = ListLength::default();
    let mut sent = HashSet::new();
    while let Some(request) = requests.message().await? {
        let first = length.add(request.sources.len())? as u32;
        let engine = EngineId(digest("the engine id", &request.engine)?);
        let readable = spaces.clone();
        let found = on_disk(&spaces.own, move |_| {
            let mut found = Vec::new();
            for (position, source) in (first..).zip(request.sources) {
                let source = SourceKey::try_from(source)?;
                let payload = readable.first(|space| Ok(space.payloads.get(engine, source)?))?;
                found.extend(payload.map(|payload| (position, payload)));
            }
            Ok(found)
        })
        .await?;

        let hit = |&(position, payload)| PayloadHit { position, payload: Vec::from(payload) };
        let hits = PayloadHits { hits: found.iter().map(hit).collect() };
        replies.send(reply(Part::Hits(hits))).await?;

        let payloads = found.into_iter().map(|(_, payload)| payload);
        let unsent = payloads.filter(|&payload| sent.insert(payload)).collect();
        replies.send_blobs(&spaces, unsent, |batch| reply(Part::Blobs(batch))).await?;
    }
    Ok(())
}

fn reply(part: Part) -> LookupPayloadsResponse {
    LookupPayloadsResponse { part: Some(part) }
}
