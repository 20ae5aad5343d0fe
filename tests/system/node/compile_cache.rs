//! Node's compile cache, through which ES modules get their bytecode and which has one owner.

use super::support::{FULL, Project};
use crate::support::Server;

const PROGRAM: &[(&str, &str)] = &[
    (
        "main.mjs",
        "import { sum } from './ballast/index.mjs'; import n from './n.cjs'; console.log(sum + n);",
    ),
    ("n.cjs", "module.exports = 1;"),
];

/// How many of the project's ES modules V8 took bytecode for, by Node's own account.
#[track_caller]
fn accepted(p: &Project, entry: &str) -> usize {
    let run = p.cached(&format!("NODE_DEBUG_NATIVE=COMPILE_CACHE {entry}"));
    assert_eq!((&*run.stdout, run.status), ("21\n", Some(0)), "{}", run.stderr);
    let own = format!("file://{}/", p.root.display());
    run.stderr.lines().filter(|line| line.contains(&own) && line.contains("was accepted")).count()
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
        assert_eq!(accepted(&p, "tool.cjs"), 22);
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
    let line = "NODE_COMPILE_CACHE_PORTABLE=1 NODE_COMPILE_CACHE_READONLY=1 main.mjs";
    for p in Project::on(FULL, PROGRAM) {
        assert_eq!([accepted(&p, line), accepted(&p, line)], [0, 22]);
    }
}

#[test]
fn a_folder_that_the_user_names_stays_nodes_and_commonjs_is_still_served() {
    for p in Project::on(FULL, PROGRAM) {
        p.cached("main.mjs").prints("21");
        p.cached("NODE_COMPILE_CACHE=theirs main.mjs").prints("21");
        assert_eq!(accepted(&p, "NODE_COMPILE_CACHE=theirs main.mjs"), 22);
        let run = p.once("NODE_COMPILE_CACHE=theirs main.mjs");
        assert_eq!(run.compiled(22).missed("compile_cache_taken").count("cached"), 1);
        assert!(p.root.join("theirs").is_dir());
        p.cached("main.mjs").prints("21").hit();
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
