//! `why`, `doctor`, `inspect` and `stats`.

use std::os::unix::fs::PermissionsExt;

use preheat_tests::{Serving, free_address, node_folder};

use super::{json, output, project, run};
use crate::{node::support::Project, support::Server};

/// Why the next start misses.
#[track_caller]
fn why(project: &Project, start: &str) -> String {
    assert_eq!(run(project, start).status, Some(0));
    output(project, "why --last 1").replace("1 of the last 1 start missed the cache.\n\n", "")
}

const FIRST_START: &str =
    "The program had not run in this checkout\n  main.mjs: its first start on Node 24.N\n\n";

#[test]
fn why_names_an_edited_file() {
    let p = project();
    assert_eq!(
        output(&p, "why"),
        "No start in this project has been recorded since the store was last cleared."
    );
    for (engine, word) in [("run", "second"), ("node", "third")] {
        run(&p, &format!("{engine} main.mjs"));
        p.write("word.mjs", format!("export const word = '{word}';"));
        assert_eq!(
            why(&p, &format!("{engine} main.mjs")),
            "A file has changed\n  main.mjs: word.mjs"
        );
    }
    assert_eq!(why(&p, "node main.mjs"), "Nothing was missed in the last 1 start.");
    assert!(output(&p, "why").starts_with("4 of the last 5 starts missed the cache.\n\nA file has changed\n  main.mjs: word.mjs (2 starts)\n"));
    assert_eq!(json(&p, "why")["causes"][0]["reason"], "changed");
}

#[test]
fn why_names_a_new_node_and_a_changed_flag() {
    let p = project();
    run(&p, "node --stack-trace-limit=20 main.mjs");
    assert_eq!(
        why(&p, "node --max-lazy main.mjs"),
        "The options have changed\n  main.mjs: --max-lazy was added, --stack-trace-limit=20 was removed"
    );
    let p = p.with("PATH", node_folder(26).display().to_string());
    assert_eq!(
        why(&p, "node --max-lazy main.mjs"),
        "The engine has changed\n  main.mjs: from Node 24.N to Node 26.N"
    );
    let p = p.with("PREHEAT_NAMESPACE", "other");
    assert_eq!(
        why(&p, "node --max-lazy main.mjs"),
        "The namespace has changed\n  main.mjs: from default to other"
    );
    assert_eq!(
        why(&p, "node --experimental-test-coverage main.mjs"),
        "Caching could have changed what the program does\n  .: Node runs with --experimental-test-coverage"
    );
}

#[test]
fn why_names_an_unreachable_server() {
    assert_eq!(
        why(&project().with("PREHEAT_SERVER", free_address()), "node main.mjs"),
        format!(
            "{FIRST_START}The server failed\n  main.mjs: cannot reach the server: Connection refused (os error 111)"
        )
    );
}

fn serve_with_tokens(host: &Project) -> Serving {
    Serving::start(&mut host.command(&[
        "serve",
        "--listen=127.0.0.1:0",
        "--data=data",
        "--tokens=tokens.toml",
    ]))
}

#[test]
fn why_and_doctor_name_a_refused_token() {
    let host = project();
    let token = output(&host, "token create dev --tokens tokens.toml --read main");
    let server = serve_with_tokens(&host);
    let p = project().with("PREHEAT_SERVER", &server.url).with("PREHEAT_TOKEN", token);
    let refusal =
        "the server refused permission: the token has no read right on the namespace default";
    assert_eq!(
        why(&p, "node main.mjs"),
        format!("{FIRST_START}The token was refused\n  main.mjs: {refusal}")
    );

    let checked = run(&p, "doctor");
    assert!(
        checked.status == Some(3)
            && checked.stdout.contains(&format!("FAULT server       {}: {refusal}", server.url))
    );
    assert!(
        output(&p.with("PREHEAT_NAMESPACE", "main"), "doctor")
            .ends_with("with the right to read main")
    );
}

#[test]
fn why_names_an_untrusted_signature() {
    let server = Server::start();
    let signer = project().with("PREHEAT_SERVER", &server.url);
    let [theirs, ours] = ["keygen theirs", "keygen ours"].map(|line| output(&signer, line));
    let reader = signer.another().with("PREHEAT_TRUSTED_KEYS", ours);
    run(
        &signer.with("PREHEAT_SIGNING_KEY_FILE", "theirs").with("PREHEAT_TRUSTED_KEYS", &theirs),
        "node main.mjs",
    );
    assert_eq!(
        why(&reader, "node main.mjs"),
        format!(
            "{FIRST_START}No trusted key has signed the server's code\n  main.mjs: the signature by \
             {theirs} is wrong, or not trusted for its namespace, and 3 more"
        )
    );
}

#[test]
fn doctor_passes_a_sound_set_up_and_names_each_fault() {
    let sound = json(&project(), "doctor");
    assert!(sound.as_array().unwrap().iter().all(|check| check["ok"] == true), "{sound}");
    assert!(sound[3]["finding"].as_str().unwrap().starts_with("Node 24."));

    for (variable, value, fault) in [
        ("PREHEAT_TIMEOUT_MS", "soon", "FAULT settings     PREHEAT_TIMEOUT_MS"),
        ("PREHEAT_DIR", "main.mjs/store", "FAULT store        cannot use the local store"),
        ("PATH", "/absent", "FAULT node         cannot run node"),
        ("PATH", node_folder(18).to_str().unwrap(), "without the cache: Node v18."),
        ("NODE_DISABLE_COMPILE_CACHE", "1", "without the cache: NODE_DISABLE_COMPILE_CACHE is set"),
        ("PREHEAT_SIGNING_KEY_FILE", "absent.key", "FAULT keys         cannot use the credentials"),
        ("PREHEAT_SERVER", &free_address(), "cannot reach the server"),
    ] {
        let checked = run(&project().with(variable, value), "doctor");
        assert!(checked.status == Some(3) && checked.stdout.contains(fault), "{}", checked.stdout);
    }
}

#[test]
fn inspect_shows_packages_and_a_graph_in_which_names_stay_text() {
    let p = project();
    p.write("main.mjs", "import './a\" -> b.mjs'; import 'sizes'; import '@scope/one/x.mjs';");
    p.write("a\" -> b.mjs", "import 'sizes';");
    p.write("node_modules/@scope/one/x.mjs", " ".repeat(300));
    run(&p, "run main.mjs").prints("");
    assert_eq!(
        Vec::from_iter(output(&p, "inspect").lines().skip(1)),
        [
            "  package       modules     source",
            "  @scope/one          1      300 B ██████████████████████████████",
            "  (the project)       2       81 B █████████",
            "  sizes               1       19 B ██",
        ]
    );
    assert_eq!(
        output(&p, "inspect --dot main.mjs"),
        r#"digraph "main.mjs" {
  0 [label="node_modules/sizes/index.cjs"];
  1 [label="a\" -> b.mjs"];
  1 -> 0;
  2 [label="node_modules/@scope/one/x.mjs"];
  3 [label="main.mjs"];
  3 -> 0;
  3 -> 1;
  3 -> 2;
}"#
    );
    assert_eq!(json(&p, "inspect")[0]["modules"], 4);
}

#[test]
fn stats_count_the_hits_here_and_what_the_server_holds() {
    let server = Server::start();
    let p = project().with("PREHEAT_SERVER", &server.url);
    (0..4).for_each(|_| drop(run(&p, "run main.mjs")));
    assert!(output(&p, "stats").starts_with(
        "starts   3 of the last 4 compiled nothing\nmodules  9 of 12 were cached (75.0%)\ntime     the cache "
    ));
    assert!(output(&p, "stats").contains("\nstore    1 program and 3 payloads"));
    let stats = json(&p, "stats");
    assert_eq!([&stats["server"]["programs"], &stats["server"]["blobs"]], [1, 6]);
}

#[test]
fn a_miss_costs_time_and_a_hit_saves_by_the_size_of_its_sources() {
    let p = project();
    p.write("large.cjs", format!("/*{}*/", " ".repeat(2 << 20)));
    let saved = |line: &str| run(&p, line).report["saved_ms"].as_i64().unwrap();
    let mut sum = 0;
    for engine in ["node", "run"] {
        // The first warm start still saves something, in a time that varies.
        let [miss, first_hit, hit] = [(); 3].map(|()| saved(&format!("{engine} large.cjs")));
        assert!(miss < 0 && hit > 10, "{miss} {hit}");
        sum += miss + first_hit + hit;
    }
    assert_eq!(json(&p, "stats")["saved_ms"], sum);
    let summary = run(&p, "exec --summary -- node large.cjs");
    let ms = &summary.report["saved_ms"];
    assert!(summary.stderr.ends_with(&format!("the cache saved an estimated {ms} ms.\n")));
}

#[test]
fn no_start_is_noted_in_a_store_that_others_can_write() {
    let p = project();
    run(&p, "node main.mjs");
    let (folder, list) = (p.store().join("v1"), p.store().join("v1/starts"));
    let before = fs_err::read(&list).unwrap();
    fs_err::set_permissions(folder, PermissionsExt::from_mode(0o777)).unwrap();
    run(&p, "node main.mjs").prints("first 3").missed("store_unusable");
    assert!(fs_err::read(list).unwrap() == before);
}

#[track_caller]
fn store_fault(p: &Project, line: &str, parts: &[&str]) {
    let checked = run(p, line);
    let fault = checked.stdout.lines().find(|line| line.starts_with("FAULT store"));
    let says_all = fault.is_some_and(|fault| parts.iter().all(|part| fault.contains(part)));
    assert!(checked.status == Some(3) && says_all, "{}", checked.stdout);
}

#[test]
fn doctor_fails_if_a_store_that_is_only_read_has_no_usable_image() {
    let baked = project();
    let moved = || {
        let p = baked.another().with("PREHEAT_DIR", baked.store().to_str().unwrap());
        p.with("PREHEAT_READ_ONLY", "1")
    };
    output(&baked, "doctor");
    store_fault(&moved(), "doctor", &["holds 0 programs, has no usable image", "`preheat train`"]);

    run(&baked, "node --expose-gc main.mjs");
    let doctor = "doctor -- --expose-gc";
    assert!(output(&moved(), doctor).contains("holds 1 program; it serves main.mjs\n"));
    store_fault(&moved(), "doctor", &["filled for Node 24.", "options after `--`"]);
    store_fault(
        &moved().with("PREHEAT_NAMESPACE", "main"),
        doctor,
        &["another namespace than main"],
    );
    let other = moved();
    super::FILES.iter().for_each(|(name, _)| other.write(name, "{}"));
    store_fault(&other, doctor, &["the files have changed", "`preheat train`"]);
    other.remove("main.mjs");
    store_fault(&other, doctor, &["none of its programs starts at a file there"]);
    baked.stored(".image").iter().for_each(|image| fs_err::remove_file(image).unwrap());
    store_fault(&moved(), doctor, &["has no usable image"]);
}

#[test]
fn doctor_finds_the_image_of_a_package_that_has_settings_of_its_own() {
    let p = project();
    p.write("apps/web/preheat.toml", format!("trusted_keys = ['{}']", output(&p, "keygen key")));
    p.write("apps/web/main.cjs", "");
    run(&p, "node apps/web/main.cjs");
    let found = output(&p.with("PREHEAT_READ_ONLY", "1"), "doctor");
    assert!(found.contains("it serves apps/web/main.cjs"), "{found}");
}

#[test]
fn doctor_fails_if_the_store_is_over_its_cap_or_open_to_its_group() {
    let p = project();
    run(&p, "run main.mjs");
    let p = p.with("PREHEAT_DIR_MAX_SIZE", "100kB");
    store_fault(&p, "doctor", &["over its cap of 97.7 KiB", "raise PREHEAT_DIR_MAX_SIZE"]);
    run(&p, "run main.mjs").is_warm();

    let (p, store) = (p.with("PREHEAT_DIR_MAX_SIZE", ""), |p: &Project| p.store().join("v1"));
    fs_err::set_permissions(store(&p), PermissionsExt::from_mode(0o2770)).unwrap();
    let remedy = format!("chmod -R go-w {}", store(&p).display());
    store_fault(&p, "doctor", &["fsGroup", &remedy]);
    assert!(p.program("sh").args(["-c", &remedy]).status().unwrap().success());
    output(&p, "doctor");
}

#[test]
fn push_says_when_the_run_was_under_another_namespace() {
    let server = Server::start();
    let p = project();
    run(&p, "run main.mjs");
    let p = p.with("PREHEAT_SERVER", &server.url).with("PREHEAT_NAMESPACE", "main");
    let words = "main.mjs last ran under the namespace default, and this command is under main";
    for line in ["push --tag v1", "push --tag v1 main.mjs"] {
        run(&p, line).fails_with(&[words, "set the same PREHEAT_NAMESPACE"]);
    }
    run(&p, "run main.mjs");
    output(&p, "push --tag v1");
    p.execute(p.command(&["run", "main.mjs"]).env("PREHEAT_NAMESPACE", "default"));
    let pushed = run(&p, "push --tag v1");
    assert!(pushed.status == Some(0) && pushed.stderr.contains(words), "{}", pushed.stderr);
}
