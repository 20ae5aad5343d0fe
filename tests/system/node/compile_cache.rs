//! The bytecode of what Node compiles itself, and Node's own compile cache, which has one owner.

use super::support::{FULL, Project};
use crate::support::Server;

const PROGRAM: &[(&str, &str)] = &[
    (
        "main.mjs",
        "import { sum } from './ballast/index.mjs'; import n from './n.cjs'; console.log(sum + n);",
    ),
    ("n.cjs", "module.exports = 1;"),
];

/// How many of the project's modules came from bytecode and were then found by Node, by V8's own log.
#[track_caller]
fn accepted(p: &Project, arguments: &str) -> usize {
    let logging = "--log-function-events --no-logfile-per-isolate --logfile=v8.log";
    p.cached(&format!("{logging} {arguments}")).prints("21");
    let log = String::from_utf8_lossy(&fs_err::read(p.root.join("v8.log")).unwrap()).into_owned();
    let own = log.lines().filter(|line| line.contains(p.root.to_str().unwrap()));
    let ids = own.filter_map(|line| line.strip_prefix("function,deserialize,")?.split(',').next());
    ids.filter(|id| log.contains(&format!("\ncompilation-cache,hit,script,{id},"))).count()
}

#[test]
fn v8_accepts_the_bytecode_of_es_modules_here_and_on_another_machine() {
    let server = Server::start();
    for a in Project::on(FULL, PROGRAM) {
        let a = a.with("PREHEAT_SERVER", &server.url);
        assert_eq!([accepted(&a, "main.mjs"), accepted(&a, "main.mjs")], [0, 22]);
        assert_eq!(accepted(&a.another(), "main.mjs"), 22);

        a.write("ballast/3.mjs", "export const v3 = 1; // edited");
        assert_eq!([accepted(&a, "main.mjs"), accepted(&a, "main.mjs")], [21, 22]);

        a.write("n.cjs", "module.exports = 1;\n//# sourceMappingURL=absent.map");
        let mapped = "--enable-source-maps main.mjs";
        assert_eq!([accepted(&a, mapped), accepted(&a, mapped)], [22, 23]);
    }
}

#[test]
fn a_program_that_enables_and_flushes_the_cache_itself_is_warm() {
    let tool = "const cache = require('module'), before = cache.getCompileCacheDir();
                const answers = [cache.enableCompileCache('theirs'), cache.enableCompileCache('other')];
                if (process.argv[2]) console.log(before, answers, cache.getCompileCacheDir());
                import('./main.mjs').then(() => cache.flushCompileCache());";
    for p in Project::on(FULL, PROGRAM) {
        p.write("tool.cjs", tool);
        assert!(p.warm("tool.cjs show").stdout.contains("status: 1"));
        assert_eq!([accepted(&p, "tool.cjs"), accepted(&p, "tool.cjs")], [0, 22]);
    }
}

#[test]
fn options_are_taken_or_refused_as_node_does() {
    let tool = "import('./main.mjs').then(() => require('module').enableCompileCache({ directory: 'theirs' }))
                  .then(({ status }) => status, ({ code }) => code).then(console.log);";
    for p in Project::on(FULL, PROGRAM) {
        p.write("tool.cjs", tool);
        assert_eq!(p.warm("tool.cjs").stdout.contains("ERR_INVALID_ARG_TYPE"), p.major == 22);
    }
}

#[test]
fn the_variables_that_shape_nodes_cache_do_not_reach_the_loaders() {
    for p in Project::on(FULL, &[("typed.mts", "console.log(21 as number);")]) {
        p.warm("NODE_COMPILE_CACHE_PORTABLE=1 NODE_COMPILE_CACHE_READONLY=1 typed.mts");
    }
}

#[test]
fn a_folder_that_the_user_names_stays_nodes_and_costs_only_what_node_transforms() {
    for p in Project::on(FULL, PROGRAM) {
        let p = p.with("NODE_COMPILE_CACHE", "theirs");
        assert_eq!([accepted(&p, "main.mjs"), accepted(&p, "main.mjs")], [0, 22]);
        assert!(p.root.join("theirs").is_dir());
        p.write("typed.mts", "import './main.mjs'; const size: number = 1;");
        p.warm("typed.mts");
        if p.major < 26 {
            let run = p.twice("--no-warnings --experimental-transform-types typed.mts");
            run.compiled(1).missed("compile_cache_taken");
        }
    }
}

#[test]
fn where_es_modules_cannot_be_required_they_are_left_to_nodes_cache() {
    for p in Project::on(FULL, PROGRAM) {
        for word in ["plumless", "buckeroo"] {
            p.write("word.mjs", format!("import './main.mjs'; console.log('{word}');"));
            p.warm("--no-experimental-require-module word.mjs").prints(&format!("21\n{word}"));
        }
    }
}

#[test]
fn a_stale_entry_in_the_users_folder_is_never_taken_into_the_store() {
    for p in Project::on(FULL, &[("main.mjs", "console.log('plumless');")]) {
        p.plain("NODE_COMPILE_CACHE=theirs main.mjs").prints("plumless");
        // The same length and CRC32, so Node goes on running the old bytecode.
        p.write("main.mjs", "console.log('buckeroo');");
        assert_eq!(p.cached("NODE_COMPILE_CACHE=theirs main.mjs").status, Some(0));
        p.warm("main.mjs").prints("buckeroo");
    }
}

#[test]
fn a_child_may_be_given_the_parents_folder() {
    let parent = "const NODE_COMPILE_CACHE = require('module').getCompileCacheDir() ?? 'theirs';
                  require('child_process').fork('main.mjs', { env: { ...process.env, NODE_COMPILE_CACHE } });";
    for p in Project::on(FULL, PROGRAM) {
        p.write("parent.cjs", parent);
        assert!(p.twice("parent.cjs").prints("21").count("cached") >= 2);
    }
}

#[test]
fn a_twin_is_seen_in_whatever_is_left_for_node_to_compile() {
    let twin =
        "process.getBuiltinModule('fs').writeSync(1, 'plumless');\n//# sourceMappingURL=absent.map";
    let ways = [
        ("process.setSourceMapsEnabled(true); require('./twin.cjs');", "twin.cjs"),
        ("Module.wrapper[0] += ' '; require('./twin.cjs');", "twin.cjs"),
        ("new Module('')._compile(read('twin.txt'), 'no path');", "twin.txt"),
        ("import('data:text/javascript,' + encodeURIComponent(read('twin.txt')));", "twin.txt"),
        ("Module.register('./twin.mjs', `file://${__filename}`);", "twin.mjs"),
        (
            "new (require('worker_threads').Worker)('./twin.mjs', { env: {}, execArgv: [] });",
            "twin.mjs",
        ),
        ("require('./twin.mjs');", "twin.mjs"),
        ("Module.register('data:text/javascript,'); import('./twin.mjs');", "twin.mjs"),
    ];
    for p in Project::on(FULL, &[]) {
        let is_stale = |(way, name): &&(&str, &str)| {
            let main = format!(
                "const Module = require('module'), read = (name) => require('fs').readFileSync(name, 'utf8');
                 import('./ballast/index.mjs').then(() => {{ {way} }});"
            );
            p.write("main.cjs", main);
            // The words have the same length and CRC32, which is all that Node checks.
            ["plumless", "buckeroo"].iter().any(|word| {
                p.write(name, twin.replace("plumless", word));
                p.cached("--no-deprecation main.cjs").stdout != *word
            })
        };
        // On Node 22, asynchronous hooks leave the check to Node.
        let ways = &ways[..ways.len() - usize::from(p.major == 22)];
        let stale: Vec<_> = ways.iter().filter(is_stale).collect();
        assert!(stale.is_empty(), "{stale:#?}");
    }
}
