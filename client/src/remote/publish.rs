//! The exchanges that write to a server.

use std::collections::HashSet;

use preheat_proto::{
    Affinity, Manifest, PayloadRef, ProgramKey, SourceKey, Verified,
    grpc::{
        Bitmap, limits, optional_digest,
        v1::{
            FindMissingRequest, PayloadEntry, PublishPayloadsRequest, PublishProgramRequest,
            Replaceable,
        },
    },
};

use super::{
    ProgramBlobs, Replaced,
    error::{RemoteError, Result},
    transport::Transport,
    upload::{Outgoing, in_messages, upload},
};

/// One round of uploads is enough, unless the server loses a blob in the meantime.
const UPLOAD_ROUNDS: usize = 3;
/// This many entries fit into a message, even with the longest proofs.
const PROOFS: usize = 1024;

/// The list of payloads never travels on its own: the server reads it from the manifest, which
/// may be a short delta, and answers with one bit for each.
pub(super) async fn program(
    transport: Transport,
    (key, affinity): (&ProgramKey, &Affinity),
    replaceable: Option<Replaceable>,
    program: &ProgramBlobs,
    base: Option<&ProgramBlobs>,
    load: &(dyn Fn(&PayloadRef) -> Option<Verified> + Sync),
) -> Result<Replaced> {
    let manifest = checked_manifest(key, program)?;
    upload_description(&transport, program, base).await?;

    let request = PublishProgramRequest {
        key: Some(key.into()),
        affinity: Some(affinity.into()),
        manifest: program.manifest.digest().into(),
        replaceable,
    };
    let mut response = transport.programs().publish(request.clone()).await?.into_inner();
    for _ in 0..UPLOAD_ROUNDS {
        if response.published || !response.conflict.is_empty() {
            break;
        }
        let missing = response.missing.unwrap_or_default();
        let description = [response.manifest_missing, missing.graph, missing.strings]
            .into_iter()
            .zip(parts(program))
            .filter(|&(missing, _)| missing)
            .map(|(_, blob)| Ok(Outgoing::whole(blob)));

        let mut seen = HashSet::new();
        let mut entries = Bitmap(missing.payloads).select(&manifest.payloads)?;
        entries.retain(|entry| seen.insert(entry.payload));
        let payloads = entries.into_iter().map(|entry| {
            let blob = load(entry).filter(|blob| blob.digest() == entry.payload);
            blob.map(Outgoing::owned).ok_or(RemoteError::PayloadLost(entry.payload))
        });
        upload(&transport, description.chain(payloads)).await?;
        response = transport.programs().publish(request.clone()).await?.into_inner();
    }
    match optional_digest("the conflicting manifest's digest", &response.conflict)? {
        _ if response.published => Ok(Replaced::Done),
        Some(current) => Ok(Replaced::Conflict(current)),
        None => Err(loses_blobs()),
    }
}

fn checked_manifest(key: &ProgramKey, program: &ProgramBlobs) -> Result<Manifest> {
    limits::MANIFEST.check(program.manifest.len() as u64).map_err(RemoteError::too_large)?;
    let manifest = Manifest::decode(&program.manifest)
        .map_err(|error| RemoteError::BadRequest(error.to_string()))?;
    let named = (manifest.engine, manifest.resolver, manifest.graph, manifest.strings);
    if named != (key.engine, key.resolver, program.graph.digest(), program.strings.digest()) {
        let fault = "the manifest names another engine, resolver, graph or string table";
        return Err(RemoteError::BadRequest(fault.into()));
    }
    Ok(manifest)
}

/// Uploads the manifest, graph and string table as deltas, and whole where that fails.
async fn upload_description(
    transport: &Transport,
    program: &ProgramBlobs,
    base: Option<&ProgramBlobs>,
) -> Result<()> {
    let blobs = parts(program);
    let bases = base.map_or([None; 3], |base| parts(base).map(Some));
    let deltas = blobs.into_iter().zip(bases).map(|(blob, base)| Outgoing::against(blob, base));
    let without_base = upload(transport, deltas).await?.select(&blobs)?;
    if !without_base.is_empty() {
        upload(transport, without_base.into_iter().map(|blob| Ok(Outgoing::whole(blob)))).await?;
    }
    Ok(())
}

fn parts(program: &ProgramBlobs) -> [&Verified; 3] {
    [&program.manifest, &program.graph, &program.strings]
}

/// `manifest` lists `payloads` in their order.
pub(super) async fn payloads(
    transport: Transport,
    manifest: &Manifest,
    payloads: &[(SourceKey, Verified)],
) -> Result<()> {
    limits::LIST_ITEMS.check(payloads.len() as u64).map_err(RemoteError::too_large)?;
    let entries = manifest.entries().map(|(entry, proof)| PayloadEntry { proof, ..entry.into() });
    let step = if manifest.signature.is_some() { PROOFS } else { limits::MESSAGE_ITEMS.max };
    let request = |entries: &[_]| PublishPayloadsRequest {
        engine: manifest.engine.0.into(),
        entries: entries.into(),
    };
    let entries =
        tokio_stream::iter(Vec::from_iter(Vec::from_iter(entries).chunks(step).map(request)));

    let mut seen = HashSet::new();
    let blobs: Vec<_> =
        payloads.iter().map(|(_, blob)| blob).filter(|blob| seen.insert(blob.digest())).collect();
    let digests = blobs.iter().map(|blob| blob.digest()).collect();
    let digests = in_messages(digests, |digests| FindMissingRequest { digests })?;
    let missing = transport.blobs().find_missing(digests).await?.into_inner().missing;
    let missing = Bitmap(missing).select(&blobs)?;
    if !missing.is_empty() {
        upload(&transport, missing.into_iter().map(|blob| Ok(Outgoing::whole(blob)))).await?;
    }

    let unrecorded = transport.payloads().publish(entries).await?.into_inner().missing;
    if Bitmap(unrecorded).select(payloads)?.is_empty() { Ok(()) } else { Err(loses_blobs()) }
}

fn loses_blobs() -> RemoteError {
    RemoteError::Failed("it lacks blobs that it has just accepted".into())
}
