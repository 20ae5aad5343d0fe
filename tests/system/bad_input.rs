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

#[test]
fn an_unbalanced_brace_is_reported_where_the_file_has_it() {
    for name in ["main.mjs", "main.cjs", "main.js"] {
        fails(&[(name, "function f() {\n  return 1;")], &["end of input", &format!("/{name}:2:")]);
        fails(&[(name, "1;\n}\n\n2;")], &["'}'", &format!("/{name}:2:1")]);
    }
    fails(&[("main.cjs", "return;\nnew.target;\nlet = = 2;")], &["'='", "/main.cjs:3:"]);
    fails(&[("main.cjs", "new.target;\nlet = = 2;")], &["'='", "/main.cjs:2:"]);
}

#[test]
fn a_bad_regular_expression_or_private_name_has_a_line() {
    for name in ["main.mjs", "main.cjs"] {
        let line = &format!("/{name}:3:");
        fails(&[(name, "\n\nconst r = /(/;")], &["Invalid regular expression", line]);
        fails(&[(name, "\n\nconst r = /a/gg;")], &["flags", line]);
        fails(&[(name, "\nclass A {\n  m() { this.#x; }\n}")], &["'#x'", line]);
    }
}

#[test]
fn module_syntax_in_commonjs_says_how_to_make_a_module() {
    fails(&[("main.cjs", "\nimport x from 'x';")], &["is CommonJS", ".mjs", "/main.cjs:2:"]);
}

#[test]
fn an_import_without_its_extension_says_so() {
    fails(&[("main.mjs", "import './a';"), ("a.js", "")], &["include the \".js\" (imported"]);
    let machine = Machine::new(&[
        ("main.mjs", "import 'p';"),
        (
            "node_modules/p/package.json",
            r#"{ "exports": { "node": "./a.js", "default": "./b.mjs" } }"#,
        ),
        ("node_modules/p/a.js", "console.log('a');"),
        ("node_modules/p/b.mjs", "import './a';"),
    ]);
    machine.every_way("main.mjs").fails_with(&["`--conditions node`"]);
    machine.preheat(&["run", "--conditions", "node", "main.mjs"]).prints("a");
}

#[test]
fn a_malformed_specifier_is_a_type_error() {
    for specifier in ["./%2f", "#absent", "file://host/a.mjs"] {
        fails(&[("main.mjs", &format!("import '{specifier}';"))], &["TypeError"]);
    }
}

#[test]
fn a_missing_attribute_is_reported_before_the_damage_to_a_file_of_the_image() {
    let main = "try { require('./a.json'); } catch {}
                import('./a.json').catch((error) => console.log(error.code));";
    let machine = Machine::new(&[("main.cjs", main), ("a.json", "1")]);
    machine.every_way("main.cjs").prints("ERR_IMPORT_ATTRIBUTE_MISSING");
    machine.write("a.json", "{");
    machine.run("main.cjs").prints("ERR_IMPORT_ATTRIBUTE_MISSING").compiled(0);
}
