//! Tools that set variables, mock files, reload modules or run tasks.

use super::workspace::Workspace;
use crate::support::Server;

fn with(package: &str, files: &[(&str, &str)]) -> Workspace {
    let workspace = Workspace::new(package);
    for (name, text) in files {
        workspace.write(&format!("packages/{package}/{name}"), text);
    }
    workspace
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn dotenv_sets_the_users_node_options() {
    let files = [
        (".env", "NODE_OPTIONS=--require ./setup.cjs"),
        ("setup.cjs", "globalThis.word = 'set up';"),
        ("main.cjs", "console.log(globalThis.word, process.env.NODE_OPTIONS);"),
    ];
    let run = with("scripts", &files).twice("dotenv -- node main.cjs");
    run.prints("set up --require ./setup.cjs").hit().hit_in(1, "main.cjs");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn mock_fs_hides_and_replaces_files_that_the_image_has() {
    let main = "const mock = require('mock-fs');
                if (process.argv[2]) mock({ 'word.cjs': 'module.exports = \"mocked\";' });
                const load = (name) => { try { return require(name); } catch (error) { return error.code; } };
                const words = [load('./word.cjs'), load('./other.cjs')];
                mock.restore();
                console.log(words.join());";
    let files = [
        ("main.cjs", main),
        ("word.cjs", "module.exports = 'word';"),
        ("other.cjs", "module.exports = 'other';"),
    ];
    let scripts = with("scripts", &files);
    scripts.twice("node main.cjs").prints("word,other").hit();
    scripts.twice("node main.cjs mock").passes().mentions("mocked,").hit();
    scripts.once("node main.cjs").prints("word,other").hit();
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn import_fresh_reloads_within_a_small_heap() {
    let rules = format!("exports.count = 0; exports.text = () => '{}';", "-".repeat(40_000));
    let old = "const importFresh = require('import-fresh-3');
               let sum = 0;
               for (let round = 0; round < 3000; round++) sum += ++importFresh('./rules.cjs').count;
               console.log(sum);";
    let new = "import createImportFresh from 'import-fresh';
               const importFresh = createImportFresh(import.meta.url);
               for (let round = 0; round < 3; round++) console.log((await importFresh('./count.mjs')).next());";
    let count = "let count = 0; export const next = () => ++count;";
    let files = [("rules.cjs", &*rules), ("old.cjs", old), ("new.mjs", new), ("count.mjs", count)];
    let scripts = with("scripts", &files);
    scripts.twice("node --max-old-space-size=48 old.cjs").prints("3000").hit();
    scripts.twice("node new.mjs").prints("1\n1\n1").hit();
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn turbos_strict_tasks_use_the_store_and_the_server_that_exec_was_given() {
    let package = r#"{ "name": "tasks", "packageManager": "npm@11.0.0", "scripts": { "build": "node task.cjs" } }"#;
    let files = [
        ("package.json", package),
        ("package-lock.json", r#"{ "lockfileVersion": 3, "packages": {} }"#),
        (".npmrc", "update-notifier=false\nloglevel=silent"),
        ("turbo.json", r#"{ "tasks": { "build": { "cache": false } } }"#),
        ("task.cjs", "console.log('task', process.env.PREHEAT_DIR, process.env.NODE_OPTIONS);"),
    ];
    let (server, scripts) = (Server::start(), Workspace::new("scripts"));
    files.iter().for_each(|(name, text)| scripts.write(&format!("../tasks/{name}"), text));
    let turbo = "cd ~/tasks && TURBO_TELEMETRY_DISABLED=1 turbo run build --no-update-notifier | grep task.u";
    let shared = format!("export PREHEAT_SERVER={}; {turbo}", server.url);

    scripts.twice(&shared).passes().mentions("task undefined undefined").hit_in(1, "task.cjs");
    fs_err::remove_dir_all(scripts.store()).unwrap();
    assert!(scripts.once(&shared).hit_in(1, "task.cjs").count("fetched_bytes") > 0);
    let disabled = scripts.once(&format!("export PREHEAT_DISABLE=1; {turbo}"));
    assert_eq!(disabled.passes().count("modules"), 0);
    assert!(!scripts.root.with_file_name(".cache/preheat").exists());
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn next_builds_a_site_under_the_users_own_preload() {
    let files = [
        ("setup.cjs", "globalThis.word = 'preloaded';"),
        (
            "pages/index.js",
            "export const getStaticProps = () => ({ props: { word: globalThis.word } });
                            export default ({ word }) => <p>{word}</p>;",
        ),
    ];
    let build = "rm -rf .next && NEXT_TELEMETRY_DISABLED=1 NODE_OPTIONS=\"$NODE_OPTIONS --require $PWD/setup.cjs\" \
                 next build >log 2>&1 && grep -o '<p>[a-z]*</p>' .next/server/pages/index.html || cat log";
    let run = with("site", &files).twice(build);
    run.prints("<p>preloaded</p>");
    let lines = run.report["lines"].as_array().unwrap();
    let warm = lines.iter().filter(|line| line["cached"].as_u64() > Some(0)).count();
    assert!(warm > 1 && run.count("compiled") * 20 < run.count("cached"), "{}", run.report);
}

#[test]
#[cfg(target_arch = "x86_64")]
fn deno_runs_below_exec() {
    let files = [("main.mjs", "import './part.cjs'; console.log('deno');"), ("part.cjs", "")];
    let runtimes = with("runtimes", &files);
    for flags in ["", "--allow-all"] {
        let deno = "DENO_NO_UPDATE_CHECK=1 node_modules/@deno/linux-x64-glibc/deno";
        runtimes.once(&format!("{deno} run --no-config {flags} main.mjs")).prints("deno");
    }
}
