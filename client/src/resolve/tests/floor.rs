//! How far up an answer reaches.

use super::fixture::Tree;
use crate::resolve::{
    Mode::{self, Import, Require},
    join::depth,
};

/// Each case is a specifier in `a/b/c/main.js`, then its floor below the root. `None` is `/`.
#[track_caller]
fn check(tree: &Tree, modes: &[Mode], cases: &[(&str, Option<usize>)]) {
    for &(specifier, below_root) in cases {
        for &mode in modes {
            let floor = tree.resolve("a/b/c/main.js", specifier, mode).0.unwrap().floor;
            let expected = below_root.map_or(0, |below| depth(&tree.root) + below);
            assert_eq!(floor, expected, "{mode:?} of {specifier}");
        }
    }
}

#[test]
fn a_path_reaches_as_high_as_its_dots_climb() {
    let tree = Tree::new(&["a/b/c/x.js", "a/x.js", "a/b/index.js"]);
    let past_the_top = format!("{}.$ROOT/a/x.js", "../".repeat(100));
    let cases = [
        ("./x.js", Some(3)),
        ("./d/../x.js", Some(3)),
        ("../../x.js", Some(1)),
        ("../../../a/b/c/x.js", Some(0)),
        ("$ROOT/a/b/c/x.js", None),
        (&past_the_top, None),
    ];
    check(&tree, &[Import, Require], &cases);
    check(&tree, &[Import], &[("./%2e%2e/c/x.js?q", Some(2)), ("file://$ROOT/a/x.js", None)]);
    check(&tree, &[Require], &[("..", Some(2))]);
}

#[test]
fn a_link_reaches_as_high_as_its_target() {
    let tree = Tree::new(&[
        "a/b/c/x.js",
        "a/b/c/near.js -> x.js",
        "a/b/c/round.js -> ../../b/c/x.js",
        "a/b/c/absolute.js -> $ROOT/a/b/c/x.js",
    ]);
    let cases = [("./near.js", Some(3)), ("./round.js", Some(1)), ("./absolute.js", None)];
    check(&tree, &[Import, Require], &cases);
}

#[test]
fn a_package_reaches_the_directory_that_supplied_it() {
    let tree = Tree::new(&[
        r##"a/package.json = {"name": "own", "exports": "./b/c/x.js",
            "imports": {"#x": "./b/c/x.js", "#far": "far"}}"##,
        "a/b/c/x.js",
        "a/b/node_modules/near/index.js",
        r#"a/b/node_modules/climbs/package.json = {"main": "../../../b/c/x.js"}"#,
        r#"a/b/node_modules/absolute/package.json = {"main": "$ROOT/a/b/c/x.js"}"#,
        "node_modules/far/index.js",
    ]);
    let cases = [
        ("near", Some(2)),
        ("far", Some(0)),
        ("own", Some(1)),
        ("#x", Some(1)),
        ("#far", Some(0)),
        ("climbs", Some(1)),
        ("absolute", None),
        ("near/../../../b/c/x.js", Some(1)),
    ];
    check(&tree, &[Import, Require], &cases);
}

#[test]
fn a_main_that_reuses_the_name_of_its_directory_reaches_the_parent() {
    let tree = Tree::new(&[r#"a/b/c/package.json = {"main": "."}"#, "a/b/c.js"]);
    check(&tree, &[Require], &[(".", Some(2))]);
}
