//! `preheat.v1.Payloads`.

use std::collections::HashSet;

use preheat_proto::{
    Digest, EngineId, PayloadRef, SourceKey,
    grpc::{
        Bitmap, digest,
        limits::{self, ListLength},
        v1::{self, lookup_payloads_response::Part},
    },
};
use tonic::{Request, Streaming};

use super::{Answer, Call, ReplyStream, Service};
use crate::{status::CallResult, store::StoreResult, telemetry::Lookup};

/// This many hits fit into a message, even with the longest proofs.
const HITS_PER_MESSAGE: usize = 1024;

#[tonic::async_trait]
impl v1::payloads_server::Payloads for Service {
    type LookupStream = ReplyStream<v1::LookupPayloadsResponse>;

    async fn publish(
        &self,
        request: Request<Streaming<v1::PublishPayloadsRequest>>,
    ) -> Answer<v1::PublishPayloadsResponse> {
        self.answer(request, async |call, mut requests| {
            let (mut length, mut missing) = (ListLength::default(), Bitmap::default());
            while let Some(request) = requests.message().await? {
                let first = length.add(request.entries.len())?;
                let engine = EngineId(digest("the engine id", &request.engine)?);
                let entries = request.entries.into_iter().map(with_proof);
                let entries: Vec<_> = entries.collect::<CallResult<_>>()?;
                let add = call.write_reference(move |space| space.add_entries(engine, &entries));
                missing.extend(add.await?.into_iter().map(|position| first + position));
            }
            Ok(v1::PublishPayloadsResponse { missing: missing.0 })
        })
        .await
    }

    async fn lookup(
        &self,
        request: Request<Streaming<v1::LookupPayloadsRequest>>,
    ) -> Answer<Self::LookupStream> {
        self.stream(request, async |call, mut requests, replies| {
            let (mut length, mut sent) = (ListLength::default(), HashSet::new());
            let reply = |part| v1::LookupPayloadsResponse { part: Some(part) };
            while let Some(request) = requests.message().await? {
                let asked = request.sources.len();
                let first = length.add(asked)? as u32;
                let (hits, mut payloads) =
                    call.blocking(move |call| look_up(call, request, first)).await?;
                call.record.looked_up(Lookup::Payload, asked, hits.len());

                // Every request gets a list of hits, even an empty one.
                for part in hits.chunks(HITS_PER_MESSAGE).chain(hits.is_empty().then_some(&[][..]))
                {
                    replies.send(reply(Part::Hits(v1::PayloadHits { hits: part.into() }))).await?;
                }
                payloads.retain(|&payload| sent.insert(payload));
                replies.send_blobs(&call, payloads, move |batch| reply(Part::Blobs(batch))).await?;
            }
            Ok(())
        })
    }
}

fn with_proof(mut entry: v1::PayloadEntry) -> CallResult<(PayloadRef, Vec<u8>)> {
    let proof = std::mem::take(&mut entry.proof);
    limits::PROOF.check(proof.len() as u64)?;
    Ok((entry.try_into()?, proof))
}

/// The hits of a request whose first source has the position `first`, and their payloads.
fn look_up(
    call: &Call,
    request: v1::LookupPayloadsRequest,
    first: u32,
) -> StoreResult<(Vec<v1::PayloadHit>, Vec<Digest>)> {
    let engine = EngineId(digest("the engine id", &request.engine)?);
    let mut found = Vec::new();
    for (position, source) in (first..).zip(request.sources) {
        let source = SourceKey::try_from(source)?;
        if let Some((payload, proof)) = call.first(|space| Ok(space.look_up(engine, source)))? {
            let proof = if request.with_proofs { proof } else { Vec::new() };
            found.push((v1::PayloadHit { position, payload: payload.into(), proof }, payload));
        }
    }
    Ok(found.into_iter().unzip())
}
