//! `preheat.v1.Programs`.

use std::collections::HashSet;

use preheat_proto::{
    Affinity, Digest, Manifest, ProgramKey,
    grpc::{
        Bitmap, WireError, digest, optional_digest, required,
        v1::{
            BlobBatch, ChosenManifest, FetchProgramRequest, FetchProgramResponse, ProgramQuery,
            PublishProgramRequest, PublishProgramResponse, fetch_program_request::Step,
            fetch_program_response::Part, programs_server::Programs,
        },
    },
};
use prost::Message;
use tonic::{Request, Response, Streaming};

use super::{
    admission::{Readable, admitted, admitted_to_read},
    call::{Answer, Replies, ReplyStream, on_disk, streamed},
};
use crate::{
    error::CallResult,
    store::{Choice, Condition, Space},
    telemetry::Lookup,
};

pub(super) struct Service;

#[tonic::async_trait]
impl Programs for Service {
    type FetchStream = ReplyStream<FetchProgramResponse>;

    async fn publish(
        &self,
        request: Request<PublishProgramRequest>,
    ) -> Answer<PublishProgramResponse> {
        let (space, request) = admitted(request)?;
        Ok(Response::new(publish(&space, request).await?))
    }

    async fn fetch(
        &self,
        request: Request<Streaming<FetchProgramRequest>>,
    ) -> Answer<Self::FetchStream> {
        let (spaces, requests) = admitted_to_read(request)?;
        streamed(|replies| fetch(spaces, requests, replies))
    }
}

async fn publish(
    space: &Space,
    request: PublishProgramRequest,
) -> CallResult<PublishProgramResponse> {
    let key: ProgramKey = required("the program key", request.key)?;
    let affinity: Affinity = required("the affinity", request.affinity)?;
    let manifest = digest("the manifest's digest", &request.manifest)?;
    let condition = Condition::of(request.replaceable)?;
    let published = space.between_sweeps(|| {
        let (key, condition) = (key.clone(), condition.clone());
        on_disk(space, move |space| space.publish_program(&key, affinity, manifest, &condition))
    });
    published.await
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
    let best = best_for(&spaces, ProgramQuery { known_manifest: Vec::new(), ..query }).await?;
    spaces.record.looked_up(Lookup::Program, 1, best.is_some().into());
    let Some(&(chosen, ref manifest)) = best.as_deref().filter(|(best, _)| Some(*best) != known)
    else {
        return Ok(());
    };
    let announcement = Part::Manifest(ChosenManifest { digest: chosen.into() });
    replies.send(FetchProgramResponse { part: Some(announcement) }).await?;
    replies.send_blobs(&spaces, vec![chosen], blobs_reply).await?;

    let Some(request) = requests.message().await? else { return Ok(()) };
    let Some(Step::Wanted(wanted)) = request.step else {
        return Err(WireError::Missing("the list of wanted blobs").into());
    };
    let (tables, payloads) = ([wanted.graph, wanted.strings], Bitmap(wanted.payloads));
    payloads.check(manifest.payloads.len())?;
    let id =
        Digest::of_parts("preheat wanted parts", &[&chosen.0, &tables.map(u8::from), &payloads.0]);
    replies.send_list(&spaces, id, || wanted_blobs(manifest, tables, &payloads), blobs_reply).await
}

async fn best_for(spaces: &Readable, query: ProgramQuery) -> CallResult<Option<Choice>> {
    let question = spaces.answer_key("a choice", Digest::of(&query.encode_to_vec()));
    if let Some(choice) = spaces.own.choices().get(question) {
        return Ok(Some(choice));
    }
    let readable = spaces.clone();
    let choose = move |own: &Space| {
        // Another call may have chosen while this one waited for a thread.
        if let Some(choice) = own.choices().get(question) {
            return Ok(Some(choice));
        }
        let best = readable.first(|space| choose(space, query.clone()))?;
        Ok(best.inspect(|choice| own.choices().insert(question, choice)))
    };
    on_disk(&spaces.own, choose).await
}

fn choose(space: &Space, query: ProgramQuery) -> CallResult<Option<Choice>> {
    let key = required("the program key", query.key)?;
    let affinity = required("the affinity", query.affinity)?;
    match optional_digest("the manifest's digest", &query.manifest)? {
        Some(digest) => Ok(space.linkable(digest)),
        None => space.best_manifest(&key, &affinity),
    }
}

fn wanted_blobs(manifest: &Manifest, tables: [bool; 2], payloads: &Bitmap) -> Vec<Digest> {
    let tables = tables.into_iter().zip([manifest.graph, manifest.strings]);
    let payloads =
        (0..).zip(&manifest.payloads).map(|(n, entry)| (payloads.contains(n), entry.payload));
    let mut seen = HashSet::new();
    let wanted = tables.chain(payloads).filter(|&(wanted, blob)| wanted && seen.insert(blob));
    wanted.map(|(_, blob)| blob).collect()
}

fn blobs_reply(batch: BlobBatch) -> FetchProgramResponse {
    FetchProgramResponse { part: Some(Part::Blobs(batch)) }
}
