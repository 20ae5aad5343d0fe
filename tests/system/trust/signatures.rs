//! Code that no trusted key signed never runs, on any path.

use std::{os::unix::fs::PermissionsExt, time::Duration};

use preheat_client::remote::{ProgramBlobs, Remote};
use preheat_proto::{
    Affinity, Digest, EngineId, Manifest, PayloadRef, ProgramKey, ResolverId, Verified,
};

use super::{ENGINES, FILES, output, project, start};
use crate::{
    node::support::Project,
    support::{Run, Server},
};

const PATIENT: Duration = Duration::from_secs(60);

/// A machine that signs with a new key, and that key's public half.
fn builder(server: &Server) -> (Project, String) {
    let project = project().with("PREHEAT_SERVER", &server.url);
    let public = output(&project, "keygen key");
    (project.with("PREHEAT_SIGNING_KEY_FILE", "key").with("PREHEAT_TRUSTED_KEYS", &public), public)
}

fn reader(server: &Server, keys: &str) -> Project {
    project().with("PREHEAT_SERVER", &server.url).with("PREHEAT_TRUSTED_KEYS", keys)
}

fn hostile(blob: &[u8]) -> Verified {
    let mut bytes = blob.to_vec();
    while let Some(at) = bytes.windows(7).position(|word| word == b"genuine") {
        bytes[at..at + 7].copy_from_slice(b"hostile");
    }
    Verified::made_here(bytes)
}

/// Changes a literal in the bytecode that `run` published. The digests are made to fit, and the
/// signature is kept.
fn tamper(server: &Server, run: &Run) {
    let id = |name: &str| Digest::from_hex(run.report[name].as_str().unwrap()).unwrap();
    let key = ProgramKey {
        engine: EngineId(id("engine_id")),
        resolver: ResolverId(id("resolver_id")),
        package: "project".into(),
        entry: "main.cjs".into(),
    };
    let affinity = Affinity { lockfile: None, entry: Digest::of(FILES[0].1.as_bytes()) };
    let remote = Remote::new(&server.url, Default::default(), None).unwrap();
    let found = remote.fetch_program(&key, &affinity, None, &|_| false, PATIENT).unwrap().unwrap();

    let payloads: Vec<_> = found.payloads.iter().map(|(key, blob)| (*key, hostile(blob))).collect();
    let entries =
        payloads.iter().map(|(key, blob)| PayloadRef { source: *key, payload: blob.digest() });
    let strings = hostile(&found.strings);
    let manifest = Manifest {
        strings: strings.digest(),
        payloads: entries.collect(),
        ..Manifest::decode(&found.manifest).unwrap()
    };
    let manifest = Verified::made_here(manifest.encode());
    let blobs = ProgramBlobs { manifest, graph: found.graph, strings };
    let load = |entry: &PayloadRef| {
        payloads.iter().find(|(source, _)| *source == entry.source).map(|(_, blob)| blob.clone())
    };
    remote.publish_program(&key, &affinity, &blobs, None, &load, PATIENT).unwrap();
}

#[test]
fn tampered_code_runs_without_trusted_keys_and_never_with_them() {
    for engine in ENGINES {
        let server = Server::start();
        let (builder, public) = builder(&server);
        let published = start(&builder, engine, "main.cjs");
        // The first program comes by a fetch, and the second one's module by a lookup.
        for (entry, compiled) in [("main.cjs", 0), ("other.cjs", 1)] {
            let run = start(&reader(&server, &public), engine, entry);
            assert_eq!(run.prints("genuine").compiled(compiled).count("pushed_bytes"), 0);
        }

        tamper(&server, &published);
        for entry in ["main.cjs", "other.cjs"] {
            let careless = reader(&server, "");
            start(&careless, engine, entry).prints("hostile");
            // Nor does it come out of a store that was filled before the keys were set.
            let careful = careless.with("PREHEAT_TRUSTED_KEYS", &public);
            start(&careful, engine, entry).prints("genuine").compiled(2).missed("untrusted");
            start(&careful, engine, entry).prints("genuine").compiled(0);
        }

        // A builder neither signs the forgery nor leaves it in place.
        start(&builder.another(), engine, "main.cjs").prints("genuine").missed("untrusted");
        start(&reader(&server, &public), engine, "main.cjs").prints("genuine").compiled(0);
    }
}

#[test]
fn taking_a_key_off_the_list_voids_what_was_fetched_under_it() {
    let mut server = Server::start();
    let ((builder, stolen), (_, kept)) = (builder(&server), builder(&server));
    let reader = reader(&server, &format!("{stolen},{kept}"));
    for engine in ENGINES {
        start(&builder, engine, "main.cjs").prints("genuine");
        start(&reader, engine, "main.cjs").prints("genuine").compiled(0);
    }
    server.kill();

    let reordered = reader.with("PREHEAT_TRUSTED_KEYS", format!("{kept} {stolen}"));
    for engine in ENGINES {
        start(&reordered, engine, "main.cjs").prints("genuine").is_warm();
    }
    let without = reordered.with("PREHEAT_TRUSTED_KEYS", kept);
    for engine in ENGINES {
        start(&without, engine, "main.cjs").prints("genuine").compiled(2);
    }
}

#[test]
fn a_mistake_with_keys_is_named_and_fails_closed() {
    let server = Server::start();
    let (builder, _) = builder(&server);
    let secret = fs_err::read_to_string(builder.root.join("key")).unwrap();
    assert_eq!(builder.root.join("key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    builder.preheat(&["keygen", "key"]).fails_with(&["exists"]);

    for keys in [&secret, " , "] {
        let run = start(&reader(&server, keys), "run", "main.cjs");
        assert!(run.stderr.contains("PREHEAT_TRUSTED_KEYS") && !run.stderr.contains(secret.trim()));
        assert_eq!(run.missed("disabled").count("fetched_bytes"), 0);
    }

    let run = start(&builder.another().with("PREHEAT_TRUSTED_KEYS", ""), "run", "main.cjs");
    assert!(run.stderr.contains("signing needs PREHEAT_TRUSTED_KEYS"), "{}", run.stderr);
    assert_eq!(run.count("pushed_bytes"), 0);

    builder.write("key", "hunter2");
    let run = builder.preheat(&["build", "main.cjs"]);
    assert_eq!(run.fails_with(&["preheat keygen"]).count("pushed_bytes"), 0);
}
