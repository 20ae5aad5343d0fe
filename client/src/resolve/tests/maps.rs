//! `"exports"` and `"imports"`.

use super::fixture::{Recorder, Tree};
use crate::resolve::{
    Mode::{Import, Require},
    ResolveError, Resolver,
};

const A: &str = "node_modules/p/a.js";
const B: &str = "node_modules/p/b.js";
const NESTED: &str = "node_modules/p/lib/x/x.js";
const NOT_EXPORTED: &str = "ERR_PACKAGE_PATH_NOT_EXPORTED";
const BAD_TARGET: &str = "ERR_INVALID_PACKAGE_TARGET";
const BAD_CONFIG: &str = "ERR_INVALID_PACKAGE_CONFIG";
const BAD_SPECIFIER: &str = "ERR_INVALID_MODULE_SPECIFIER";

fn exporting(exports: &str) -> Tree {
    let json = format!(r#"node_modules/p/package.json = {{"main": "b.js", "exports": {exports}}}"#);
    Tree::new(&[&json, A, B, NESTED])
}

/// Each case is a value of `"exports"`, then what the package's name leads to.
#[track_caller]
fn check_main(cases: &[(&str, &str)]) {
    for &(exports, expected) in cases {
        exporting(exports).check_both("main.js", &[("p", expected)]);
    }
}

#[test]
fn exports_hide_what_they_do_not_list() {
    for exports in [r#""./a.js""#, r#"["./a.js"]"#, r#"{"node": "./a.js"}"#, r#"{".": "./a.js"}"#] {
        exporting(exports).check_both("main.js", &[("p", A), ("p/b.js", NOT_EXPORTED)]);
    }
    check_main(&[("{}", NOT_EXPORTED), ("[]", NOT_EXPORTED)]);
}

#[test]
fn exports_of_the_wrong_type_are_ignored() {
    check_main(&[("null", B), ("false", B), ("1", B)]);
}

#[test]
fn the_first_matching_condition_wins() {
    check_main(&[
        (r#"{"default": "./a.js", "node": "./b.js"}"#, A),
        (r#"{"browser": "./a.js", "node": "./b.js", "default": "./a.js"}"#, B),
        (r#"{"node": {"browser": "./a.js"}, "default": "./b.js"}"#, B),
        (r#"{"node": null, "default": "./b.js"}"#, NOT_EXPORTED),
        (r#"{"node": [], "default": "./b.js"}"#, NOT_EXPORTED),
        (r#"{"node": "./b.js", "default": "./b.js", "node": "./a.js"}"#, A),
    ]);
    let tree = exporting(r#"{"import": "./a.js", "require": "./b.js"}"#);
    tree.check("main.js", Import, &[("p", A)]);
    tree.check("main.js", Require, &[("p", B)]);
}

#[test]
fn the_node_condition_is_not_implied() {
    let tree = exporting(r#"{"node": "./a.js", "default": "./b.js"}"#);
    let importer = tree.root.join("main.js");
    let found = Resolver::new(Vec::new()).resolve(&mut Recorder::default(), &importer, "p", Import);
    assert_eq!(tree.relative(&found.unwrap().path), B);
}

#[test]
fn an_array_skips_invalid_targets_but_not_absent_files() {
    check_main(&[
        (r#"["bad", 1, null, {"browser": "./b.js"}, "./a.js"]"#, A),
        (r#"[null, "bad"]"#, BAD_TARGET),
        (r#"["bad", null]"#, NOT_EXPORTED),
        (r#"{"node": [{"browser": "./a.js"}], "default": "./b.js"}"#, B),
    ]);
    exporting(r#"["./absent.js", "./a.js"]"#).check("m.js", Require, &[("p", "MODULE_NOT_FOUND")]);
}

#[test]
fn a_target_is_an_exact_url() {
    let tree = exporting(r#"{".": "./%61.js?x", "./short": "./a", "./folder": "./lib"}"#);
    let absent = "MODULE_NOT_FOUND";
    tree.check("main.js", Require, &[("p", A), ("p/short", absent), ("p/folder", absent)]);
    tree.check(
        "main.js",
        Import,
        &[("p", "node_modules/p/a.js?x"), ("p/folder", "ERR_UNSUPPORTED_DIR_IMPORT")],
    );
}

#[test]
fn a_target_cannot_leave_its_package() {
    for target in [
        "a.js",
        "/a.js",
        "../p/a.js",
        "./lib/../a.js",
        "././a.js",
        "./%2e%2E/p/a.js",
        "./.\\t./q/a.js",
        "./lib\\\\..\\\\a.js",
        "./NODE_modules/q/a.js",
        "node:fs",
        "",
    ] {
        check_main(&[(&format!("\"{target}\""), BAD_TARGET)]);
    }
}

#[test]
fn malformed_exports_are_refused() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    check_main(&[
        (r#"{".": "./a.js", "node": "./a.js"}"#, BAD_CONFIG),
        (r#"{"node": "./a.js", "0": "./a.js"}"#, BAD_CONFIG),
        (r#"{"node": "./a.js", "00": "./b.js"}"#, A),
        (&deep, BAD_CONFIG),
    ]);
}

#[test]
fn the_most_specific_pattern_wins() {
    let tree = exporting(
        r#"{"./*": "./*.js", "./*.js": "./*.js", "./twice/*": "./lib/*/*.js", "./twice/b": "./b.js",
            "./lib/*": null, "./*/two/*": "./a.js", "./old/": "./", "./any/*": "./a.js"}"#,
    );
    tree.check_both(
        "main.js",
        &[
            ("p/a", A),
            ("p/a.js", A),
            ("p/twice/x", NESTED),
            ("p/twice/b", B),
            ("p/any/thing.js", A),
            ("p/lib/x/x.js", NOT_EXPORTED),
            ("p/", NOT_EXPORTED),
            ("p/x/../a", BAD_SPECIFIER),
            ("p/node_modules/a", BAD_SPECIFIER),
            ("p/x%2fa", BAD_SPECIFIER),
        ],
    );
    let absent = "MODULE_NOT_FOUND";
    tree.check("main.js", Require, &[("p/x/two/*", absent), ("p/old/a.js", absent)]);
}

#[test]
fn a_package_with_exports_can_name_itself() {
    let tree = Tree::new(&[
        r#"package.json = {"name": "@s/p", "exports": {"./x": "./x.js"}}"#,
        "x.js",
        r#"plain/package.json = {"name": "@s/p"}"#,
        "node_modules/@s/p/index.js",
        "node_modules/@s/pq/index.js",
    ]);
    tree.check_both(
        "src/main.js",
        &[("@s/p/x", "x.js"), ("@s/p", NOT_EXPORTED), ("@s/pq", "node_modules/@s/pq/index.js")],
    );
    for outsider in ["plain/main.js", "node_modules/q/main.js"] {
        tree.check_both(outsider, &[("@s/p", "node_modules/@s/p/index.js")]);
    }
}

#[test]
fn imports_lead_to_files_and_to_packages() {
    let tree = exporting(r#"{".": "./a.js", "./b": "./b.js", "./bad": "bad"}"#);
    tree.add("src/x.js").unwrap();
    tree.add("src/node_modules/p/index.js").unwrap();
    tree.add(
        r##"package.json = {"imports": {"#x": {"node": "./src/x.js"}, "#/*": "./src/*.js",
            "#p": "p", "#p/*": "p/*", "#next": ["p/bad", "p"], "#none": null, "#up": "../x.js",
            "#url": "node:fs", "#fs": "fs"}}"##,
    )
    .unwrap();
    tree.check_both(
        "src/main.js",
        &[
            ("#x", "src/x.js"),
            ("#/x", "src/x.js"),
            ("#p", A),
            ("#p/b", B),
            ("#next", A),
            ("#none", "ERR_PACKAGE_IMPORT_NOT_DEFINED"),
            ("#other", "ERR_PACKAGE_IMPORT_NOT_DEFINED"),
            ("#up", BAD_TARGET),
            ("#url", BAD_TARGET),
            ("#", BAD_SPECIFIER),
            ("#p/", BAD_SPECIFIER),
        ],
    );
    assert!(matches!(tree.error("main.js", "#fs", Import), ResolveError::Builtin(_)));
}

#[test]
fn without_imports_require_takes_a_hash_for_part_of_a_name() {
    let tree = Tree::new(&["package.json = {}", "node_modules/#x.js"]);
    tree.check("main.js", Require, &[("#x", "node_modules/#x.js")]);
    tree.check("main.js", Import, &[("#x", "ERR_PACKAGE_IMPORT_NOT_DEFINED")]);
}
