//! A call asks for all that its answer rests on, and for little else.

use std::fs;

use fastrand::Rng;

use super::fixture::{Recorder, Tree, resolver};
use crate::resolve::{
    Mode::{self, Import, Require},
    Resolver,
};

fn asked(tree: &Tree, importer: &str, specifier: &str, mode: Mode) -> Vec<String> {
    let (result, view) = tree.resolve(importer, specifier, mode);
    result.unwrap();
    view.entries.keys().map(|path| tree.relative(path).into()).collect()
}

#[test]
fn the_directories_above_the_importer_are_never_asked_about() {
    let tree = Tree::new(&["package.json = {}", "a/bc/x.js", "a/b/x.js"]);
    for mode in [Import, Require] {
        for specifier in ["./x.js", "../../a/bc/x.js", "$ROOT/a/bc/x.js"] {
            assert_eq!(asked(&tree, "a/bc/main.js", specifier, mode), ["a/bc/x.js"]);
        }
        assert_eq!(asked(&tree, "a/bc/main.js", "../b/x.js", mode), ["a/b", "a/b/x.js"]);
    }
}

#[test]
fn nothing_is_asked_beneath_an_absent_node_modules() {
    let tree = Tree::new(&[
        "a/package.json = {}",
        r#"node_modules/p/package.json = {"exports": "./x.js"}"#,
        "node_modules/p/x.js",
    ]);
    let expected = [
        "a/node_modules",
        "a/package.json",
        "node_modules",
        "node_modules/p",
        "node_modules/p/package.json",
        "node_modules/p/x.js",
    ];
    for mode in [Import, Require] {
        assert_eq!(asked(&tree, "a/main.js", "p", mode), expected);
    }
}

#[test]
fn an_extension_that_decides_the_format_asks_nothing() {
    let tree = Tree::new(&["package.json = {}"]);
    let mut view = Recorder::default();
    resolver().format(&mut view, &tree.root.join("a.mjs")).unwrap();
    assert!(view.entries.is_empty() && view.digests.is_empty());
}

const IMPORTER: &str = "a/b/main.js";
const FOLDERS: &[&str] = &[
    ".",
    "a",
    "a/b",
    "a/b/x",
    "node_modules",
    "node_modules/p",
    "node_modules/p/x",
    "node_modules/q",
    "a/node_modules",
    "a/node_modules/p",
];
const NAMES: &[&str] = &["x", "x.js", "x.json", "index.js", "p", "p.js"];
/// None climbs, so that no write can leave the tree. `$ROOT` makes up for it.
const LINK_TARGETS: &[&str] =
    &["x", "x.js", "p", "q", "x/../index.js", "$ROOT/a/b", "$ROOT/node_modules/q"];
const PACKAGE_JSONS: &[&str] = &[
    "{}",
    "{",
    r#"{"type": "module", "main": "x"}"#,
    r#"{"type": "commonjs", "main": "../q"}"#,
    r#"{"name": "p", "exports": {"import": "./x.js", "require": "./index.js"}}"#,
    r#"{"name": "q", "exports": {".": "./x.js", "./*": "./*.js"}}"#,
    r##"{"imports": {"#x": ["p", "./x.js"], "#y": "./x.js"}}"##,
];
const SPECIFIERS: &[&str] =
    &["./x", "./x.js", "./x/index.js", "..", "../x.js", "p", "p/x", "p/x.js", "q", "#x", "#y"];

/// Replaces or removes one path. The importer's own directories stay, as its caller guarantees.
fn mutate(tree: &Tree, rng: &mut Rng) {
    let folder = rng.choice(FOLDERS).unwrap();
    let name = rng.choice(NAMES).unwrap();
    let item = match rng.u8(..10) {
        0..=1 => format!("{folder}/package.json = {}", rng.choice(PACKAGE_JSONS).unwrap()),
        2 => format!("{folder}/{name} -> {}", rng.choice(LINK_TARGETS).unwrap()),
        3 => format!("{folder}/package.json"),
        _ => format!("{folder}/{name}"),
    };
    let path = tree.root.join(item.split(' ').next().unwrap());
    // A file may stand where a folder is needed. The tree then stays as it is.
    let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    if !item.ends_with("package.json") && rng.u8(..8) != 0 {
        let _ = tree.add(&item);
    }
}

/// `None` stands for the importer's format.
type Question = Option<(&'static str, Mode)>;

fn answer(resolver: &mut Resolver, tree: &Tree, question: Question) -> (String, Recorder) {
    let importer = tree.root.join(IMPORTER);
    let mut view = Recorder::default();
    let result = match question {
        Some((text, mode)) => format!("{:?}", resolver.resolve(&mut view, &importer, text, mode)),
        None => format!("{:?}", resolver.format(&mut view, &importer)),
    };
    (result, view)
}

#[test]
fn a_result_stands_for_as_long_as_its_recorded_answers_do() {
    let questions: Vec<Question> = SPECIFIERS
        .iter()
        .flat_map(|&specifier| [Some((specifier, Import)), Some((specifier, Require))])
        .chain([None])
        .collect();
    let (mut kept_successes, mut changed) = (0, 0);
    // The recorded answers come from a resolver that has seen everything, the check from a new one.
    let mut veteran = resolver();
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let tree = Tree::new(&[IMPORTER]);
        (0..30).for_each(|_| mutate(&tree, &mut rng));
        for _ in 0..15 {
            let before: Vec<_> =
                questions.iter().map(|&question| answer(&mut veteran, &tree, question)).collect();
            (0..3).for_each(|_| mutate(&tree, &mut rng));
            for (&question, (old, facts)) in questions.iter().zip(before) {
                let (new, _) = answer(&mut resolver(), &tree, question);
                if facts.still_holds() {
                    assert_eq!(old, new, "seed {seed}, {question:?}, {facts:#?}");
                    kept_successes += usize::from(new.starts_with("Ok"));
                }
                changed += usize::from(old != new);
            }
        }
    }
    assert!(kept_successes > 1000 && changed > 300, "{kept_successes} kept, {changed} changed");
}
