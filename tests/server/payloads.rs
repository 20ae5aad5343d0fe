//! Publishing payloads and looking them up by source.

use preheat_client::remote::RemoteError;
use preheat_proto::{
    Digest, EngineId, PayloadRef, SourceKey, SourceKind,
    grpc::{
        limits,
        v1::{PublishPayloadsRequest, payloads_client::PayloadsClient},
    },
};

use crate::{
    blobs::{pack, upload},
    fixtures::{ENGINE, PATIENT, blob, lookup, modules, source, sources},
    harness::{TestServer, in_namespace},
};

#[test]
fn a_lookup_gives_the_published_payloads_and_skips_the_rest() {
    let server = TestServer::start();
    server.remote().publish_payloads(ENGINE, &modules([1, 3, 5]), PATIENT).unwrap();
    let found = lookup(&server.remote(), &[5, 4, 3, 3, 0].map(source));
    assert_eq!(found, modules([5, 3, 3]));
}

#[test]
fn a_payload_is_found_only_for_its_engine_kind_and_namespace() {
    let server = TestServer::start();
    let remote = server.remote();
    remote.publish_payloads(ENGINE, &modules([1]), PATIENT).unwrap();

    let other_engine = EngineId(Digest([9; 32]));
    assert_eq!(remote.lookup_payloads(other_engine, &[source(1)], PATIENT).unwrap(), []);
    assert_eq!(lookup(&remote, &[SourceKey { kind: SourceKind(2), ..source(1) }]), []);

    // Even a namespace that has the same blob does not see the entry.
    let other = server.remote_in("other");
    other.publish_payloads(ENGINE, &[(source(2), blob(1, 24))], PATIENT).unwrap();
    assert_eq!(lookup(&other, &[source(1)]), []);
}

#[test]
fn a_later_publish_replaces_an_entry() {
    let server = TestServer::start();
    let richer = [(source(1), blob(2, 500))];
    server.remote().publish_payloads(ENGINE, &modules([1]), PATIENT).unwrap();
    server.remote().publish_payloads(ENGINE, &richer, PATIENT).unwrap();
    assert_eq!(lookup(&server.remote(), &[source(1)]), richer);
}

#[test]
fn an_entry_without_its_blob_is_not_recorded() {
    let server = TestServer::start();
    let both = modules([1, 2]);
    upload(&server, pack(&[&both[0].1])).unwrap();

    let entries = both.iter().map(|(s, blob)| PayloadRef { source: *s, payload: blob.digest() });
    let entries = entries.map(Into::into).collect();
    let request = tokio_stream::once(PublishPayloadsRequest { engine: ENGINE.0.into(), entries });
    let call = async |to| PayloadsClient::new(to).publish(in_namespace("default", request)).await;
    assert_eq!(server.raw(call).unwrap().into_inner().missing, [0b10]);

    upload(&server, pack(&[&both[1].1])).unwrap();
    assert_eq!(lookup(&server.remote(), &sources(&both)), both[..1]);
}

#[test]
fn a_damaged_payload_is_a_miss_until_it_is_published_again() {
    let server = TestServer::start();
    let (remote, both) = (server.remote(), modules([1, 2]));
    remote.publish_payloads(ENGINE, &both, PATIENT).unwrap();
    server.damage(both[0].1.digest());
    assert_eq!(lookup(&remote, &sources(&both)), both[1..]);

    remote.publish_payloads(ENGINE, &both, PATIENT).unwrap();
    assert_eq!(lookup(&remote, &sources(&both)), both);
}

#[test]
fn a_64_mib_payload_travels_once_and_comes_back() {
    let server = TestServer::start();
    let (remote, large) = (server.remote(), [(source(1), blob(1, 64 << 20))]);
    remote.publish_payloads(ENGINE, &large, PATIENT).unwrap();
    remote.publish_payloads(ENGINE, &large, PATIENT).unwrap();
    assert!(remote.traffic().pushed_bytes < 65 << 20);
    assert!(lookup(&remote, &[source(1)]) == large);
}

#[test]
fn lists_of_several_messages_keep_their_positions() {
    let server = TestServer::start();
    let (remote, all) = (server.remote(), modules(0..limits::MESSAGE_ITEMS.max as u64 + 50));
    let some: Vec<_> = all.iter().step_by(7).cloned().collect();
    remote.publish_payloads(ENGINE, &some, PATIENT).unwrap();
    assert!(lookup(&remote, &sources(&all)) == some);
    remote.publish_payloads(ENGINE, &all, PATIENT).unwrap();
    assert!(lookup(&remote, &sources(&all)) == all);
}

#[test]
fn a_list_past_the_limit_is_not_sent() {
    let server = TestServer::start();
    let (remote, list) = (server.remote(), vec![source(1); limits::LIST_ITEMS.max + 1]);
    let error = remote.lookup_payloads(ENGINE, &list, PATIENT).unwrap_err();
    assert!(matches!(&error, RemoteError::BadRequest(why) if why.contains("1000000")), "{error}");
    assert_eq!(remote.traffic().fetched_bytes, 0);
}
