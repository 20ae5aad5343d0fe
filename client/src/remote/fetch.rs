//! The exchanges that read from a server.

use preheat_proto::{
    Affinity, Digest, EngineId, Manifest, PayloadRef, ProgramKey, SourceKey, Verified,
    grpc::{
        Bitmap, Unpacker, WireError, digest, limits,
        v1::{
            FetchProgramRequest, FetchProgramResponse, LookupPayloadsRequest, ProgramParts,
            ProgramQuery, fetch_program_request::Step, fetch_program_response::Part,
            lookup_payloads_response::Part as LookupPart,
        },
    },
};
use tokio::{sync::mpsc, task::coop};
use tokio_stream::wrappers::UnboundedReceiverStream;
use tonic::Streaming;

use super::{
    FetchedProgram,
    download::Download,
    error::{RemoteError, Result},
    signing::Verifier,
    transport::Transport,
    upload::in_messages,
};

#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub key: &'a ProgramKey,
    pub affinity: &'a Affinity,
    /// A manifest that is not to be sent again.
    pub known: Option<Digest>,
    /// The one manifest that will do.
    pub exactly: Option<Digest>,
    /// Whether the caller has no payload at all.
    pub everything: bool,
    pub hint: Option<Digest>,
}

impl<'a> Query<'a> {
    pub fn best(key: &'a ProgramKey, affinity: &'a Affinity) -> Self {
        Self { key, affinity, known: None, exactly: None, everything: false, hint: None }
    }
}

pub(super) async fn program<'a>(
    transport: Transport,
    verifier: impl FnOnce(EngineId) -> Verifier<'a>,
    Query { key, affinity, known, exactly, everything, hint }: Query<'_>,
    have: &(dyn Fn(&PayloadRef) -> bool + Sync),
) -> Result<Option<FetchedProgram>> {
    let (sender, steps) = mpsc::unbounded_channel();
    // A send fails only if the call has ended, and then its answer says why.
    let send = |step| drop(sender.send(FetchProgramRequest { step: Some(step) }));
    send(Step::Query(ProgramQuery {
        key: Some(key.into()),
        affinity: Some(affinity.into()),
        known_manifest: known.map(Vec::from).unwrap_or_default(),
        manifest: exactly.map(Vec::from).unwrap_or_default(),
        everything,
        hint: hint.map(Vec::from).unwrap_or_default(),
    }));
    let mut answer =
        transport.programs().fetch(UnboundedReceiverStream::new(steps)).await?.into_inner();

    let mut unpacker = Unpacker::new(Download::default());
    let Some((encoded, everything_follows)) = receive_manifest(&mut answer, &mut unpacker).await?
    else {
        return Ok(None);
    };
    if exactly.is_some_and(|wanted| wanted != encoded.digest()) {
        return Err(RemoteError::BadAnswer("its manifest is not the one asked for".into()));
    }
    let manifest = Manifest::decode(&encoded).map_err(WireError::from)?;
    let is_guess = hint.is_some() && key.ids() == ProgramKey::UNKNOWN_IDS;
    if !is_guess && (manifest.engine, manifest.resolver) != key.ids() {
        return Err(RemoteError::BadAnswer(
            "its manifest is for another engine or resolver".into(),
        ));
    }

    verifier(manifest.engine).check_manifest(&manifest)?;

    let mut lacking = Vec::new();
    let mut positions = Bitmap::default();
    for (position, entry) in manifest.payloads.iter().enumerate() {
        if !have(entry) {
            positions.insert(position);
            lacking.push((entry.source, entry.payload));
            unpacker.sink().expect(entry.payload);
        }
        // `have` may touch the disk, and the deadline is only noticed at a yield.
        coop::consume_budget().await;
    }
    unpacker.sink().expect(manifest.graph);
    unpacker.sink().expect(manifest.strings);
    if !everything_follows {
        send(Step::Wanted(ProgramParts { graph: true, strings: true, payloads: positions.0 }));
    }
    drop(sender);

    while let Some(response) = answer.message().await? {
        if let Some(Part::Blobs(batch)) = response.part {
            unpacker.unpack(&batch)?;
        }
    }
    let mut download = unpacker.finish()?;
    let payloads = download.take_payloads(lacking)?;
    let tables = download.take(manifest.graph).zip(download.take(manifest.strings));
    Ok(tables.map(|(graph, strings)| FetchedProgram {
        manifest: encoded,
        graph,
        strings,
        payloads,
    }))
}

/// Also says whether everything follows it. `None` if the server ends the call instead.
async fn receive_manifest(
    answer: &mut Streaming<FetchProgramResponse>,
    unpacker: &mut Unpacker<Download>,
) -> Result<Option<(Verified, bool)>> {
    let (mut chosen, mut everything_follows) = (None, false);
    while let Some(response) = answer.message().await? {
        match response.part {
            Some(Part::Manifest(manifest)) if chosen.is_none() => {
                everything_follows = manifest.everything_follows;
                let manifest = digest("the manifest's digest", &manifest.digest)?;
                unpacker.sink().expect(*chosen.insert(manifest));
            }
            Some(Part::Manifest(_)) => {
                return Err(RemoteError::BadAnswer("it names two manifests".into()));
            }
            Some(Part::Blobs(batch)) => unpacker.unpack(&batch)?,
            None => {}
        }
        if let Some(manifest) = chosen.and_then(|chosen| unpacker.sink().take(chosen)) {
            limits::MANIFEST.check(manifest.len() as u64).map_err(WireError::from)?;
            return Ok(Some((manifest, everything_follows)));
        }
    }
    Ok(None)
}

/// Also gives the number of hits that no trusted key has signed, which are left out.
pub(super) async fn payloads(
    transport: Transport,
    mut verifier: Verifier<'_>,
    engine: EngineId,
    sources: &[SourceKey],
) -> Result<(Vec<(SourceKey, Verified)>, u64)> {
    let with_proofs = verifier.needs_proofs();
    let requests = in_messages(sources.to_vec(), move |sources| LookupPayloadsRequest {
        engine: engine.0.into(),
        sources,
        with_proofs,
    })?;
    let mut answer = transport.payloads().lookup(requests).await?.into_inner();

    let mut found = vec![None; sources.len()];
    let mut unpacker = Unpacker::new(Download::default());
    while let Some(response) = answer.message().await? {
        match response.part {
            Some(LookupPart::Hits(hits)) => {
                for hit in hits.hits {
                    let Some(slot @ None) = found.get_mut(hit.position as usize) else {
                        return Err(RemoteError::BadAnswer("it has a hit for no source".into()));
                    };
                    let payload = digest("a hit's payload", &hit.payload)?;
                    let entry = PayloadRef { source: sources[hit.position as usize], payload };
                    *slot = Some((entry, verifier.accepts_entry(entry, &hit.proof)));
                    unpacker.sink().expect(payload);
                    // The deadline is only noticed at a yield.
                    coop::consume_budget().await;
                }
            }
            Some(LookupPart::Blobs(batch)) => unpacker.unpack(&batch)?,
            None => {}
        }
    }
    let (trusted, untrusted): (Vec<_>, _) = found.into_iter().flatten().partition(|hit| hit.1);
    let hits = trusted.into_iter().map(|(entry, _)| (entry.source, entry.payload));
    Ok((unpacker.finish()?.take_payloads(hits)?, untrusted.len() as u64))
}
