//! `PREHEAT_VERIFY`, which compares each replay with Node's own answer.

use super::support::{FULL, Project};

/// Replaces `path.resolve`, which Node's resolver calls, and hides that from the loader.
const REDIRECTING: &str = "
    const path = require('path'), { resolve } = path, { TO } = process.env;
    const patch = (...parts) => resolve(...parts).replace('usual.cjs', TO);
    const get = () => (new Error().stack.split('\\n')[2].includes('node:preheat') ? resolve : patch);
    if (TO) Object.defineProperty(path, 'resolve', { get });
    try { console.log(require('./usual.cjs')); } catch (error) { console.log(error.code); }";

const FILES: &[(&str, &str)] = &[
    ("main.mjs", "import './ballast/index.mjs'; import './main.cjs';"),
    ("main.cjs", REDIRECTING),
    ("usual.cjs", "module.exports = 'usual';"),
    ("other.cjs", "module.exports = 'other';"),
];

#[test]
fn every_replay_is_verified_and_the_bytecode_is_still_served() {
    for p in Project::on(FULL, FILES) {
        let replayed = p.warm("main.mjs").count("replayed");
        let verified = p.once("PREHEAT_VERIFY=1 main.mjs");
        let counts = ["verified", "replayed", "linked"].map(|name| verified.hit().count(name));
        assert!(replayed > 20 && counts == [replayed, 0, 0], "{}", verified.report);
    }
}

#[test]
fn where_the_two_differ_nodes_answer_counts_and_the_user_is_told() {
    for p in Project::on(FULL, FILES) {
        p.warm("main.cjs").prints("usual");
        for (to, output, cause) in [
            ("other.cjs", "other\n", "other.cjs, and not to"),
            ("gone.cjs", "MODULE_NOT_FOUND\n", "no file"),
        ] {
            let run = p.cached(&format!("PREHEAT_VERIFY=1 TO={to} main.cjs"));
            assert_eq!(run.missed("wrong_replay").stdout, output);
            assert!(run.stderr.contains("would have been wrong") && run.stderr.contains(cause));
        }
    }
}
