//! Node's errors, warnings and stacks read the same when the start is warm.

use super::{
    either::Either,
    support::{ALL, FULL, Project},
};

#[test]
fn an_uncaught_error_shows_its_line_and_the_programs_frames() {
    let files = [
        ("main.mjs", "import './ballast/index.mjs'; import fail from './fail.mjs';\nfail();"),
        (
            "fail.mjs",
            "// é\nfunction inner() {\n  null.é;\n}\nexport default function outer() { inner(); };",
        ),
    ];
    for p in Either::each(&files) {
        p.warm("main.mjs").fails_with(&["  null.é;", "at inner (", &p.spell("fail.mjs:3:8")]);
    }
}

#[test]
fn a_syntax_error_and_broken_json_are_reported_by_node() {
    let main = "import './ballast/index.mjs'; import './bad.mjs';";
    for p in Either::each(&[("main.mjs", main), ("bad.mjs", "let a = 1;")]) {
        p.cached("main.mjs").prints("");
        p.write("bad.mjs", "let a = (;");
        p.twice("main.mjs").fails_with(&["let a = (;", "SyntaxError"]);
    }
    for p in Project::on(ALL, &[("main.js", "require('./data');"), ("data.json", "[1]")]) {
        p.cached("main.js").prints("");
        p.write("data.json", "[1,");
        p.twice("main.js").fails_with(&["data.json", "SyntaxError"]);
    }
}

#[test]
fn a_missing_export_and_a_format_mistake_get_nodes_hints() {
    let files = [
        ("missing.mjs", "import './ballast/index.mjs'; import { absent } from './a.cjs';"),
        ("a.cjs", "module.exports = {};"),
        ("requires.mjs", "import './ballast/index.mjs'; require('./a.cjs');"),
        ("imports.cjs", "import './a.cjs';"),
        ("short.mjs", "import './ballast/index.mjs'; import './ballast';"),
    ];
    for p in Project::on(FULL, &files) {
        p.twice("missing.mjs").fails_with(&["absent", "SyntaxError"]);
        p.twice("requires.mjs").fails_with(&["require is not defined in ES module scope"]);
        p.twice("imports.cjs").fails_with(&["Cannot use import statement outside a module"]);
        p.twice("short.mjs").fails_with(&["ERR_UNSUPPORTED_DIR_IMPORT"]);
    }
}

#[test]
fn an_await_that_never_ends_is_status_13() {
    let main = "import './ballast/index.mjs'; await new Promise(() => {});";
    for p in Project::on(FULL, &[("main.mjs", main)]) {
        let run = p.warm("main.mjs");
        assert_eq!(
            (run.status, run.stderr.contains("unsettled top-level await")),
            (Some(13), true)
        );
    }
}

#[test]
fn es_syntax_in_a_package_without_a_type_is_detected_and_warned_about() {
    let files = [
        ("entry.js", "import './ballast/index.mjs'; console.log(typeof require);"),
        ("imports.mjs", "import './ballast/index.mjs'; import './entry.js';"),
        ("requires.cjs", "require('./entry.js'); require('./redeclares.js');"),
        ("redeclares.js", "const module = 1; console.log(typeof exports);"),
        ("quiet.mjs", "import './ballast/index.mjs'; import 'dep';"),
        ("node_modules/dep/package.json", r#"{ "exports": "./index.js" }"#),
        ("node_modules/dep/index.js", "console.log(typeof require); export {};"),
    ];
    for p in Project::on(FULL, &files) {
        for entry in ["entry.js", "imports.mjs"] {
            let run = p.warm(entry);
            assert_eq!(run.stdout, "undefined\n");
            assert!(run.stderr.contains("MODULE_TYPELESS_PACKAGE_JSON"), "{}", run.stderr);
        }
        p.warm("requires.cjs").prints("undefined\nundefined");
        p.warm("quiet.mjs").prints("undefined");
        assert_eq!(p.once("--no-experimental-detect-module quiet.mjs").status, Some(1));
    }
}

#[test]
fn a_main_that_names_no_file_is_still_deprecated() {
    let files = [
        ("main.js", "require('dep');"),
        ("node_modules/dep/package.json", r#"{ "main": "absent.js" }"#),
        ("node_modules/dep/index.js", ""),
    ];
    for p in Project::on(ALL, &files) {
        assert!(p.warm("main.js").stderr.contains("DEP0128"));
    }
}

#[test]
fn deprecated_ways_to_reach_an_es_package_are_still_deprecated() {
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs'; import 'bare'; import 'short'; import 'slashes/x';",
        ),
        ("node_modules/bare/package.json", r#"{ "type": "module" }"#),
        ("node_modules/bare/index.js", ""),
        ("node_modules/short/package.json", r#"{ "type": "module", "main": "lib" }"#),
        ("node_modules/short/lib.js", ""),
        ("node_modules/slashes/package.json", r#"{ "exports": { "./x": "./lib//x.mjs" } }"#),
        ("node_modules/slashes/lib/x.mjs", ""),
    ];
    for p in Project::on(FULL, &files) {
        let stderr = p.warm("main.mjs").stderr;
        assert_eq!(["DEP0151", "DEP0166"].map(|code| stderr.matches(code).count()), [2, 1]);
    }
}

#[test]
fn warnings_that_depend_on_the_caller_or_on_a_cycle_are_kept() {
    let files = [
        ("main.js", "require('dep'); console.log('own'); new Buffer(1); require('./cycle');"),
        ("cycle.js", "require('./main').absent;"),
        ("quiet.js", "require('dep');"),
        ("node_modules/dep/index.js", "new Buffer(1);"),
    ];
    for p in Project::on(ALL, &files) {
        let stderr = p.warm("main.js").stderr;
        assert!(stderr.contains("DEP0005") && stderr.contains("circular dependency"), "{stderr}");
        p.warm("quiet.js").prints("");
        assert!(p.warm("--pending-deprecation quiet.js").stderr.contains("DEP0005"));
    }
}

/// Maps the first line to line 7 of `original.ts`.
const MAP: &str = r#"{"version":3,"sources":["original.ts"],"names":[],"mappings":"AAMA"}"#;
const INLINE_MAP: &str = "data:application/json;base64,eyJ2ZXJzaW9uIjozLCJzb3VyY2VzIjpbIm9yaWdpbmFsLnRzIl0sIm5hbWVzIjpbXSwibWFwcGluZ3MiOiJBQU1BIn0=";

#[test]
fn source_maps_apply_however_they_are_switched_on() {
    let main = "import './ballast/index.mjs';
                if (process.argv[2]) process.setSourceMapsEnabled(true);
                console.log((await import('./beside.mjs')).default, (await import('./inline.mjs')).default);";
    let position =
        "export default new Error().stack.match(/\\w+\\.\\w+:\\d+/)[0];\n//# sourceMappingURL=";
    for p in Either::each(&[("main.mjs", main), ("beside.map", MAP)]) {
        p.write("beside.mjs", &format!("{position}beside.map"));
        p.write("inline.mjs", &format!("{position}{INLINE_MAP}"));
        p.warm("main.mjs").prints(&p.spell("beside.mjs:1 inline.mjs:1"));
        for line in ["--enable-source-maps main.mjs", "main.mjs enable"] {
            let run = p.twice(line);
            assert!(
                run.prints("original.ts:7 original.ts:7").count("cached") >= 22,
                "{}",
                run.report
            );
        }
        p.write("beside.map", &MAP.replace("AAMA", "AAOA"));
        p.once("--enable-source-maps main.mjs").prints("original.ts:8 original.ts:7");
    }
}

#[test]
fn a_deprecated_built_in_is_blamed_on_the_program_and_not_on_its_packages() {
    let files = [
        ("own.cjs", "require('punycode');"),
        ("main.cjs", "require('old');"),
        ("node_modules/old/index.js", "require('punycode');"),
    ];
    for p in Project::on(FULL, &files) {
        assert!(p.warm("own.cjs").stderr.contains("DEP0040"));
        p.warm("main.cjs");
    }
}
