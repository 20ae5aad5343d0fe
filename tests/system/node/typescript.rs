//! TypeScript that Node strips itself.

use super::support::{FULL, Project};

const PROGRAM: &[(&str, &str)] = &[
    (
        "main.mts",
        "import './ballast/index.mjs'; import { word } from './word.mts'; import old from './old.cts';
         interface Shown { text: string }
         const shown: Shown = { text: word() };
         console.log(shown.text, old.word(), String(word));",
    ),
    ("word.mts", "export const word = (): string => 'plumless';"),
    ("old.cts", "exports.word = (): string => 'plumless';"),
];

#[test]
fn stripped_modules_are_warm_and_follow_an_edit_that_keeps_length_and_crc() {
    for p in Project::on(FULL, PROGRAM) {
        assert!(p.warm("main.mts").stdout.starts_with("plumless plumless ()  "));
        for (name, text) in &PROGRAM[1..] {
            p.write(name, text.replace("plumless", "buckeroo"));
        }
        assert!(p.warm("main.mts").stdout.starts_with("buckeroo buckeroo ()  "));
    }
}

#[test]
fn a_warm_start_strips_nothing_where_nodes_own_cache_would_not() {
    let main =
        "const stripper: boolean = process.moduleLoadList.some((name) => name.includes('amaro'));
                console.log(stripper);";
    for p in Project::on(&[24, 26], &[("main.ts", main), ("main.mts", main)]) {
        for entry in ["main.ts", "main.mts"] {
            for loads_the_stripper in ["true", "false"] {
                p.plain(&format!("NODE_COMPILE_CACHE=theirs {entry}")).prints(loads_the_stripper);
            }
            p.cached(entry).prints("true");
            p.cached(entry).prints("false").hit();
        }
    }
}

#[test]
fn what_node_refuses_to_strip_stays_refused() {
    let files = [
        ("main.ts", "const dep: unknown = require(process.argv[2]); console.log(dep);"),
        ("own.ts", "module.exports = 1 as number;"),
        ("node_modules/dep/index.ts", "module.exports = 1 as number;"),
        ("enum.ts", "enum Colour { Red } module.exports = Colour.Red;"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.ts ./own.ts").prints("1");
        p.once("main.ts dep/index.ts").fails_with(&["ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING"]);
        p.once("--no-experimental-strip-types main.ts ./own.ts").fails_with(&["SyntaxError"]);
        if p.major < 26 {
            assert_eq!(p.twice("--experimental-transform-types main.ts ./enum.ts").stdout, "0\n");
        }
        p.once("main.ts ./enum.ts").fails_with(&["ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX"]);
    }
}
