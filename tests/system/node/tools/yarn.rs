//! Yarn's Plug'n'Play, which loads packages from archives.

use std::path::Path;

use crate::{node::support::Project, support::Run};

const PROJECT: &[(&str, &str)] = &[
    (
        "package.json",
        r#"{ "name": "app", "dependencies": { "dep": "file:./dep", "peer": "file:./peer" } }"#,
    ),
    ("yarn.lock", ""),
    (
        ".yarnrc.yml",
        "enableGlobalCache: false\nenableTelemetry: false\nenableNetwork: false\n\
         enableImmutableInstalls: false\npnpEnableEsmLoader: true\n",
    ),
    ("main.cjs", "console.log(require('dep'), require('peer'));"),
    (
        "main.mjs",
        "import word from 'dep/word.mjs'; import peer from 'peer'; console.log(word, peer);",
    ),
    ("dep/package.json", r#"{ "name": "dep", "version": "1.0.0" }"#),
    ("dep/index.js", "module.exports = 'plumless';"),
    ("dep/word.mjs", "export default 'plumless';"),
    // A package with a peer is loaded by a path that does not exist.
    (
        "peer/package.json",
        r#"{ "name": "peer", "version": "1.0.0", "peerDependencies": { "dep": "*" } }"#,
    ),
    ("peer/index.js", "module.exports = require('dep');"),
];

fn yarn(p: &Project, is_cached: bool, arguments: &[&str]) -> Run {
    let yarn = Path::new(env!("CARGO_MANIFEST_DIR")).join("tools/node_modules/.bin/yarn");
    let mut command =
        if is_cached { p.command(&["exec", "--", "node"]) } else { p.program("node") };
    p.finish(command.arg(yarn).args(arguments).env("HOME", p.root.parent().unwrap()))
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn files_in_archives_get_bytecode_and_follow_an_upgrade() {
    let p = Project::new(24, PROJECT).with("NODE_NO_WARNINGS", "1");
    for word in ["plumless", "buckeroo"] {
        p.write("dep/index.js", format!("module.exports = '{word}';"));
        p.write("dep/word.mjs", format!("export default '{word}';"));
        yarn(&p, false, &["install"]).passes();
        for entry in ["main.cjs", "main.mjs"] {
            let run = |is_cached| yarn(&p, is_cached, &["node", entry]);
            let (plain, first, second) = (run(false), run(true), run(true));
            first.ends_as(plain.prints(&format!("{word} {word}")));
            let lines = second.ends_as(&plain).hit().report["lines"].as_array().unwrap().iter();
            let own = lines.filter(|line| line["entry"].as_str().unwrap().ends_with(entry));
            let cached: u64 = own.map(|line| line["cached"].as_u64().unwrap()).sum();
            assert!(cached >= 3, "{}", second.report);
        }
    }
    let why = p.preheat(&["why", "--last", "1"]).stdout;
    assert!(!why.contains("first time"), "{why}");
}
