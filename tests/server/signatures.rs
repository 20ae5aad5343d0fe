//! A client with trusted keys, against a server that anyone can write to.

use preheat_client::{
    Config,
    remote::{Remote, RemoteError, SigningKey},
};
use preheat_proto::{
    Digest, EngineId, Manifest, PayloadRef, Verified,
    grpc::v1::{PayloadEntry, PublishPayloadsRequest, payloads_client::PayloadsClient},
};
use tonic::{Code, Status};

use crate::{
    fixtures::{AFFINITY, ENGINE, PATIENT, Program, key, lookup, modules, source, sources},
    harness::{TestServer, in_namespace},
};

fn new_key() -> SigningKey {
    SigningKey::new(&SigningKey::generate().unwrap()).unwrap()
}

fn manifest(program: &Program) -> Manifest {
    Manifest::decode(&program.blobs.manifest).unwrap()
}

fn edited(mut program: Program, edit: impl FnOnce(&mut Manifest)) -> Program {
    let mut manifest = manifest(&program);
    edit(&mut manifest);
    program.blobs.manifest = Verified::made_here(manifest.encode());
    program
}

fn signed(key: &SigningKey, namespace: &str, program: Program) -> Program {
    edited(program, |manifest| key.sign(&namespace.parse().unwrap(), manifest))
}

fn trusting(server: &TestServer, namespace: &str, keys: impl ToString) -> Remote {
    let mut config = Config::default();
    config.server = Some(server.address.to_string());
    config.namespace = namespace.parse().unwrap();
    config.trusted_keys = keys.to_string().parse().unwrap();
    Remote::from_config(&config).unwrap()
}

#[track_caller]
fn assert_refused(remote: &Remote, program: &Program) {
    let fetched = remote.fetch_program(&key(), &AFFINITY, None, &|_| false, PATIENT);
    assert!(matches!(fetched, Err(RemoteError::Untrusted(_))), "{fetched:?}");
    let before = remote.untrusted_hits();
    assert_eq!(lookup(remote, &sources(&program.modules)), []);
    assert_eq!(remote.untrusted_hits() - before, program.modules.len() as u64);
}

fn publish_entry(
    server: &TestServer,
    engine: EngineId,
    entry: PayloadRef,
    proof: &[u8],
) -> Result<(), Status> {
    let entries = vec![PayloadEntry { proof: proof.into(), ..entry.into() }];
    let message = PublishPayloadsRequest { engine: engine.0.into(), entries };
    let request = in_namespace("default", tokio_stream::once(message));
    let answer = server.raw(async |channel| PayloadsClient::new(channel).publish(request).await)?;
    assert!(answer.get_ref().missing.is_empty());
    Ok(())
}

#[test]
fn one_signature_serves_the_fetch_and_each_lookup_of_a_large_program() {
    let (server, builder) = (TestServer::start(), new_key());
    let program = signed(&builder, "default", Program::new(modules(0..4200)));
    program.publish(&server.remote());

    let keys = format!("{}, {}", new_key().public_key(), builder.public_key());
    for remote in [trusting(&server, "default", keys), server.remote()] {
        program.assert_served_by(&remote);
        assert!(lookup(&remote, &sources(&program.modules)) == program.modules);
    }
}

#[test]
fn a_manifest_that_is_unsigned_foreign_or_altered_is_refused_with_all_its_payloads() {
    let (server, builder) = (TestServer::start(), new_key());
    let reader = trusting(&server, "default", builder.public_key());
    let program = || Program::new(modules(0..5));
    let genuine = || signed(&builder, "default", program());
    let signature = manifest(&genuine()).signature;

    let mut other_graph = genuine();
    other_graph.blobs.graph = Verified::made_here(b"another graph".into());
    let graph = other_graph.blobs.graph.digest();
    for forgery in [
        program(),
        signed(&new_key(), "default", program()),
        signed(&builder, "pr-1", program()),
        edited(signed(&new_key(), "default", program()), |manifest| {
            manifest.signature.as_mut().unwrap().key = builder.public_key();
        }),
        edited(Program::new(modules(1..6)), |manifest| manifest.signature = signature),
        edited(genuine(), |manifest| manifest.payloads[0].payload = manifest.payloads[1].payload),
        edited(genuine(), |manifest| manifest.payloads.swap(0, 1)),
        edited(other_graph, |manifest| manifest.graph = graph),
    ] {
        genuine().publish(&server.remote());
        genuine().assert_served_by(&reader);
        forgery.publish(&server.remote());
        assert_refused(&reader, &forgery);
    }
}

#[test]
fn a_genuine_proof_vouches_for_no_other_payload_source_or_engine() {
    let (server, builder) = (TestServer::start(), new_key());
    let reader = trusting(&server, "default", builder.public_key());
    let program = signed(&builder, "default", Program::new(modules(0..5)));
    program.publish(&server.remote());
    let (entry, proof) = manifest(&program).entries().next().unwrap();

    let other_payload = PayloadRef { payload: program.modules[1].1.digest(), ..entry };
    for (engine, forged, proof) in [
        (ENGINE, other_payload, &proof[..]),
        (ENGINE, PayloadRef { source: source(99), ..entry }, &proof),
        (EngineId(Digest([9; 32])), entry, &proof),
        (ENGINE, entry, &proof[..proof.len() - 32]),
        (ENGINE, entry, &proof[..5]),
    ] {
        publish_entry(&server, engine, forged, proof).unwrap();
        let found = |remote: &Remote| remote.lookup_payloads(engine, &[forged.source], PATIENT);
        assert_eq!([&server.remote(), &reader].map(|r| found(r).unwrap().len()), [1, 0]);
    }
    assert_eq!(lookup(&reader, &sources(&program.modules)), program.modules[1..]);

    publish_entry(&server, ENGINE, entry, &proof).unwrap();
    assert_eq!(lookup(&reader, &sources(&program.modules)), program.modules);
    let too_long = publish_entry(&server, ENGINE, entry, &[0; 737]).unwrap_err();
    assert_eq!(too_long.code(), Code::OutOfRange);
}

#[test]
fn code_that_is_read_through_needs_a_key_for_the_namespace_that_it_was_signed_for() {
    let toml = "[[read_through]]\nnamespaces = 'pr-*'\nto = 'main'";
    let (server, builder) = (TestServer::configured(toml, |_| ()), new_key());
    let program = signed(&builder, "main", Program::new(modules(0..5)));
    program.publish(&server.remote_in("main"));

    assert_refused(&trusting(&server, "pr-1", builder.public_key()), &program);
    let reader = trusting(&server, "pr-1", format!("main:{}", builder.public_key()));
    program.assert_served_by(&reader);
    assert_eq!(lookup(&reader, &sources(&program.modules)), program.modules);
}
