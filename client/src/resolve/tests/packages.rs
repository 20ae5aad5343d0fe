//! Finding packages, and reading their `package.json`.

use std::{io, sync::Arc};

use camino::Utf8Path;

use super::fixture::{Recorder, Tree, resolver};
use crate::resolve::{
    Entry, FileContent, FileView, Format,
    Mode::{Import, Require},
    Resolver,
};

#[test]
fn the_nearest_node_modules_wins() {
    let tree = Tree::new(&[
        "node_modules/p/index.js",
        "node_modules/@s/p/index.js",
        "node_modules/@s/p/lib/x.js",
        "a/node_modules/p/index.js",
    ]);
    tree.check_both(
        "a/b/main.js",
        &[
            ("p", "a/node_modules/p/index.js"),
            ("@s/p", "node_modules/@s/p/index.js"),
            ("@s/p/lib/x.js", "node_modules/@s/p/lib/x.js"),
        ],
    );
}

#[test]
fn only_require_looks_past_a_package_that_lacks_the_file() {
    let tree = Tree::new(&["node_modules/p/x.js", "node_modules/p.js", "a/node_modules/p/y.js"]);
    let absent = "ERR_MODULE_NOT_FOUND";
    tree.check("a/main.js", Import, &[("p/x.js", absent), ("p", absent)]);
    tree.check("a/main.js", Require, &[("p/x", "node_modules/p/x.js"), ("p", "node_modules/p.js")]);
}

#[test]
fn only_require_skips_node_modules_directly_within_node_modules() {
    let tree = Tree::new(&["node_modules/node_modules/p/index.js", "node_modules/p/index.js"]);
    tree.check("node_modules/q/a.js", Import, &[("p", "node_modules/node_modules/p/index.js")]);
    tree.check("node_modules/q/a.js", Require, &[("p", "node_modules/p/index.js")]);
}

#[test]
fn only_require_accepts_odd_package_names() {
    let tree = Tree::new(&["node_modules/.gen/index.js", "node_modules/@s/index.js"]);
    let invalid = "ERR_INVALID_MODULE_SPECIFIER";
    tree.check("main.js", Import, &[(".gen", invalid), ("@s", invalid), ("a%20b", invalid)]);
    tree.check(
        "main.js",
        Require,
        &[(".gen", "node_modules/.gen/index.js"), ("@s", "node_modules/@s/index.js")],
    );
}

#[test]
fn main_is_completed_with_an_extension_or_an_index() {
    for (main, file) in [
        (r#""lib/a.js""#, "lib/a.js"),
        (r#""./lib/a""#, "lib/a.js"),
        (r#""lib""#, "lib/index.json"),
        (r#""lib/""#, "lib/index.json"),
        (r#""absent.js""#, "index.js"),
        (r#"".""#, "index.js"),
        (r#""""#, "index.js"),
        (r#"["lib/a.js"]"#, "index.js"),
        ("false", "index.js"),
    ] {
        let tree = Tree::new(&[
            &format!(r#"node_modules/p/package.json = {{"main": {main}}}"#),
            "node_modules/p/lib/a.js",
            "node_modules/p/lib/index.json",
            "node_modules/p/index.js",
        ]);
        tree.check_both("main.js", &[("p", &format!("node_modules/p/{file}"))]);
    }
}

#[test]
fn a_broken_main_ends_the_search() {
    let tree = Tree::new(&[
        r#"a/node_modules/p/package.json = {"main": "absent.js"}"#,
        "node_modules/p/index.js",
    ]);
    tree.check("a/main.js", Require, &[("p", "MODULE_NOT_FOUND")]);
    tree.check("a/main.js", Import, &[("p", "ERR_MODULE_NOT_FOUND")]);
}

#[test]
fn a_directory_required_by_path_uses_main_and_not_exports() {
    Tree::new(&[r#"p/package.json = {"main": "m.js", "exports": "./e.js"}"#, "p/m.js", "p/e.js"])
        .check("main.js", Require, &[("./p", "p/m.js")]);
}

#[test]
fn linked_packages_find_their_dependencies_beside_their_real_path() {
    let tree = Tree::new(&[
        "node_modules/a -> .pnpm/a@1/node_modules/a",
        "node_modules/.pnpm/a@1/node_modules/a/index.js",
        "node_modules/.pnpm/a@1/node_modules/@s/b -> ../../../b@2/node_modules/@s/b",
        r#"node_modules/.pnpm/b@2/node_modules/@s/b/package.json = {"exports": "./b.js"}"#,
        "node_modules/.pnpm/b@2/node_modules/@s/b/b.js",
    ]);
    let a = "node_modules/.pnpm/a@1/node_modules/a/index.js";
    tree.check_both("main.js", &[("a", a)]);
    tree.check_both(a, &[("@s/b", "node_modules/.pnpm/b@2/node_modules/@s/b/b.js")]);
    tree.check("main.js", Require, &[("@s/b", "MODULE_NOT_FOUND")]);
}

#[test]
fn a_package_json_may_start_with_a_byte_order_mark() {
    Tree::new(&["node_modules/p/package.json = \u{feff}{\"main\": \"m\"}", "node_modules/p/m.js"])
        .check_both("main.js", &[("p", "node_modules/p/m.js")]);
}

#[test]
fn a_bad_package_json_is_reported_with_file_line_and_cause() {
    for (text, cause) in [
        ("{\n\"main\": \"a\",\n}", "trailing comma at line 3"),
        ("", "EOF while parsing a value at line 1"),
        ("[]", "expected a map at line 1"),
        ("{\n\n\"name\": 1}", "\"name\" is not a string at line 3"),
        ("{\n\"type\": null}", "\"type\" is not a string at line 2"),
    ] {
        let tree = Tree::new(&[&format!("node_modules/p/package.json = {text}")]);
        for mode in [Import, Require] {
            let error = tree.error("main.js", "p", mode);
            let message = error.to_string();
            assert_eq!(error.code(), "ERR_INVALID_PACKAGE_CONFIG");
            assert!(message.contains("node_modules/p/package.json"), "{message}");
            assert!(message.contains(cause), "{message}");
        }
    }
}

#[test]
fn an_unreadable_package_json_is_an_error_and_not_an_absence() {
    struct Denying(Recorder);
    impl FileView for Denying {
        fn entry(&mut self, path: &Utf8Path) -> Entry {
            self.0.entry(path)
        }
        fn read(&mut self, _: &Utf8Path) -> io::Result<Arc<FileContent>> {
            Err(io::ErrorKind::PermissionDenied.into())
        }
    }
    let tree = Tree::new(&["package.json = {}"]);
    let error = resolver().format(&mut Denying(Recorder::default()), &tree.root.join("a.js"));
    let expected = format!("cannot read {}/package.json: permission denied", tree.root);
    assert_eq!(error.unwrap_err().to_string(), expected);
}

#[test]
fn the_format_follows_the_extension_then_the_nearest_package() {
    let tree = Tree::new(&[
        r#"package.json = {"type": "module"}"#,
        r#"old/package.json = {"type": "commonjs"}"#,
        r#"odd/package.json = {"type": "other"}"#,
        "plain/package.json = {}",
        "folder/package.json/file",
    ]);
    for (path, format) in [
        ("src/a.js", Format::Module),
        ("bin/tool", Format::Module),
        (".hidden", Format::Module),
        ("folder/a.js", Format::Module),
        ("a.cjs", Format::CommonJs),
        ("old/a.js", Format::CommonJs),
        ("old/a.mjs", Format::Module),
        ("odd/a.js", Format::Ambiguous),
        ("plain/a.js", Format::Ambiguous),
        ("node_modules/p/a.js", Format::Ambiguous),
        ("a.json", Format::Json),
        ("a.node", Format::Other),
        ("src/a.ts", Format::TypedModule),
        ("old/a.ts", Format::TypedCommonJs),
        ("plain/a.ts", Format::TypedAmbiguous),
        ("old/a.mts", Format::TypedModule),
        ("a.cts", Format::TypedCommonJs),
    ] {
        tree.add(path).unwrap();
        let found = resolver().format(&mut Recorder::default(), &tree.root.join(path));
        assert_eq!(found.unwrap(), format, "{path}");
    }
}

#[test]
fn the_id_depends_on_the_set_of_conditions() {
    let id = |names: &[&str]| Resolver::new(names.iter().map(|&name| name.into()).collect()).id();
    assert_eq!(id(&["a", "b"]), id(&["b", "a", "b"]));
    assert_ne!(id(&["a", "b"]), id(&["ab"]));
    assert_ne!(id(&["a"]), id(&[]));
}

/// Node's `import` chooses the same file, then misspells it as `lib/.js` and fails.
#[test]
fn a_main_with_a_trailing_slash_still_prefers_a_file() {
    let tree = Tree::new(&[
        r#"node_modules/p/package.json = {"main": "lib/"}"#,
        "node_modules/p/lib.js",
        "node_modules/p/lib/index.js",
    ]);
    tree.check_both("main.js", &[("p", "node_modules/p/lib.js")]);
}
