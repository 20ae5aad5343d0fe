//! The files in `deploy/`, as far as they can be checked with no container engine.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use preheat_cache_server::Config;
use preheat_tests::{http_get, isolated, server_program};

use crate::{
    fixtures::{Program, modules},
    harness::{PREHEAT, Process, files_in},
};

fn deploy() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../deploy")
}

#[track_caller]
fn output(command: &mut Command) -> String {
    let output = command.current_dir(deploy()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{command:?}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-".contains(c)).filter(|w| !w.is_empty())
}

#[test]
fn every_metric_variable_flag_and_setting_that_they_name_exists() {
    // Nothing listens on this port, and a server that has a bucket reports on it all the same.
    let bucket =
        format!("url = 's3://none'\nendpoint = 'http://{}'", preheat_tests::free_address());
    let server = Process::start(&format!("[bucket]\n{bucket}"));
    Program::new(modules([1])).fetch(&server.remote());
    preheat_tests::eventually(|| server.status()["calls"].is_object());
    let metrics = http_get(&server.monitoring(), "/metrics").unwrap().1;
    let help = |command: &str| output(isolated(PREHEAT).args([command, "--help"]));
    let variables = help("serve") + include_str!("../../docs/reference.md");

    let mut checked = 0;
    let mut expect = |name: &str, known: &str| {
        assert!(words(known).any(|word| word == name), "there is no {name}");
        checked += 1;
    };
    for text in files_in(&deploy()).iter().map(|file| fs::read_to_string(file).unwrap()) {
        words(&text).filter(|w| w.starts_with("preheat_")).for_each(|name| expect(name, &metrics));
        let named = words(&text).filter(|word| word.starts_with("PREHEAT_") && word.len() > 8);
        named.for_each(|name| expect(name, &variables));
        for line in text.lines().map(|line| line.replace("args: [", "preheat ")) {
            let mut words = words(&line).skip_while(|word| *word != "preheat").skip(1);
            let commands = ["serve", "warm", "push", "train"];
            let Some(command) = words.next().filter(|word| commands.contains(word)) else {
                continue;
            };
            let flags = words.filter(|word| word.starts_with("--") && word.len() > 2);
            flags.for_each(|flag| expect(flag, &help(command)));
        }
    }
    assert!(checked > 35, "{checked}");
    Config::read(&deploy().join("kubernetes/server.toml")).unwrap();
}

#[test]
#[ignore = "needs systemd-analyze, promtool and the programs of tests/servers/install"]
fn each_passes_the_checker_of_its_own_tool() {
    let folder = tempfile::tempdir().unwrap();
    let unit = fs::read_to_string(deploy().join("systemd/preheat.service")).unwrap();
    let installed = folder.path().join("preheat.service");
    fs::write(&installed, unit.replace("/usr/local/bin/preheat", PREHEAT)).unwrap();
    output(isolated("systemd-analyze").arg("verify").arg(&installed));
    output(
        isolated("systemd-analyze")
            .args(["security", "--offline=true", "--threshold=20"])
            .arg(installed),
    );

    let rendered = output(server_program("kubectl").args(["kustomize", "kubernetes"]));
    assert_eq!(rendered.matches("\nkind: ").count(), 5);
    output(server_program("docker-compose").args(["--file", "container/compose.yaml", "config"]));
    output(server_program("actionlint").arg("ci/publish.yml"));

    let dashboard = fs::read_to_string(deploy().join("monitoring/dashboard.json")).unwrap();
    let dashboard: serde_json::Value =
        serde_json::from_str(&dashboard.replace("$__rate_interval", "5m")).unwrap();
    let panels = dashboard["panels"].as_array().unwrap().iter();
    let rules = panels.map(|p| serde_json::json!({ "alert": format!("P{}", p["id"]), "expr": p["targets"][0]["expr"] }));
    let queries = folder.path().join("queries.yml");
    let group =
        serde_json::json!({ "groups": [{ "name": "panels", "rules": Vec::from_iter(rules) }] });
    fs::write(&queries, group.to_string()).unwrap();
    output(isolated("promtool").args(["check", "rules", "monitoring/alerts.yml"]).arg(queries));
}
