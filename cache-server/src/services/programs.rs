//! `preheat.v1.Programs`.

use std::collections::{HashMap, HashSet};

use preheat_proto::{
    Affinity, Digest, Manifest, ProgramKey,
    grpc::{
        Bitmap, WireError, digest, limits, optional_digest, required,
        v1::{
            BlobBatch, ChosenManifest, FetchProgramRequest, FetchProgramResponse, ProgramParts,
            ProgramQuery, PublishProgramRequest, PublishProgramResponse,
            fetch_program_request::Step, fetch_program_response::Part, programs_server::Programs,
        },
    },
};
use tonic::{Request, Response, Streaming};

use super::{
    admission::{Readable, admitted, admitted_to_read},
    call::{Answer, Replies, ReplyStream, on_disk, streamed},
};
use crate::{error::CallResult, store::Space, telemetry::Lookup};

pub(super) struct Service;

#[tonic::async_trait]
impl Programs for Service {
    type FetchStream = ReplyStream<FetchProgramResponse>;

    async fn publish(
        &self,
        request: Request<PublishProgramRequest>,
    ) -> Answer<PublishProgramResponse> {
        let (space, request) = admitted(request)?;
        Ok(Response::new(on_disk(&space, |space| publish(space, request)).await?))
    }

    async fn fetch(
        &self,
        request: Request<Streaming<FetchProgramRequest>>,
    ) -> Answer<Self::FetchStream> {
        let (spaces, requests) = admitted_to_read(request)?;
        streamed(|replies| fetch(spaces, requests, replies))
    }
}

fn publish(space: &Space, request: PublishProgramRequest) -> CallResult<PublishProgramResponse> {
    let key: ProgramKey = required("the program key", request.key)?;
    let affinity: Affinity = required("the affinity", request.affinity)?;
    let manifest_digest = digest("the manifest's digest", &request.manifest)?;

    let Some(manifest) = read_manifest(space, manifest_digest)? else {
        return Ok(PublishProgramResponse { manifest_missing: true, ..Default::default() });
    };
    if (manifest.engine, manifest.resolver) != (key.engine, key.resolver) {
        let fault = "the manifest's engine id and resolver id are not the key's";
        return Err(WireError::Inconsistent(fault).into());
    }
    let missing = missing_parts(space, &manifest);
    if missing != ProgramParts::default() {
        return Ok(PublishProgramResponse { missing: Some(missing), ..Default::default() });
    }
    space.payloads.insert(key.engine, manifest.entries())?;
    space.programs.insert(key, affinity, manifest_digest)?;
    Ok(PublishProgramResponse { published: true, ..Default::default() })
}

fn missing_parts(space: &Space, manifest: &Manifest) -> ProgramParts {
    let mut checked = HashMap::new();
    let mut lacks = |blob| *checked.entry(blob).or_insert_with(|| !space.blobs.contains(blob));
    let mut payloads = Bitmap::default();
    payloads.extend((0..manifest.payloads.len()).filter(|&n| lacks(manifest.payloads[n].payload)));
    ProgramParts {
        graph: lacks(manifest.graph),
        strings: lacks(manifest.strings),
        payloads: payloads.0,
    }
}

async fn fetch(
    spaces: Readable,
    mut requests: Streaming<FetchProgramRequest>,
    replies: Replies<FetchProgramResponse>,
) -> CallResult<()> {
    let Some(Step::Query(query)) = requests.message().await?.and_then(|request| request.step)
    else {
        return Err(WireError::Missing("the query that starts a fetch").into());
    };
    let known = optional_digest("the known manifest's digest", &query.known_manifest)?;
    let readable = spaces.clone();
    let best = on_disk(&spaces.own, move |_| readable.first(|space| choose(space, query.clone())));
    let best = best.await?;
    spaces.record.looked_up(Lookup::Program, 1, best.is_some().into());
    let Some((chosen, manifest)) = best.filter(|&(best, _)| Some(best) != known) else {
        return Ok(());
    };
    let announcement = Part::Manifest(ChosenManifest { digest: chosen.into() });
    replies.send(FetchProgramResponse { part: Some(announcement) }).await?;
    replies.send_blobs(&spaces, vec![chosen], blobs_reply).await?;

    let Some(request) = requests.message().await? else { return Ok(()) };
    let Some(Step::Wanted(wanted)) = request.step else {
        return Err(WireError::Missing("the list of wanted blobs").into());
    };
    replies.send_blobs(&spaces, wanted_blobs(&manifest, wanted)?, blobs_reply).await
}

/// The best manifest that can still be linked.
fn choose(space: &Space, query: ProgramQuery) -> CallResult<Option<(Digest, Manifest)>> {
    let key = required("the program key", query.key)?;
    let affinity = required("the affinity", query.affinity)?;

    for candidate in space.programs.ranked(&key, &affinity)? {
        if let Some(manifest) = read_manifest(space, candidate)?
            && space.blobs.contains(manifest.graph)
            && space.blobs.contains(manifest.strings)
        {
            return Ok(Some((candidate, manifest)));
        }
    }
    Ok(None)
}

fn wanted_blobs(manifest: &Manifest, wanted: ProgramParts) -> CallResult<Vec<Digest>> {
    let tables = [(wanted.graph, manifest.graph), (wanted.strings, manifest.strings)];
    let tables = tables.into_iter().filter_map(|(wanted, blob)| wanted.then_some(blob));
    let payloads = Bitmap(wanted.payloads).select(&manifest.payloads)?;
    let mut seen = HashSet::new();
    let blobs = tables.chain(payloads.iter().map(|entry| entry.payload));
    Ok(blobs.filter(|&blob| seen.insert(blob)).collect())
}

fn read_manifest(space: &Space, digest: Digest) -> CallResult<Option<Manifest>> {
    let Some(blob) = space.blobs.open(digest) else { return Ok(None) };
    limits::MANIFEST.check(blob.header.size)?;
    Ok(Some(Manifest::decode(&blob.read()?)?))
}

fn blobs_reply(batch: BlobBatch) -> FetchProgramResponse {
    FetchProgramResponse { part: Some(Part::Blobs(batch)) }
}
