//! Mistakes in a program name the file, the line and the cause, cold and warm.

use crate::support::Machine;

#[track_caller]
fn fails(files: &[(&str, &str)], parts: &[&str]) {
    Machine::new(files).every_way(files[0].0).fails_with(parts);
}

#[test]
fn a_syntax_error_names_its_file_and_line() {
    for name in ["bad.mjs", "bad.cjs", "bad.js"] {
        let files = [("main.mjs", &*format!("import './{name}';")), (name, "1;\n\nlet = = 2;")];
        fails(&files, &["SyntaxError", &format!("/{name}:3:")]);
    }
    fails(
        &[("main.js", "import 'x';\nlet a, a;")],
        &["SyntaxError", "redefinition", "/main.js:2:"],
    );
    fails(
        &[("main.mjs", "1;\nexport { absent };")],
        &["SyntaxError", "'absent'", "/main.mjs:2:10"],
    );
    fails(
        &[("main.cjs", "require('./a.json')"), ("a.json", "{\n,}")],
        &["SyntaxError", "/a.json:2:"],
    );
}

#[test]
fn a_source_cannot_close_the_commonjs_wrapper() {
    fails(
        &[("main.cjs", "}); console.log('escaped'); (function () {")],
        &["SyntaxError", "/main.cjs"],
    );
}

#[test]
fn a_missing_import_names_its_importer_and_line() {
    let files = [
        ("main.mjs", "import './a.mjs';"),
        ("a.mjs", "// './gone.mjs'\nimport x from './gone.mjs';"),
    ];
    fails(&files, &["Cannot find module", "/gone.mjs", "/a.mjs:2:15", "ERR_MODULE_NOT_FOUND"]);
    fails(
        &[("main.mjs", "\n\nawait import('left-pad');")],
        &["package 'left-pad'", "/main.mjs:3:"],
    );
    fails(
        &[("main.cjs", "\nrequire('./gone');")],
        &["Cannot find module './gone'", "/main.cjs:2:"],
    );
}

#[test]
fn a_missing_or_ambiguous_export_names_its_importer_and_line() {
    let main = ("main.mjs", "import {\n  a,\n  b,\n} from './lib.mjs';");
    fails(
        &[main, ("lib.mjs", "export const a = 1;")],
        &["SyntaxError", "export named 'b'", "/main.mjs:3:3"],
    );
    let stars = ("lib.mjs", "export * from './1.mjs'; export * from './2.mjs';");
    let files = [main, stars, ("1.mjs", "export let a, b;"), ("2.mjs", "export let b;")];
    fails(&files, &["conflicting star exports named 'b'", "/main.mjs:3:3"]);
    let forward = ("main.mjs", "\nexport { b } from './1.mjs';");
    fails(&[forward, ("1.mjs", "")], &["export named 'b'", "/main.mjs:2:10"]);
}

#[test]
fn a_node_builtin_points_to_preheat_node() {
    fails(&[("main.mjs", "import 'node:fs';")], &["'node:fs'", "`preheat node`", "/main.mjs:1:8"]);
    fails(&[("main.cjs", "require('path');")], &["'path'", "`preheat node`", "/main.cjs:1:"]);
}

#[test]
fn what_is_not_javascript_is_refused_by_name() {
    let json = ("a.json", "1");
    fails(
        &[("main.mjs", "import './a.json';"), json],
        &["ERR_IMPORT_ATTRIBUTE_MISSING", "/main.mjs:1:"],
    );
    fails(
        &[("main.mjs", "import './a.css';"), ("a.css", "a { }")],
        &["ERR_UNKNOWN_FILE_EXTENSION"],
    );
    fails(&[("main.mjs", "import './a.json' with { type: 'css' };"), json], &["type=css"]);
    fails(
        &[("main.js", "1"), ("package.json", "{\n  nope")],
        &["package.json is invalid", "line 2"],
    );
}

#[test]
fn a_failed_import_can_be_caught_and_leaves_other_modules_usable() {
    let machine = Machine::new(&[
        ("main.mjs", "for (const _ of [1, 2]) await import('./broken.mjs').catch((error) => console.log(error.name));
                      await import('./unparsable.mjs').catch((error) => console.log(error.name));
                      console.log((await import('./fine.mjs')).fine);"),
        ("broken.mjs", "import { fine, absent } from './fine.mjs';"),
        ("unparsable.mjs", "let let;"),
        ("fine.mjs", "export const fine = 'fine';"),
    ]);
    machine.every_way("main.mjs").prints("SyntaxError\nSyntaxError\nSyntaxError\nfine").is_warm();
}

#[test]
fn an_entry_that_is_no_file_is_named() {
    let machine = Machine::new(&[("folder/a.js", "")]);
    machine.run("absent.mjs").fails_with(&["cannot open", "absent.mjs", "No such file"]);
    machine.run("folder").fails_with(&["folder", "not a regular file"]);
}

#[test]
fn a_file_past_the_size_limit_is_refused_without_being_read() {
    let machine = Machine::new(&[]);
    fs_err::File::create(machine.root.join("huge.mjs")).unwrap().set_len(1 << 40).unwrap();
    machine.run("huge.mjs").fails_with(&["huge.mjs", "larger than 512 MiB"]);
}
