//! `preheat.v1.Payloads`.

use std::{collections::HashSet, sync::Arc};

use preheat_proto::{
    EngineId, PayloadRef, SourceKey,
    grpc::{
        Bitmap, digest,
        limits::{self, ListLength},
        v1::{
            LookupPayloadsRequest, LookupPayloadsResponse, PayloadEntry, PayloadHit, PayloadHits,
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
use crate::{error::CallResult, store::Space, telemetry::Lookup};

/// So many hits fit into a message, even with the longest proofs.
const HITS_PER_MESSAGE: usize = 1024;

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
    space: Space,
    mut requests: Streaming<PublishPayloadsRequest>,
) -> CallResult<PublishPayloadsResponse> {
    let mut length = ListLength::default();
    let mut missing = Bitmap::default();
    while let Some(request) = requests.message().await? {
        let first = length.add(request.entries.len())?;
        let engine = EngineId(digest("the engine id", &request.engine)?);
        let entries: Arc<[_]> =
            request.entries.into_iter().map(with_proof).collect::<CallResult<_>>()?;
        let lacking = space.between_sweeps(|| {
            let entries = entries.clone();
            on_disk(&space, move |space| space.publish_payloads(engine, &entries))
        });
        missing.extend(lacking.await?.into_iter().map(|position| first + position));
    }
    Ok(PublishPayloadsResponse { missing: missing.0 })
}

fn with_proof(mut entry: PayloadEntry) -> CallResult<(PayloadRef, Vec<u8>)> {
    let proof = std::mem::take(&mut entry.proof);
    limits::PROOF.check(proof.len() as u64)?;
    Ok((entry.try_into()?, proof))
}

async fn lookup(
    spaces: Readable,
    mut requests: Streaming<LookupPayloadsRequest>,
    replies: Replies<LookupPayloadsResponse>,
) -> CallResult<()> {
    let mut length = ListLength::default();
    let mut sent = HashSet::new();
    while let Some(request) = requests.message().await? {
        let asked = request.sources.len();
        let first = length.add(asked)? as u32;
        let engine = EngineId(digest("the engine id", &request.engine)?);
        let readable = spaces.clone();
        let found = on_disk(&spaces.own, move |_| {
            let mut found = Vec::new();
            for (position, source) in (first..).zip(request.sources) {
                let source = SourceKey::try_from(source)?;
                let entry = readable.iter().find_map(|space| space.look_up(engine, source));
                found.extend(entry.map(|(payload, proof)| {
                    (position, payload, if request.with_proofs { proof } else { Vec::new() })
                }));
            }
            Ok(found)
        })
        .await?;
        spaces.record.looked_up(Lookup::Payload, asked, found.len());

        let payloads = found.iter().map(|&(_, payload, _)| payload);
        let unsent = payloads.filter(|&payload| sent.insert(payload)).collect();

        let hit = |(position, payload, proof)| PayloadHit {
            position,
            payload: Vec::from(payload),
            proof,
        };
        let mut hits = found.into_iter().map(hit);
        loop {
            let message = PayloadHits { hits: hits.by_ref().take(HITS_PER_MESSAGE).collect() };
            replies.send(reply(Part::Hits(message))).await?;
            if hits.len() == 0 {
                break;
            }
        }
        replies.send_blobs(&spaces, unsent, |batch| reply(Part::Blobs(batch))).await?;
    }
    Ok(())
}

fn reply(part: Part) -> LookupPayloadsResponse {
    LookupPayloadsResponse { part: Some(part) }
}
