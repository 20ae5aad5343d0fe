//! Specifiers that are paths or URLs.

use super::fixture::Tree;
use crate::resolve::{
    Mode::{Import, Require},
    ResolveError,
};

#[test]
fn relative_and_absolute_paths_lead_to_their_file() {
    Tree::new(&["src/a.js", "b.js", "src/é ü.js"]).check_both(
        "src/main.js",
        &[
            ("./a.js", "src/a.js"),
            ("../b.js", "b.js"),
            ("./absent/../a.js", "src/a.js"),
            (".//a.js", "src/a.js"),
            ("$ROOT/b.js", "b.js"),
            ("./é ü.js", "src/é ü.js"),
        ],
    );
}

#[test]
fn an_import_is_a_url() {
    Tree::new(&["a.js", "a b.js", "100%.js", "q?.js", "d/a.js"]).check(
        "main.js",
        Import,
        &[
            ("./a%20b.js", "a b.js"),
            ("./100%25.js", "100%.js"),
            ("./q%3f.js", "q?.js"),
            ("./a.js?v=1#top", "a.js?v=1#top"),
            ("./a.js#x?y", "a.js#x?y"),
            ("./a.js?a b/../%2f", "a.js?a%20b/../%2f"),
            ("./a.js?#", "a.js"),
            ("./d\\a.js", "d/a.js"),
            ("./d/%2E%2e/a.js", "a.js"),
            ("./d//../a.js", "d/a.js"),
            ("./a\n.js ", "a.js"),
            ("file://$ROOT/a%20b.js?x", "a b.js?x"),
            ("FILE://localhost$ROOT/a.js", "a.js"),
            ("$ROOT/a.js#x", "a.js#x"),
        ],
    );
}

#[test]
fn a_required_path_is_taken_literally() {
    Tree::new(&["a.js", "a%20b.js", "q?.js", "d/a.js", "..dots.js"]).check(
        "main.js",
        Require,
        &[
            ("./a%20b.js", "a%20b.js"),
            ("./q?", "q?.js"),
            ("./d//../a.js", "a.js"),
            ("..dots", "..dots.js"),
            ("./a.js?v=1", "MODULE_NOT_FOUND"),
            ("file://$ROOT/a.js", "MODULE_NOT_FOUND"),
        ],
    );
}

#[test]
fn malformed_and_foreign_urls_are_refused() {
    Tree::new(&["d/a.js"]).check(
        "main.js",
        Import,
        &[
            ("./d%2Fa.js", "ERR_INVALID_MODULE_SPECIFIER"),
            ("./d%5ca.js", "ERR_INVALID_MODULE_SPECIFIER"),
            ("./100%.js", "ERR_INVALID_MODULE_SPECIFIER"),
            ("./%ff.js", "ERR_INVALID_MODULE_SPECIFIER"),
            ("./a%00.js", "ERR_MODULE_NOT_FOUND"),
            ("https://example.com/a.js", "ERR_UNSUPPORTED_ESM_URL_SCHEME"),
            ("file://example.com/a.js", "ERR_INVALID_FILE_URL_HOST"),
            ("//example.com/a.js", "ERR_INVALID_FILE_URL_HOST"),
        ],
    );
}

#[test]
fn an_import_guesses_neither_extension_nor_index() {
    Tree::new(&["a.js", "d/index.js"]).check(
        "main.js",
        Import,
        &[
            ("./a", "ERR_MODULE_NOT_FOUND"),
            ("./a.js/b.js", "ERR_MODULE_NOT_FOUND"),
            ("./d", "ERR_UNSUPPORTED_DIR_IMPORT"),
            (".", "ERR_UNSUPPORTED_DIR_IMPORT"),
            ("./a.js/", "ERR_UNSUPPORTED_DIR_IMPORT"),
            ("./absent/", "ERR_UNSUPPORTED_DIR_IMPORT"),
        ],
    );
}

#[test]
fn an_import_that_names_no_file_still_tells_its_path() {
    let tree = Tree::new(&["d/a.js"]);
    let missing = |specifier, mode| {
        let error = tree.error("main.js", specifier, mode);
        let (path, suffix) = error.missing_path()?;
        Some(format!("{path} {suffix}").replace(tree.root.as_str(), ""))
    };
    assert_eq!(missing("./no%20file.txt?x", Import).unwrap(), "/no file.txt ?x");
    assert_eq!(missing("./d", Import).unwrap(), "/d ");
    assert_eq!(missing("./d/.", Import).unwrap(), "/d/ ");
    assert_eq!(missing("absent-package", Import), None);
    assert_eq!(missing("./absent.js", Require), None);
}

#[test]
fn require_tries_the_name_then_extensions_then_the_directory() {
    let tree = Tree::new(&[
        "a",
        "a.js",
        "b.js",
        "b.json",
        "b/index.js",
        "c.json",
        "c.node",
        "d.node",
        "e/index.json",
        "f.mjs",
    ]);
    tree.check(
        "main.js",
        Require,
        &[
            ("./a", "a"),
            ("./b", "b.js"),
            ("./c", "c.json"),
            ("./d", "d.node"),
            ("./e", "e/index.json"),
            ("./f", "MODULE_NOT_FOUND"),
        ],
    );
}

#[test]
fn a_required_path_that_ends_in_a_slash_or_dots_is_a_directory() {
    let tree = Tree::new(&["b.js", "b/index.js"]);
    tree.check(
        "b/c/main.js",
        Require,
        &[("..", "b/index.js"), ("../../b.js/", "MODULE_NOT_FOUND")],
    );
    tree.check("b/main.js", Require, &[(".", "b/index.js"), ("../b/", "b/index.js")]);
}

#[test]
fn dots_are_lexical_in_specifiers_and_physical_in_links() {
    let tree = Tree::new(&[
        "x.js",
        "deep/x.js",
        "deep/er/y.js",
        "link -> deep/er",
        "deep/er/up.js -> ../x.js",
        "chain.js -> link/up.js",
        "absolute.js -> $ROOT/link/y.js",
        "through.js -> link/../x.js",
    ]);
    tree.check_both(
        "main.js",
        &[
            ("./link/../x.js", "x.js"),
            ("./link/up.js", "deep/x.js"),
            ("./chain.js", "deep/x.js"),
            ("./absolute.js", "deep/er/y.js"),
            ("./through.js", "deep/x.js"),
        ],
    );
}

#[test]
fn broken_and_circular_links_are_absent() {
    let tree = Tree::new(&["a -> b", "b -> a", "a.js", "dangling -> nowhere", "slash -> a.js/"]);
    tree.check("main.js", Require, &[("./a", "a.js"), ("./dangling", "MODULE_NOT_FOUND")]);
    let absent = "ERR_MODULE_NOT_FOUND";
    tree.check("main.js", Import, &[("./a", absent), ("./slash", absent)]);
}

#[test]
fn built_in_modules_win_over_packages() {
    let tree = Tree::new(&["node_modules/fs/index.js", "node_modules/test/index.js"]);
    for mode in [Import, Require] {
        for specifier in ["fs", "fs/promises", "node:fs", "node:test"] {
            let error = tree.error("main.js", specifier, mode);
            assert!(matches!(error, ResolveError::Builtin(name) if name == specifier));
        }
    }
    tree.check_both("main.js", &[("test", "node_modules/test/index.js")]);
    tree.check("main.js", Require, &[("fs/", "node_modules/fs/index.js")]);
}
