//! Bytecode holds the functions that a run has called.

use super::{
    either::Either,
    support::{FULL, Project},
};

const MAIN: &str = "import steps from './steps.mjs';
                    if (process.argv[2]) steps.forEach((step) => step(1));
                    const target = process.argv[2] === 'long' ? process.cpuUsage().user * 4 + 400_000 : 0;
                    while (process.cpuUsage().user < target);";

fn programs() -> impl Iterator<Item = Either> {
    let steps: String =
        (0..200).map(|n| format!("function (x) {{ return [x, {n}].join('{n}') }},")).collect();
    Either::each(&[("main.mjs", MAIN)]).filter(|p| p.major > 20).inspect(move |p| {
        p.write("steps.mjs", &format!("export default [{}];", steps.repeat(4)));
    })
}

fn largest_payload(p: &Project) -> u64 {
    p.stored("/payloads/").into_iter().map(|path| path.metadata().unwrap().len()).max().unwrap()
}

#[test]
fn the_first_run_keeps_the_functions_that_it_called() {
    for p in programs() {
        let (idle, main) = (p.another(), p.spell("main.mjs"));
        idle.warm(&main);
        p.warm("main.mjs short");
        assert!(largest_payload(&p) > largest_payload(&idle) * 5 / 4);
    }
}

#[test]
fn the_bytecode_of_a_run_that_does_real_work_replaces_that_of_a_trivial_one() {
    for p in programs() {
        p.cached("main.mjs").prints("");
        let poor = largest_payload(&p);
        assert!(p.cached("main.mjs long").prints("").hit().count("retrained") > 0);
        let rich = largest_payload(&p);
        assert!(rich > poor * 5 / 4, "{rich} bytes after {poor}");
        assert_eq!(p.cached("main.mjs").prints("").hit().count("retrained"), 0);
        assert_eq!(largest_payload(&p), rich);
    }
}

#[test]
fn a_program_that_runs_on_sees_nothing_of_its_es_modules_being_compiled_again() {
    let main = "import { flushCompileCache, registerHooks } from 'node:module';
                const seen = [], note = (name, context, next) => (seen.push(name), next(name, context));
                registerHooks({ resolve: note, load: note });
                const names = ['./leaf.mjs', './branch.mjs', './mapped.mjs'];
                const load = () => Promise.all(names.map((name) => import(name)));
                const first = await load();
                seen.length = 0;
                flushCompileCache();
                console.log(seen.length);
                await new Promise(setImmediate);
                gc();
                console.log((await load()).every((module, n) => module === first[n]), await first[1].late());
                console.log(first[2].place().split('\\n')[1].includes('original.ts'));";
    let map = r#"{ "version": 3, "sources": ["original.ts"], "names": [], "mappings": "AAAA" }"#;
    let files = [
        ("main.mjs", main),
        ("leaf.mjs", "console.log('leaf');"),
        (
            "branch.mjs",
            "import './leaf.mjs'; console.log('branch');
             export const late = async () => (await import('./late.mjs')).default + import.meta.url.slice(-10);",
        ),
        ("late.mjs", "export default 'late ';"),
        ("mapped.mjs", "export const place = () => new Error().stack;\n//# sourceMappingURL=mapped.map"),
        ("mapped.map", map),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("--expose-gc --enable-source-maps main.mjs")
            .prints("leaf\nbranch\n0\ntrue late branch.mjs\ntrue");
    }
}

#[test]
fn a_trace_of_required_es_modules_shows_only_the_programs() {
    let main = "import { flushCompileCache } from 'node:module'; flushCompileCache();";
    for p in Project::on(FULL, &[("main.mjs", main)]) {
        p.warm("--trace-require-module=all main.mjs");
    }
}

#[test]
fn nodes_own_modules_get_bytecode_from_the_third_start() {
    let main = "const http = require('http');
        try { http.validateHeaderName(' '); } catch (error) { console.log(error.stack.split('\\n').slice(0, 2)); }
        console.log(String(http.get));
        if (process.argv[2]) console.log(typeof require('zlib').gzipSync);";
    for p in Project::on(FULL, &[("main.cjs", main)]) {
        let builtins = |line| p.once(line).count("builtins");
        assert_eq!([builtins("main.cjs"), builtins("main.cjs")], [0, 0]);
        let of_http = builtins("main.cjs");
        assert!(of_http > 10 && builtins("main.cjs zlib") == of_http);
        assert!(builtins("main.cjs zlib") > of_http);
    }
}

#[test]
fn caching_nodes_own_modules_runs_no_setter_of_the_programs() {
    let main = "require('zlib'); Object.defineProperty(Object.prototype, 'os', { set: () => console.log('set') });";
    for p in Project::on(FULL, &[("main.cjs", main)]) {
        p.warm("main.cjs").prints("");
    }
}
