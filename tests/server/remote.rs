//! The client's own promises: addresses, threads and counting.

use std::{
    io,
    net::{Shutdown, TcpListener, TcpStream},
    thread,
};

use preheat_client::remote::{Remote, RemoteError};
use preheat_proto::Verified;

use crate::{
    fixtures::{Program, lookup, modules, source, sources},
    harness::{TestServer, remote_at},
};

#[test]
fn a_bad_address_names_its_fault_and_no_password() {
    for (address, cause) in [
        ("", "empty host"),
        ("http://", "empty host"),
        ("localhost:99999", "invalid port"),
        ("http://local host", "invalid"),
        ("ftp://localhost", "only http"),
        ("http://localhost/cache", "a path"),
        ("http://me:hunter2@localhost", "password"),
    ] {
        let error = Remote::new(address, Default::default(), None).unwrap_err();
        assert!(matches!(&error, RemoteError::BadAddress(why) if why.contains(cause)), "{error}");
        assert!(!format!("{error:?}").contains("hunter2"));
    }
}

#[test]
fn a_token_that_cannot_be_sent_is_refused() {
    let remote = Remote::new("localhost:1", Default::default(), Some("two\nlines".into()));
    assert!(matches!(remote, Err(RemoteError::BadToken)));
}

#[test]
fn a_client_works_and_is_dropped_inside_the_hosts_runtime() {
    let server = TestServer::start();
    let url = format!("localhost:{}", server.address.port());
    let remote = Remote::new(&url, Default::default(), None).unwrap();
    let program = Program::new(modules(0..3));
    program.publish(&remote);

    let host = tokio::runtime::Builder::new_current_thread().build().unwrap();
    host.block_on(host.spawn(async move { program.assert_served_by(&remote) })).unwrap();
}

/// Runs `calls` through a relay, and gives the client's own count and the relay's.
fn counted_twice(server: &TestServer, calls: impl FnOnce(&Remote)) -> ([u64; 2], u64) {
    let relay = TcpListener::bind("127.0.0.1:0").unwrap();
    let remote = remote_at(relay.local_addr().unwrap());
    let mut far = TcpStream::connect(server.address).unwrap();
    let relaying = thread::spawn(move || {
        let (mut near, _) = relay.accept().unwrap();
        let (from_far, mut to_near) = (far.try_clone().unwrap(), near.try_clone().unwrap());
        let down = thread::spawn(move || copy_counting(from_far, &mut to_near));
        let up = copy_counting(&mut near, &mut far);
        let _ = far.shutdown(Shutdown::Write);
        up + down.join().unwrap()
    });
    calls(&remote);
    let traffic = remote.traffic();
    drop(remote);
    ([traffic.fetched_bytes, traffic.pushed_bytes], relaying.join().unwrap())
}

/// Unlike `io::copy`, keeps its count when one end resets the connection.
fn copy_counting(from: impl io::Read, to: &mut TcpStream) -> u64 {
    let mut from = from.take(u64::MAX);
    let _ = io::copy(&mut from, to);
    u64::MAX - from.limit()
}

#[test]
fn traffic_is_what_crosses_the_socket_less_http2_framing() {
    let server = TestServer::start();
    let text = |n: u64| Verified::made_here(format!("module {n}; ").repeat(500).into_bytes());
    let program = Program::new((0..300).map(|n| (source(n), text(n))).collect());
    let close_to = |counted: u64, real: u64| counted <= real && real - counted < 2000;

    let ([fetched, pushed], real) = counted_twice(&server, |remote| program.publish(remote));
    assert!(fetched == 0 && close_to(pushed, real), "{fetched} and {pushed} of {real}");
    assert!(real < 150_000, "1.7 MB of payloads are compressed, not {real} bytes");

    let ([fetched, pushed], real) = counted_twice(&server, |remote| {
        program.assert_served_by(remote);
        lookup(remote, &sources(&program.modules));
    });
    assert!(pushed == 0 && close_to(fetched, real), "{fetched} and {pushed} of {real}");
}
