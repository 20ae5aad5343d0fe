//! A project's `preheat.toml`.

use std::{io::Read, net::TcpListener, thread};

use super::{ENGINES, json, output, project, run};
use crate::{
    node::support::Project,
    support::{Server, eventually, holds},
};

fn with_file(text: impl AsRef<[u8]>) -> Project {
    let p = project();
    p.write("preheat.toml", text);
    p
}

fn allowed(p: Project) -> Project {
    output(&p, "allow");
    p
}

#[test]
fn it_names_the_server_and_the_namespace_however_it_was_saved_and_variables_win() {
    let server = Server::start();
    let address = server.url.replace("http://127.0.0.1", "LocalHost");
    let a = with_file(format!("\u{feff}server = ' {address}/'\r\nnamespace = \"team\"\r\n"));
    output(&a, "allow");
    for engine in ENGINES {
        let line = format!("{engine} main.mjs");
        run(&a, &line).prints("first 3").compiled(3);
        run(&allowed(a.another()), &line).prints("first 3").compiled(0);
        run(&allowed(a.another()).with("PREHEAT_NAMESPACE", "mine"), &line).compiled(3);
        run(&a.another().with("PREHEAT_SERVER", Server::start().url), &line).compiled(3);
    }
    output(&a, "push --tag v1");
    let plain = project().with("PREHEAT_SERVER", &server.url).with("PREHEAT_NAMESPACE", "team");
    assert_eq!(output(&plain, "tag list"), "v1: 2 programs of main.mjs");
}

#[test]
fn a_process_that_publishes_for_another_reads_it_too() {
    let server = Server::start();
    for (namespace, line) in [("a", "run"), ("b", "node"), ("c", "exec -- node")] {
        let a = with_file(format!("namespace = '{namespace}'")).with("PREHEAT_SERVER", &server.url);
        let a = a.with("PREHEAT_SYNC", "0").with("PREHEAT_TOKEN", "any");
        let line = format!("{line} main.mjs");
        run(&a, &line).prints("first 3");
        let reader =
            || a.another().with("PREHEAT_TOKEN", "preheat-read-only").with("PREHEAT_SYNC", "1");
        eventually(|| run(&reader(), &line).count("compiled") == 0);
    }
}

#[test]
#[ignore = "is slow"]
fn a_server_that_only_it_names_is_shown_no_token() {
    for line in ["run main.mjs", "node main.mjs", "exec -- node main.mjs", "doctor", "tag list"] {
        for is_trusted in [false, true] {
            let listener = TcpListener::bind("127.0.0.1:0").unwrap();
            let address = listener.local_addr().unwrap().to_string();
            let heard = thread::spawn(move || {
                let (mut socket, mut bytes) = (listener.accept().unwrap().0, Vec::new());
                socket.set_read_timeout(Some(std::time::Duration::from_secs(1))).unwrap();
                let _ = socket.read_to_end(&mut bytes);
                bytes.len()
            });
            // Headers are compressed, so it is the token's length that shows.
            let mut random = fastrand::Rng::with_seed(1);
            let token: String = (0..4000).map(|_| random.alphanumeric()).collect();
            let p = allowed(with_file(format!("server = '{address}'")));
            let p = p.with("PREHEAT_TOKEN", format!("preheat-read-{token}"));
            let p = p.with("PREHEAT_SERVER", if is_trusted { &address } else { "" });
            let told = run(&p, line).stderr.contains("name it in PREHEAT_SERVER");
            let length = heard.join().unwrap();
            assert!(length > 100 && (length > 2000) == is_trusted, "{line}: {length} bytes");
            assert_eq!(told, !is_trusted && !line.ends_with(".mjs"), "{line}");
        }
    }
}

#[test]
fn what_its_server_sent_reaches_no_other_project() {
    let server = Server::start();
    run(&project().with("PREHEAT_SERVER", &server.url), "run main.mjs");
    let cloned = allowed(with_file(format!("server = '{}'", server.url)));
    run(&cloned, "run main.mjs").compiled(0);
    let own = project().with("PREHEAT_DIR", cloned.store().to_str().unwrap());
    run(&own, "run main.mjs").compiled(3);

    // Nor the user's own server, by way of this project.
    let (cloned, mine) =
        (allowed(with_file(format!("server = '{}'", server.url))), Server::start());
    run(&cloned, "run main.mjs").compiled(0);
    let trusting = cloned.with("PREHEAT_SERVER", server.url.replace("http://", ""));
    run(&trusting, "run main.mjs").is_warm();
    run(&trusting.with("PREHEAT_SERVER", &mine.url), "run main.mjs").compiled(3);
}

#[test]
fn its_keys_are_demanded_and_cannot_loosen_the_users() {
    let (server, keys) = (Server::start(), project());
    let [theirs, mine] = ["theirs", "mine"].map(|name| output(&keys, &format!("keygen {name}")));
    let reader =
        with_file(format!("trusted_keys = ['{theirs}']")).with("PREHEAT_SERVER", &server.url);
    run(&project().with("PREHEAT_SERVER", &server.url), "node main.mjs");
    run(&reader.another(), "node main.mjs").compiled(3).missed("untrusted");

    let key = keys.root.join("theirs");
    let signer = reader.another().with("PREHEAT_SIGNING_KEY_FILE", key.to_str().unwrap());
    let unsure = run(&signer, "node main.mjs");
    assert!(unsure.stderr.contains("signing needs") && unsure.count("pushed_bytes") == 0);
    run(&signer.with("PREHEAT_TRUSTED_KEYS", &theirs), "exec -- node main.mjs").prints("first 3");
    run(&reader.another(), "node main.mjs").compiled(0);
    run(&reader.with("PREHEAT_TRUSTED_KEYS", mine), "node main.mjs")
        .compiled(3)
        .missed("untrusted");
}

#[test]
fn an_excluded_file_is_neither_kept_nor_published_nor_taken_from_an_older_image() {
    for engine in ENGINES {
        let (server, line) = (Server::start(), format!("{engine} main.mjs"));
        let rules = "exclude = ['./w*.{mjs,cjs}', 'node_modules/sizes/']";
        let p = with_file(rules).with("PREHEAT_SERVER", &server.url);
        p.write("word.mjs", "export const word = 'unspeakable';");
        run(&p, &line).compiled(3);
        let warm = run(&p, &line);
        assert_eq!(warm.prints("unspeakable 3").compiled(2).count("linked"), 0);
        assert!(!holds(&p.store(), "unspeakable"));
        assert!(output(&p, "why").contains("preheat.toml excludes a module"));
        let unbound = p.another();
        unbound.remove("preheat.toml");
        run(&unbound, &line).compiled(2);

        unbound.write("preheat.toml", rules);
        run(&unbound, &line).prints("unspeakable 3").compiled(2).missed("excluded");
        assert_eq!(json(&unbound, "push --tag v1")["pushed"][0]["modules"], 1);
    }
}

#[test]
fn a_file_that_cannot_be_used_names_its_fault_and_turns_the_cache_off() {
    let utf_16 = Vec::from_iter("\u{feff}version = 1".encode_utf16().flat_map(u16::to_le_bytes));
    for (text, fault) in [
        (&b"\ntoken = 'hunter2'"[..], "line 2: unknown field `token`"),
        (b"trusted_key = []", "unknown field `trusted_key`"),
        (b"server = cache:7878", "line 1: "),
        (b"server = 'grpc://cache'", "only http and https"),
        (b"namespace = 'a b'", "namespace: "),
        (b"trusted_keys = ['']", "trusted_keys: it lists no key"),
        (b"exclude = ['src\\secret.js']", "divide its folders with /"),
        (b"exclude = ['{a,b']", "exclude: \"{a,b\""),
        (b"version = 2\nnovel = 1", "this release reads version 1"),
        (&utf_16, "saved as UTF-8"),
        (&[b' '; 70_000], "at most 64 KiB"),
    ] {
        let p = with_file(text);
        for engine in ENGINES {
            let start = run(&p, &format!("{engine} main.mjs"));
            assert_eq!((&*start.missed("disabled").stdout, start.status), ("first 3\n", Some(0)));
            assert!(
                start.stderr.contains(fault) && !start.stderr.contains("hunter2"),
                "{}",
                start.stderr
            );
        }
        run(&p, "why").fails_with(&["/preheat.toml: ", fault]);
    }
}

#[test]
fn only_the_one_in_the_root_names_a_server_or_a_namespace() {
    let p = project();
    p.write("../preheat.toml", "server = 'cache.invalid'");
    p.write("tools/tool.mjs", "import '../main.mjs';");
    p.warm("tools/tool.mjs").prints("first 3");
    run(&p, "allow").fails_with(&["names a server"]);
    p.write("tools/preheat.toml", "namespace = 'tools'");
    let start = p.cached("tools/tool.mjs");
    assert!(start.missed("disabled").stderr.contains("it belongs in the project's root"));
}

#[test]
fn exclusions_hold_for_an_installed_tool_with_a_lockfile_and_for_typescript() {
    let p = with_file("exclude = ['config']");
    p.write("config/plain.cjs", "exports.word = 'unspeakable';");
    p.write("config/typed.mts", "export const word: string = 'unspeakable';");
    p.write("node_modules/tool/yarn.lock", "");
    let tool = "import '../../config/plain.cjs'; import '../../config/typed.mts';";
    p.write("node_modules/tool/cli.mjs", tool);
    p.twice("node_modules/tool/cli.mjs").compiled(2).missed("excluded");
    assert!(!holds(&p.store(), "unspeakable"));
}
