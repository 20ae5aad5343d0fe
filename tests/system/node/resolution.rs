//! A replayed request leads where Node's resolver would lead it now, with these settings.

use super::{
    either::Either,
    support::{ALL, FULL, Project},
};

const WITH_PACKAGE: &[(&str, &str)] = &[
    ("main.mjs", "import './ballast/index.mjs'; import './src/deep/user.mjs';"),
    ("src/deep/user.mjs", "import name from 'dep'; console.log(name);"),
    ("node_modules/dep/package.json", r#"{ "exports": "./one.mjs" }"#),
    ("node_modules/dep/one.mjs", "export default 'one';"),
    ("node_modules/dep/two.mjs", "export default 'two';"),
];

#[test]
fn changed_exports_nearer_packages_and_self_references_are_followed() {
    for p in Either::each(WITH_PACKAGE) {
        p.warm("main.mjs").prints("one");
        p.write("node_modules/dep/package.json", r#"{ "exports": "./two.mjs" }"#);
        p.warm("main.mjs").prints("two");
        p.write("src/node_modules/dep/index.js", "exports = module.exports = 'near';");
        p.write("src/node_modules/dep/package.json", r#"{ "main": "index.js" }"#);
        p.warm("main.mjs").prints("near");
        p.write("src/self.mjs", "export default 'self';");
        p.write("src/package.json", r#"{ "name": "dep", "exports": "./self.mjs" }"#);
        p.warm("main.mjs").prints("self");
    }
}

#[test]
fn a_package_that_stops_exporting_or_breaks_is_nodes_own_error() {
    for p in Either::each(WITH_PACKAGE) {
        p.cached("main.mjs").prints("one");
        p.write("node_modules/dep/package.json", r#"{ "exports": { "./x": "./one.mjs" } }"#);
        p.once("main.mjs").fails_with(&["ERR_PACKAGE_PATH_NOT_EXPORTED"]);
        p.write("node_modules/dep/package.json", r#"{ "exports": "./one.mjs" "#);
        p.once("main.mjs").fails_with(&["node_modules/dep/package.json"]);
    }
}

#[test]
fn a_changed_imports_map_is_followed() {
    let main = "import './ballast/index.mjs'; import name from '#dep'; console.log(name);";
    for p in Either::each(WITH_PACKAGE) {
        p.write("main.mjs", main);
        p.write("own.mjs", "export default 'own';");
        for (target, name) in [("dep", "one"), ("./own.mjs", "own")] {
            p.write("package.json", &format!(r##"{{ "imports": {{ "#dep": "{target}" }} }}"##));
            p.warm("main.mjs").prints(name);
        }
    }
}

#[test]
fn each_link_of_a_chain_is_followed_when_it_changes() {
    let main = "import './ballast/index.mjs'; import 'dep/where.mjs';";
    let show = "console.log(import.meta.dirname.split('/').pop());";
    let files = [("main.mjs", main), ("v1/where.mjs", show), ("v2/where.mjs", show)];
    for p in Either::each(&files) {
        p.link("node_modules/dep", "../current");
        p.link("current", "v1");
        p.warm("main.mjs").prints("v1");
        p.link("current", "v2");
        p.warm("main.mjs").prints("v2");
        p.link("v2/where.mjs", "../v1/where.mjs");
        p.warm("main.mjs").prints("v1");
    }
}

#[test]
fn require_finds_each_new_candidate_that_comes_before_the_last() {
    let files = [("main.js", "console.log(require('./thing'));"), ("thing/index.json", "1")];
    for p in Project::on(ALL, &files) {
        p.write("thing/lib.js", "module.exports = 3;");
        p.warm("main.js").prints("1");
        for (name, text, value) in [
            ("thing/index.js", "module.exports = 2;", "2"),
            ("thing/package.json", r#"{ "main": "lib" }"#, "3"),
            ("thing.json", "4", "4"),
            ("thing.js", "module.exports = 5;", "5"),
        ] {
            p.write(name, text);
            p.warm("main.js").prints(value);
        }
    }
}

#[test]
fn an_optional_dependency_is_seen_to_come_and_go() {
    let main = "import './ballast/index.mjs';
                try { console.log((await import('extra/it.mjs')).default); }
                catch (error) { console.log(error.code, error.message, error.requireStack); }";
    for p in Either::each(&[("main.mjs", main)]) {
        assert!(p.warm("main.mjs").stdout.contains("MODULE_NOT_FOUND"));
        p.write("node_modules/extra/it.mjs", "export default 'installed';");
        p.warm("main.mjs").prints("installed");
        fs_err::remove_dir_all(p.root.join("node_modules")).unwrap();
        assert!(p.once("main.mjs").hit().stdout.contains("MODULE_NOT_FOUND"));
    }
}

#[test]
fn a_package_above_the_project_is_followed_and_shadowed() {
    for p in Either::each(&WITH_PACKAGE[..2]) {
        for (folder, name) in [("..", "above"), ("..", "abode"), (".", "inside")] {
            p.write(&format!("{folder}/node_modules/dep/package.json"), r#"{ "main": "i.mjs" }"#);
            p.write(
                &format!("{folder}/node_modules/dep/i.mjs"),
                &format!("export default '{name}';"),
            );
            p.warm("main.mjs").prints(name);
        }
    }
}

#[test]
fn the_type_of_a_package_decides_the_format_of_an_unchanged_text() {
    let files = [
        ("main.mjs", "import './ballast/index.mjs'; import './lib/a.js';"),
        ("main.cjs", "require('./lib/a.js');"),
        ("lib/a.js", "console.log(typeof require, typeof this);"),
    ];
    for p in Project::on(FULL, &files) {
        for (kind, seen) in [("commonjs", "function object"), ("module", "undefined undefined")] {
            p.write("lib/package.json", format!(r#"{{ "type": "{kind}" }}"#));
            p.warm("main.mjs").prints(seen);
            p.warm("main.cjs").prints(seen);
        }
        p.remove("lib/package.json");
        p.once("main.mjs").prints("function object");
        p.once("main.cjs").prints("function object");
    }
}

#[test]
fn conditions_count_wherever_they_are_given() {
    let exports = r#"{ "exports": { "mine": "./two.mjs", "node-addons": "./one.mjs", "default": "./three.mjs" } }"#;
    for p in Either::each(WITH_PACKAGE) {
        p.write("node_modules/dep/package.json", exports);
        p.write("node_modules/dep/three.mjs", "export default 'three';");
        p.write("mine.env", "NODE_OPTIONS=--conditions=mine");
        p.warm("main.mjs").prints("one");
        p.warm("--conditions=mine main.mjs").prints("two");
        for line in ["-C mine", "NODE_OPTIONS=--conditions%20\"mine\"", "--env-file=mine.env"] {
            p.once(&format!("{line} main.mjs")).prints("two");
        }
        p.twice("--no-addons main.mjs").prints("three");
        p.cached("main.mjs --conditions=mine").prints("one").hit();
    }
}

#[test]
fn import_and_require_of_one_specifier_from_one_file_stay_apart() {
    let exports = r#"{ "exports": { "module-sync": "./sync.mjs", "default": "./plain.cjs" } }"#;
    let files = [
        (
            "main.cjs",
            "console.log(require('dual').name, require('sync').name);
             import('./ballast/index.mjs').then(() => import('dual')).then((m) => console.log(m.name));",
        ),
        (
            "node_modules/dual/package.json",
            r#"{ "exports": { "import": "./i.mjs", "require": "./r.cjs" } }"#,
        ),
        ("node_modules/dual/i.mjs", "export const name = 'import';"),
        ("node_modules/dual/r.cjs", "exports.name = 'require';"),
        ("node_modules/sync/package.json", exports),
        ("node_modules/sync/sync.mjs", "export const name = 'sync';"),
        ("node_modules/sync/plain.cjs", "exports.name = 'plain';"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.cjs").prints("require sync\nimport");
        p.warm("--no-experimental-require-module main.cjs").prints("require plain\nimport");
    }
}

#[test]
fn the_flags_that_preserve_links_are_obeyed() {
    let files = [
        (
            "real/main.mjs",
            "import 'ballast/index.mjs'; import dep from 'dep/where.mjs';
             console.log(import.meta.dirname.split('/').pop(), dep);",
        ),
        ("vendor/where.mjs", "export default import.meta.dirname.split('/').pop();"),
    ];
    for p in Either::each(&files) {
        p.link("node_modules/ballast", "../ballast");
        p.link("node_modules/dep", "../vendor");
        p.link("bin/main.mjs", "../real/main.mjs");
        p.warm("bin/main.mjs").prints("real vendor");
        p.warm("--preserve-symlinks bin/main.mjs").prints("real dep");
        p.once("NODE_PRESERVE_SYMLINKS=1 bin/main.mjs").prints("real dep");
        p.warm("--preserve-symlinks-main bin/main.mjs").prints("bin vendor");
        p.cached("bin/main.mjs").prints("real vendor").hit();
    }
}

#[test]
fn node_path_and_the_home_folder_are_searched_as_they_are_now() {
    let files = [
        ("main.js", "console.log(require('dep'));"),
        ("first/other.js", ""),
        ("second/dep.js", "module.exports = 'second';"),
        ("home/.node_modules/dep.js", "module.exports = 'home';"),
    ];
    for p in Project::on(ALL, &files) {
        p.warm("NODE_PATH=first:second main.js").prints("second");
        p.write("first/dep.js", "module.exports = 'first';");
        p.warm("NODE_PATH=first:second main.js").prints("first");
        p.once("NODE_PATH=second:first main.js").prints("second");
        p.warm(&format!("HOME={}/home main.js", p.root.display())).prints("home");
        p.once("main.js").fails_with(&["Cannot find module 'dep'"]);
    }
}

#[test]
fn a_require_is_replayed_on_every_release() {
    for p in Project::on(ALL, &[("main.cjs", "require('./other');"), ("other.js", "")]) {
        let run = p.warm("main.cjs");
        assert_eq!([run.count("replayed"), run.count("resolved")], [1, 0]);
    }
}
