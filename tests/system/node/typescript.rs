//! TypeScript that Node strips itself.

use super::support::{FULL, Project};
use crate::support::Server;

const LOADS_STRIPPER: &str =
    "console.log(process.moduleLoadList.some((it) => it.includes('amaro')));";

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

/// How many of these imported CommonJS files Node compiles by itself.
fn left_to_node(p: &Project, files: u64) -> u64 {
    if p.major == 22 { files } else { 0 }
}

#[test]
fn stripped_modules_are_warm_and_follow_an_edit_that_keeps_length_and_crc() {
    for p in Project::on(FULL, PROGRAM) {
        let warm = || p.twice("main.mts").compiled(left_to_node(&p, 1)).stdout.clone();
        assert!(warm().starts_with("plumless plumless ()  "));
        for (name, text) in &PROGRAM[1..] {
            p.write(name, text.replace("plumless", "buckeroo"));
        }
        assert!(warm().starts_with("buckeroo buckeroo ()  "));
    }
}

#[test]
fn the_edit_is_followed_when_the_program_turns_on_nodes_own_cache() {
    for p in Project::on(FULL, PROGRAM) {
        p.write(
            "first.mjs",
            "(await import('module')).enableCompileCache(); import('./main.mts');",
        );
        assert!(p.twice("first.mjs").stdout.starts_with("plumless plumless"));
        for (name, text) in &PROGRAM[1..] {
            p.write(name, text.replace("plumless", "buckeroo"));
        }
        // Plain Node is fooled by the CRC.
        assert!(p.cached("first.mjs").stdout.starts_with("buckeroo buckeroo"));
        assert!(
            p.cached("first.mjs")
                .compiled(left_to_node(&p, 1))
                .stdout
                .starts_with("buckeroo buckeroo")
        );
    }
}

/// Each prints where it is, as a stack and a call site give it, and its own text.
const TYPED: &str = "function here<𝒯>(é?: 𝒯 /* a private remark */): PrivateType {\r
    const { prepareStackTrace: usual } = Error as any, line = new Error().stack!.split('\\n')[1]\r
    ;(Error as any).prepareStackTrace = (_: Error, [site]: any[]) => site.getFileName();\r
    try { return [line, new Error().stack] } finally { (Error as any).prepareStackTrace = usual }\r
}\r
console.log(here(), escape(`${here}`), 'a public literal');\n";

#[test]
fn another_machine_strips_nothing_and_gets_no_source() {
    let server = Server::start();
    let imports = "import './ballast/index.mjs'; import './a.ts'; import './bom.mts';
                   import type { T } from './absent.ts'; await import('./later.ts');";
    for a in Project::on(FULL, &[("package.json", r#"{ "name": "typed", "type": "module" }"#)]) {
        let a = a.with("PREHEAT_SERVER", &server.url);
        a.write("main.ts", format!("{imports} if (process.argv[2]) {LOADS_STRIPPER}"));
        a.write("bom.mts", format!("\u{feff}{TYPED}"));
        ["a.ts", "later.ts"].iter().for_each(|name| a.write(name, TYPED));
        a.once("main.ts").compiled(25);

        let b = a.another();
        let first = b.once("main.ts");
        assert_eq!(["resolved", "exchanges"].map(|name| first.hit().count(name)), [0, 1]);
        assert_eq!((first.count("in_place"), first.count("by_position")), (25, 23));
        assert!(b.plain("main.ts ask").stdout.ends_with("true\n"));
        assert!(b.cached("main.ts ask").hit().stdout.ends_with("false\n"));
        assert!(b.cached("PREHEAT_READ_ONLY=1 main.ts ask").hit().stdout.ends_with("false\n"));

        // A program that the server has not seen finds the stripped files by their hashes.
        let c = a.another();
        c.write(
            "other.mjs",
            format!("{imports}{LOADS_STRIPPER}").replace("import type { T } from", ""),
        );
        c.write("absent.ts", TYPED);
        assert!(c.cached("other.mjs").compiled(1).stdout.ends_with("false\n"));
    }
    assert!(server.holds("a public literal"));
    assert!(!server.holds("a private remark") && !server.holds("PrivateType"));
}

#[test]
fn a_tag_warms_typescript() {
    let server = Server::start();
    for a in Project::on(FULL, &[("main.mts", &format!("{TYPED}{LOADS_STRIPPER}"))]) {
        let a = a.with("PREHEAT_SERVER", &server.url);
        a.cached("main.mts").compiled(1);
        assert_eq!(a.preheat(&["push", "--tag", "typed"]).status, Some(0));
        let b = a.another();
        assert_eq!(b.preheat(&["warm", "typed"]).status, Some(0));
        let run = b.cached("PREHEAT_SERVER= PREHEAT_READ_ONLY=1 main.mts");
        assert!(run.hit().stdout.ends_with("false\n"));
    }
}

#[test]
fn commonjs_is_named_as_node_names_it_at_any_path_and_is_stripped_only_once() {
    let files = [
        (
            "main.cts",
            "require('./a.cts'); require('./open.ts'); require('./esm.ts'); require('./b.mts');",
        ),
        ("imports.mts", "import './a.cts'; import './open.ts'; import './b.mts';"),
        ("a.cts", TYPED),
        ("open.ts", TYPED),
        ("esm.ts", &format!("export {{}}; {TYPED}")),
        ("b.mts", TYPED),
    ];
    let server = Server::start();
    for a in Project::on(FULL, &files) {
        let a = a.with("PREHEAT_SERVER", &server.url);
        a.write("ask.cjs", format!("process.on('exit', () => {{ {LOADS_STRIPPER} }});"));
        for entry in ["imports.mts", "main.cts"] {
            let uncached = left_to_node(&a, if entry == "imports.mts" { 2 } else { 0 });
            a.twice(entry).compiled(uncached);
            let asked = a.another().cached(&format!("--require ./ask.cjs {entry}"));
            assert!(asked.stdout.ends_with("false\n"), "{entry}");
            a.another().twice(entry).compiled(uncached);
        }
    }
}

#[test]
fn imported_commonjs_means_what_nodes_second_stripping_makes_of_it() {
    // Once `as any` has gone, the rest reads as a call with a type argument.
    let text = "const f = (it) => it, T = 1; console.log(f < T as any > (2));";
    let files = [("a.cts", text), ("import.mjs", "import './a.cts';")];
    for p in Project::on(FULL, &files) {
        for _ in 0..2 {
            p.warm("a.cts").prints("false");
            p.twice("import.mjs").prints(if p.major == 22 { "false" } else { "2" });
        }
    }
}

#[test]
fn the_same_bytes_are_another_module_as_javascript_and_in_another_package() {
    let text = "const f = (it) => it, T = 1; console.log(f<T>(2), typeof require);";
    for p in Project::on(FULL, &[("a.cts", text), ("a.cjs", text), ("a.ts", text)]) {
        p.warm("a.cts").prints("2 function");
        p.warm("a.cjs").prints("false function");
        p.write("main.mjs", "import './a.ts';");
        for (kind, prints) in [("module", "2 undefined"), ("commonjs", "2 function")] {
            p.write("package.json", format!(r#"{{ "type": "{kind}" }}"#));
            p.twice("main.mjs")
                .compiled(left_to_node(&p, (kind == "commonjs").into()))
                .prints(prints);
        }
    }
}

#[test]
fn a_hook_that_blanks_out_more_does_not_change_what_the_file_is() {
    let hook = "const { registerHooks, stripTypeScriptTypes: strip } = require('module');
        registerHooks({ load(url, context, next) {
          const { source } = next(url, context), said = \"console.log('said')\";
          const text = strip(`${source}`, { sourceUrl: url }).replace(said, ' '.repeat(said.length));
          return { format: 'module', source: text.split('\\n')[0] };
        } });";
    for p in Project::on(FULL, &[("hook.cjs", hook), ("main.mts", "console.log('said') as void;")])
    {
        p.twice("--no-warnings --require ./hook.cjs main.mts").prints("");
        p.warm("main.mts").prints("said");
        p.twice("--no-warnings --require ./hook.cjs main.mts").prints("");
    }
}

#[test]
fn what_node_refuses_to_strip_stays_refused() {
    let files = [
        ("main.ts", "const dep: unknown = require(process.argv[2]); console.log(dep);"),
        ("own.ts", "module.exports = 1 as number;"),
        ("node_modules/dep/index.ts", "module.exports = 1 as number;"),
        ("main.mjs", "import './typed.mts';"),
        ("typed.mts", "console.log('typed' as string);"),
        ("node_modules/dep/main.mjs", "import './typed.mts';"),
        ("node_modules/dep/typed.mts", "console.log('typed' as string);"),
        ("enum.ts", "enum Colour { Red } module.exports = Colour.Red;"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.ts ./own.ts").prints("1");
        p.once("main.ts dep/index.ts").fails_with(&["ERR_UNSUPPORTED_NODE_MODULES_TYPE_STRIPPING"]);
        p.once("--no-experimental-strip-types main.ts ./own.ts").fails_with(&["SyntaxError"]);
        if p.major < 26 {
            assert_eq!(p.twice("--experimental-transform-types main.ts ./enum.ts").stdout, "0\n");
        }
        p.warm("main.mjs").prints("typed");
        p.once("--no-experimental-strip-types main.mjs")
            .fails_with(&["ERR_UNKNOWN_FILE_EXTENSION"]);
        p.once("node_modules/dep/main.mjs").fails_with(&["ERR_UNSUPPORTED_NODE_MODULES"]);
        p.once("main.ts ./enum.ts").fails_with(&["ERR_UNSUPPORTED_TYPESCRIPT_SYNTAX"]);
    }
}
