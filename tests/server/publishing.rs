//! What a publish needs, and how little it sends.

use std::sync::Mutex;

use preheat_client::remote::RemoteError;
use preheat_client::remote::Replaced;
use preheat_proto::{
    Digest, EngineId, PayloadRef, ProgramKey,
    grpc::v1::{
        ProgramParts, PublishProgramRequest, PublishProgramResponse,
        programs_client::ProgramsClient,
    },
};
use tonic::{Code, Status};

use crate::{
    blobs::{assert_refused, pack, upload},
    fixtures::{
        AFFINITY, PATIENT, Program, blob, fetch, key, lookup, modules, name, source, sources,
    },
    harness::{TestServer, in_namespace},
};

fn publish(
    server: &TestServer,
    key: &ProgramKey,
    manifest: Digest,
) -> Result<PublishProgramResponse, Status> {
    let request = PublishProgramRequest {
        key: Some(key.into()),
        affinity: Some((&AFFINITY).into()),
        manifest: manifest.into(),
        replaceable: None,
    };
    let call = async |to| ProgramsClient::new(to).publish(in_namespace("default", request)).await;
    Ok(server.raw(call)?.into_inner())
}

/// A program, and the same one after an edit to its last module.
fn before_and_after_an_edit(count: u64) -> [Program; 2] {
    [count, count + 1].map(|entry| Program::new(modules((1..count).chain([entry]))))
}

#[test]
fn a_manifest_is_accepted_only_with_all_that_it_names() {
    let server = TestServer::start();
    let program = Program::new(modules(0..3));
    let Program { blobs, modules, .. } = &program;
    let publish = || publish(&server, &key(), program.digest()).unwrap();
    assert_eq!(publish(), PublishProgramResponse { manifest_missing: true, ..Default::default() });

    upload(&server, pack(&[&blobs.manifest, &blobs.strings, &modules[1].1])).unwrap();
    let missing = Some(ProgramParts { graph: true, strings: false, payloads: vec![0b101] });
    assert_eq!(publish(), PublishProgramResponse { missing, ..Default::default() });

    upload(&server, pack(&[&blobs.graph, &modules[0].1, &modules[2].1])).unwrap();
    assert!(fetch(&server.remote(), AFFINITY).is_none());
    assert_eq!(lookup(&server.remote(), &sources(modules)), []);

    assert!(publish().published);
    program.assert_served_by(&server.remote());
}

#[test]
fn a_manifest_that_is_malformed_or_for_another_key_is_refused() {
    let server = TestServer::start();
    let program = Program::new(modules(0..3));
    program.publish(&server.remote());

    let not_a_manifest = publish(&server, &key(), program.blobs.graph.digest());
    assert_refused(not_a_manifest, Code::InvalidArgument, "do not start as a manifest");
    let foreign = ProgramKey { engine: EngineId(Digest([9; 32])), ..key() };
    assert_refused(publish(&server, &foreign, program.digest()), Code::InvalidArgument, "key's");
    let long = ProgramKey { entry: "x".repeat(4097), ..key() };
    assert_refused(publish(&server, &long, program.digest()), Code::OutOfRange, "entry path");
}

#[test]
fn a_payload_that_neither_side_has_fails_the_publish() {
    let server = TestServer::start();
    let (program, remote) = (Program::new(modules([1])), server.remote());
    for loaded in [None, Some(blob(2, 24))] {
        let load = |_: &PayloadRef| loaded.clone();
        let result =
            remote.publish_program(&key(), &AFFINITY, &program.blobs, None, &load, PATIENT);
        let payload = program.modules[0].1.digest();
        assert!(matches!(result, Err(RemoteError::PayloadLost(lost)) if lost == payload));
    }
    assert!(fetch(&remote, AFFINITY).is_none());
}

#[test]
fn an_edit_to_one_of_1000_modules_pushes_under_a_fiftieth_of_the_first_push() {
    let server = TestServer::start();
    let [before, after] = before_and_after_an_edit(1000);
    let (first, second) = (server.remote(), server.remote());
    before.publish(&first);

    let loaded = Mutex::new(Vec::new());
    let load = |entry: &PayloadRef| {
        loaded.lock().unwrap().push(entry.source);
        Some(after.modules[999].1.clone())
    };
    let base = Some(&before.blobs);
    second.publish_program(&key(), &AFFINITY, &after.blobs, base, &load, PATIENT).unwrap();

    assert_eq!(*loaded.lock().unwrap(), [source(1001)]);
    let (first, second) = (first.traffic().pushed_bytes, second.traffic().pushed_bytes);
    assert!(second * 50 < first, "{second} bytes after {first}");
    after.assert_served_by(&server.remote());
}

#[test]
fn a_delta_reaches_back_across_a_blob_of_many_megabytes() {
    let base = blob(1, 12 << 20);
    let edited = [b"a new start", &base[..6 << 20], &base[(6 << 20) + 68..]].concat();
    let frame = preheat_proto::grpc::delta::encode(&edited, &base).unwrap();
    assert!(frame.len() < edited.len() / 200, "{} bytes", frame.len());
    assert!(preheat_proto::grpc::delta::decode(&frame, &base).unwrap() == edited);
}

#[test]
fn a_base_that_the_server_lacks_or_has_damaged_means_whole_blobs() {
    let server = TestServer::start();
    let [before, after] = before_and_after_an_edit(100);
    after.publish_with(&server.remote(), AFFINITY, Some(&before)).unwrap();
    after.assert_served_by(&server.remote());

    server.damage(after.digest());
    before.publish_with(&server.remote(), AFFINITY, Some(&after)).unwrap();
    before.assert_served_by(&server.remote());
}

#[test]
fn a_conditional_publish_replaces_only_what_its_client_has_seen() {
    let server = TestServer::start();
    let (remote, [first, second]) = (server.remote(), before_and_after_an_edit(3));
    assert_eq!(first.replace(&remote, None), Replaced::Done);
    assert_eq!(first.replace(&remote, None), Replaced::Done);
    for seen in [None, Some(Digest::of(b"another"))] {
        assert_eq!(second.replace(&remote, seen), Replaced::Conflict(first.digest()));
    }
    first.assert_served_by(&remote);
    assert_eq!(second.replace(&remote, Some(first.digest())), Replaced::Done);
    second.assert_served_by(&remote);

    // A tag's condition is the same.
    let add = |program: &Program, seen| {
        remote.add_to_tag(&name("v1"), &[program.tagged()], seen, PATIENT).unwrap()
    };
    let tag = add(&first, None).unwrap();
    assert_eq!(add(&second, None), None);
    first.assert_tagged(&remote, "v1");
    assert_eq!(add(&second, Some(&tag)).unwrap().programs, [second.tagged()]);
}
