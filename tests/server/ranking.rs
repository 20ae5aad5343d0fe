//! Which of a key's manifests a fetch gets.

use std::thread;

use preheat_client::remote::Remote;
use preheat_proto::{Affinity, Digest};

use crate::{
    fixtures::{Program, affinity, fetch, modules},
    harness::TestServer,
};

fn publish(remote: &Remote, seed: u8, affinity: Affinity) -> Digest {
    let program = Program::new(modules([seed.into()]));
    program.publish_with(remote, affinity, None).unwrap();
    program.digest()
}

fn best(remote: &Remote, affinity: Affinity) -> Digest {
    fetch(remote, affinity).unwrap().manifest.digest()
}

#[test]
fn both_hashes_beat_the_lockfile_which_beats_the_entry_which_beats_age() {
    let server = TestServer::start();
    let remote = server.remote();
    let exact = publish(&remote, 1, affinity(1, 1));
    let same_lockfile = publish(&remote, 2, affinity(1, 2));
    let same_entry = publish(&remote, 3, affinity(2, 3));
    let no_lockfile = publish(&remote, 4, Affinity { lockfile: None, ..affinity(0, 4) });
    let newest = publish(&remote, 5, affinity(3, 5));

    assert_eq!(best(&remote, affinity(1, 1)), exact);
    assert_eq!(best(&remote, affinity(1, 3)), same_lockfile);
    assert_eq!(best(&remote, affinity(9, 3)), same_entry);
    assert_eq!(best(&remote, Affinity { lockfile: None, ..affinity(0, 9) }), no_lockfile);
    assert_eq!(best(&remote, affinity(9, 9)), newest);
}

#[test]
fn a_publish_replaces_the_manifest_with_its_affinity() {
    let server = TestServer::start();
    let remote = server.remote();
    let other = publish(&remote, 1, affinity(2, 2));
    publish(&remote, 2, affinity(1, 1));
    let replacement = publish(&remote, 3, affinity(1, 1));
    assert_eq!(best(&remote, affinity(1, 1)), replacement);

    server.damage(replacement);
    assert_eq!(best(&remote, affinity(1, 1)), other);
}

#[test]
fn a_busy_branch_pushes_out_its_own_past_and_not_another_branch() {
    let server = TestServer::start();
    let remote = server.remote();
    let quiet = publish(&remote, 100, affinity(1, 100));
    let busy: Vec<_> = (0..16).map(|edit| publish(&remote, edit, affinity(2, edit))).collect();

    assert_eq!(best(&remote, affinity(1, 100)), quiet);
    assert_eq!(best(&remote, affinity(2, 1)), busy[1]);
    assert_eq!(best(&remote, affinity(2, 0)), busy[15]);
}

#[test]
fn simultaneous_publishes_to_one_key_are_all_kept() {
    let server = TestServer::start();
    let remote = &server.remote();
    let published = thread::scope(|scope| {
        let writer = |branch| scope.spawn(move || publish(remote, branch, affinity(branch, 0)));
        [0, 1, 2, 3, 4, 5, 6, 7].map(writer).map(|writer| writer.join().unwrap())
    });
    for (branch, manifest) in (0..).zip(published) {
        assert_eq!(best(remote, affinity(branch, 0)), manifest);
    }
}
