//! What a client does with a token that cannot write, and what `preheat exec` does with one that can.

use std::process::Stdio;

use super::{ENGINES, Serving, output, project, serve_with_tokens, start};
use crate::{
    node::support::Project,
    support::{Machine, eventually},
};

fn client(server: &Serving, token: &str) -> Project {
    project().with("PREHEAT_SERVER", &server.url).with("PREHEAT_TOKEN", token)
}

fn token(host: &Machine, name_and_rights: &str) -> String {
    output(host, &format!("token create --tokens tokens.toml {name_and_rights}"))
}

#[test]
fn a_token_that_cannot_write_here_tries_no_publish_and_keeps_reading() {
    let host = Machine::new(&[]);
    let server = serve_with_tokens(&host);
    let writer = client(&server, &token(&host, "ci --write default"));
    let tokens = ["a --read default", "b --read default --write pr-*"].map(|t| token(&host, t));
    for engine in ENGINES {
        start(&writer, engine, "main.cjs").prints("genuine");
        for token in &tokens {
            let reader = client(&server, token);
            for run in [(); 2].map(|()| start(&reader, engine, "other.cjs")) {
                assert_eq!(run.prints("genuine").count("pushed_bytes"), 0);
                assert!(!run.report["misses"].to_string().contains("\"server_"), "{}", run.report);
            }
            let run = start(&reader, engine, "main.cjs");
            assert_eq!(run.prints("genuine").compiled(0).report["image"], "fetched");
        }
    }
}

#[test]
fn a_refused_token_is_never_shown_and_rests_the_server_for_no_other_token() {
    let host = Machine::new(&[]);
    let server = serve_with_tokens(&host);
    let project = client(&server, "hunter2");
    let run = start(&project, "run", "main.cjs");
    run.prints("genuine").missed("server_failed");
    let report = run.report.to_string();
    assert!(report.contains("the token is not known") && !report.contains("hunter2"), "{report}");
    start(&project, "run", "other.cjs").prints("genuine").missed("server_resting");

    let project = project.with("PREHEAT_TOKEN", token(&host, "ci --write default"));
    assert!(start(&project, "run", "main.cjs").prints("genuine").count("pushed_bytes") > 0);
}

#[test]
fn exec_keeps_its_secrets_from_its_children_and_publishes_what_they_save() {
    let host = Machine::new(&[]);
    let server = serve_with_tokens(&host);
    let (secret, public) = (token(&host, "ci --write default"), output(&host, "keygen key"));
    host.write("token", &secret);
    let key = fs_err::read_to_string(host.root.join("key")).unwrap();
    let path = |name| host.root.join(name).to_str().unwrap().to_owned();
    let builder = (client(&server, &secret).with("PREHEAT_TRUSTED_KEYS", &public))
        .with("PREHEAT_TOKEN_FILE", path("token"))
        .with("PREHEAT_SIGNING_KEY", key.trim())
        .with("PREHEAT_SIGNING_KEY_FILE", path("key"));

    let script =
        format!("env >env; node main.cjs; {} run main.cjs; exit 7", crate::support::PREHEAT);
    let exec = |on: &Project| on.finish(&mut on.command(&["exec", "--", "sh", "-c", &script]));
    let run = exec(&builder);
    assert_eq!((run.status, &*run.stdout, &*run.stderr), (Some(7), "genuine\ngenuine\n", ""));
    assert!(run.compiled(4).count("pushed_bytes") > 0);

    let seen = fs_err::read_to_string(builder.root.join("env")).unwrap();
    for hidden in [&secret[14..], &key.trim()[15..], &path("token"), &path("key")] {
        assert!(!seen.contains(hidden), "{hidden} is in {seen}");
    }
    // What the children were given reads the signed result, and cannot write.
    assert_eq!(exec(&builder.another()).compiled(0).count("pushed_bytes"), 0);
    let given = seen.lines().find_map(|line| line.strip_prefix("PREHEAT_TOKEN=")).unwrap();
    let child = client(&server, given).with("PREHEAT_TRUSTED_KEYS", &public);
    for engine in ENGINES {
        start(&child, engine, "main.cjs").prints("genuine").compiled(0);
    }
}

#[test]
fn exec_publishes_while_a_service_runs_and_after_a_short_command_has_ended() {
    let host = Machine::new(&[]);
    let server = serve_with_tokens(&host);
    let builder = client(&server, &token(&host, "ci --write default")).with("PREHEAT_SYNC", "0");
    builder.write("service.cjs", "require('./word.cjs'); process.stdin.resume();");
    let reader = builder.another().with("PREHEAT_TOKEN", token(&host, "dev --read default"));
    let reader = reader.with("PREHEAT_SYNC", "1");

    let mut command = builder.command(&["exec", "--", "node", "service.cjs"]);
    let mut service = command.stdin(Stdio::piped()).spawn().unwrap();
    eventually(|| builder.stored("/shared").len() == 1);
    assert_eq!(start(&reader, "node", "service.cjs").prints("").report["image"], "fetched");
    assert!(service.try_wait().unwrap().is_none());
    assert!(service.wait().unwrap().success());

    builder.preheat(&["exec", "--", "node", "main.cjs"]).prints("genuine");
    eventually(|| builder.stored("/shared").len() == 2);
    start(&reader, "node", "main.cjs").prints("genuine").compiled(0);
}

#[test]
fn exec_says_why_it_cannot_publish() {
    let host = Machine::new(&[]);
    let server = serve_with_tokens(&host);
    let unknown = client(&server, "preheat-token-unknown");
    let run = unknown.preheat(&["exec", "node", "main.cjs"]);
    assert!(run.stderr.contains("main.cjs: the server refused permission"), "{}", run.stderr);

    let keyless = unknown.another().with("PREHEAT_SIGNING_KEY_FILE", "absent.key");
    let run = keyless.preheat(&["exec", "node", "main.cjs"]);
    assert!(run.stderr.contains("nothing will be published") && run.stderr.contains("absent.key"));
    assert_eq!((&*run.stdout, run.status), ("genuine\n", Some(0)));
}

#[test]
fn the_fetcher_of_exec_gets_nothing_for_a_child_that_could_not_get_it_itself() {
    let host = Machine::new(&[]);
    let server = serve_with_tokens(&host);
    let builder = client(&server, &token(&host, "ci --write default"));
    start(&builder, "node", "main.cjs").prints("genuine");
    let keys = format!("PREHEAT_TRUSTED_KEYS={}", output(&host, "keygen key"));

    let child = |variable: &str| {
        let reader = builder.another();
        reader.finish(&mut reader.command(&["exec", "--", "env", variable, "node", "main.cjs"]))
    };
    child("OTHER=1").prints("genuine").compiled(0);
    child("PREHEAT_TOKEN=hunter2").prints("genuine").compiled(2).missed("server_failed");
    child(&keys).prints("genuine").compiled(2).missed("untrusted");
}
