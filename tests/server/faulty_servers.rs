//! The client against servers that are gone, silent, unwilling or wrong.

use std::{
    io::{Read, Write},
    net::{SocketAddr, TcpListener},
    thread,
    time::Duration,
};

use preheat_client::remote::{FetchedProgram, Remote, RemoteError};
use preheat_proto::{
    Digest, EngineId, ProgramKey,
    grpc::{
        BlobHeader,
        v1::{
            ChosenManifest, FetchProgramRequest, FetchProgramResponse, PublishProgramRequest,
            PublishProgramResponse,
            fetch_program_response::Part,
            programs_server::{Programs, ProgramsServer},
        },
    },
};
use tokio::runtime::Runtime;
use tokio_stream::StreamExt;
use tonic::{
    Request, Response, Status, Streaming, codegen::BoxStream, transport::server::TcpIncoming,
};

use crate::{
    blobs::batch,
    fixtures::{AFFINITY, ENGINE, PATIENT, Program, blob, key, modules, source},
    harness::remote_at,
};

const SHORT: Duration = Duration::from_millis(300);

/// Answers a fetch from a script and then stalls. Refuses a token, and repeats it.
struct Scripted(Vec<Part>);

#[tonic::async_trait]
impl Programs for Scripted {
    type FetchStream = BoxStream<FetchProgramResponse>;

    async fn publish(
        &self,
        _: Request<PublishProgramRequest>,
    ) -> Result<Response<PublishProgramResponse>, Status> {
        Err(Status::unimplemented("the script covers only fetches"))
    }

    async fn fetch(
        &self,
        request: Request<Streaming<FetchProgramRequest>>,
    ) -> Result<Response<Self::FetchStream>, Status> {
        if let Some(token) = request.metadata().get("authorization") {
            return Err(Status::permission_denied(format!("no {}", token.to_str().unwrap())));
        }
        let parts = tokio_stream::iter(self.0.clone());
        let replies = parts.map(|part| Ok(FetchProgramResponse { part: Some(part) }));
        Ok(Response::new(Box::pin(replies.chain(tokio_stream::pending()))))
    }
}

fn scripted(script: Vec<Part>) -> (Runtime, SocketAddr) {
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap();
    let router =
        tonic::transport::Server::builder().add_service(ProgramsServer::new(Scripted(script)));
    runtime.spawn(router.serve_with_incoming(TcpIncoming::from(listener)));
    (runtime, address)
}

/// A correct start of an answer, and then `rest`.
fn manifest_then(program: &Program, rest: Option<Part>) -> Vec<Part> {
    let manifest = &program.blobs.manifest;
    let chosen =
        Part::Manifest(ChosenManifest { digest: manifest.digest().into(), ..Default::default() });
    let blobs = Part::Blobs(batch(&[BlobHeader::of(manifest)], manifest));
    [chosen, blobs].into_iter().chain(rest).collect()
}

fn fetch(remote: &Remote, deadline: Duration) -> Result<Option<FetchedProgram>, RemoteError> {
    remote.fetch_program(&key(), &AFFINITY, None, &|_| false, deadline)
}

fn every_call(remote: &Remote, deadline: Duration) -> [RemoteError; 4] {
    let program = Program::new(vec![(source(1), blob(1, 100))]);
    let publish =
        remote.publish_program(&key(), &AFFINITY, &program.blobs, None, &|_| None, deadline);
    [
        fetch(remote, deadline).unwrap_err(),
        remote.lookup_payloads(ENGINE, &[source(1)], deadline).unwrap_err(),
        publish.unwrap_err(),
        remote.publish_payloads(ENGINE, &program.modules, deadline).unwrap_err(),
    ]
}

#[test]
fn every_call_to_a_silent_listener_meets_its_deadline() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    for error in every_call(&remote_at(silent.local_addr().unwrap()), SHORT) {
        assert!(matches!(error, RemoteError::TimedOut(waited) if waited == SHORT / 4), "{error:?}");
    }
}

#[test]
fn a_port_where_nothing_listens_is_unreachable_and_costs_no_traffic() {
    // Bound but not listening, so that no other test can take the port.
    let socket = tokio::net::TcpSocket::new_v4().unwrap();
    socket.bind("127.0.0.1:0".parse().unwrap()).unwrap();
    let remote = remote_at(socket.local_addr().unwrap());
    for error in every_call(&remote, PATIENT) {
        assert!(matches!(error, RemoteError::Unreachable(_)), "{error:?}");
    }
    assert_eq!(remote.traffic(), Default::default());
}

#[test]
fn a_web_server_in_its_place_is_an_error_and_not_a_wait() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let remote = remote_at(listener.local_addr().unwrap());
    thread::spawn(move || {
        let (mut client, _) = listener.accept().unwrap();
        client.read_exact(&mut [0; 16]).unwrap();
        client.write_all(b"HTTP/1.1 400 Bad Request\r\nConnection: close\r\n\r\n").unwrap();
    });
    let error = fetch(&remote, PATIENT).unwrap_err();
    assert!(matches!(error, RemoteError::Unreachable(_)), "{error:?}");
}

#[test]
fn an_answer_that_stalls_halfway_meets_the_deadline_and_is_counted() {
    let (_server, address) = scripted(manifest_then(&Program::new(modules(0..100)), None));
    let remote = remote_at(address);
    let error = fetch(&remote, Duration::from_secs(2)).unwrap_err();
    assert!(matches!(error, RemoteError::TimedOut(_)), "{error:?}");
    assert!(remote.traffic().fetched_bytes > 6400);
}

#[test]
fn the_token_goes_as_a_bearer_header_and_is_never_shown() {
    let (_server, address) = scripted(Vec::new());
    let token = Some("hunter2".into());
    let remote = Remote::new(&address.to_string(), Default::default(), token).unwrap();
    let error = fetch(&remote, PATIENT).unwrap_err();
    assert!(matches!(&error, RemoteError::Refused(why) if why == "no Bearer <token>"), "{error:?}");
    assert!(!format!("{remote:?}").contains("hunter2"));
}

#[test]
fn a_blob_that_is_altered_or_was_not_asked_for_is_a_bad_answer() {
    let program = Program::new(modules([1]));
    let stranger = blob(2, 24);
    for (header, cause) in [
        (BlobHeader::of(&program.modules[0].1), "expected content with digest"),
        (BlobHeader::of(&stranger), "not asked for"),
        (BlobHeader { size: u64::MAX, ..BlobHeader::of(&program.blobs.graph) }, "over the limit"),
    ] {
        let wrong = Part::Blobs(batch(&[header], &stranger));
        let (_server, address) = scripted(manifest_then(&program, Some(wrong)));
        let error = fetch(&remote_at(address), PATIENT).unwrap_err();
        assert!(matches!(&error, RemoteError::BadAnswer(why) if why.contains(cause)), "{error:?}");
    }
}

#[test]
fn a_manifest_for_another_engine_is_a_bad_answer() {
    let (_server, address) = scripted(manifest_then(&Program::new(modules([1])), None));
    let key = ProgramKey { engine: EngineId(Digest([9; 32])), ..key() };
    let result = remote_at(address).fetch_program(&key, &AFFINITY, None, &|_| false, PATIENT);
    assert!(matches!(&result, Err(RemoteError::BadAnswer(why)) if why.contains("another engine")));
}
