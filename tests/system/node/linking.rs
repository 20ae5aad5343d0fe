//! ES modules that are linked by position behave as those that Node's own loader links.

use std::fmt::Write;

use super::support::{FULL, Project, chosen};

/// The releases that cache ES modules: the first of each row of the preload's table, and the newest.
const RELEASES: [&str; 6] = ["22.23", "22", "24.12", "24", "26.0", "26"];
const CHAIN: &[(&str, &str)] = &[
    ("a.mjs", "import { b } from './b.mjs'; export const a = `a${b}`;"),
    ("b.mjs", "import { c } from './c.mjs'; export const b = `b${c}`;"),
    ("c.mjs", "export const c = 'c';"),
];

fn with_chain(release: &str, files: &[(&str, &str)]) -> Project {
    Project::of_release(release, &[CHAIN, files].concat())
}

#[test]
fn every_release_links_the_entry_and_what_is_required_or_imported() {
    let files = [
        ("entry.mjs", "import { a } from './a.mjs'; console.log(a);"),
        ("requires.cjs", "console.log(require('./a.mjs').a);"),
        ("imports.cjs", "import('./a.mjs').then(({ a }) => console.log(a));"),
    ];
    for release in RELEASES {
        let p = with_chain(release, &files);
        let by_position = |entry| p.warm(entry).prints("abc").count("by_position");
        assert_eq!((by_position("entry.mjs"), by_position("requires.cjs")), (3, 2));
        assert_eq!(p.cached("entry.mjs").report["misses"].to_string(), "[]");
        assert_eq!(by_position("imports.cjs"), if p.major == 22 { 0 } else { 2 });
        let findings = p.preheat(&["doctor"]).stdout + &p.preheat(&["why"]).stdout;
        assert_eq!(findings.matches("one by one").count() >= 2, p.major == 22, "{findings}");
    }
}

#[test]
fn internals_that_are_not_known_get_the_slower_path_and_why_says_so() {
    let disguise = "const { ModuleJob, ModuleJobBase } = require('internal/modules/esm/module_job');
        for (const [holder, name] of [[ModuleJobBase.prototype, 'syncLink'], [ModuleJob.prototype, '_link']]) {
          const nodes = holder[name];
          if (nodes) holder[name] = function (type) { return nodes.call(this, type); };
        }";
    let main = "require('./disguise.cjs'); console.log(require('./a.mjs').a);";
    for release in chosen(FULL) {
        let p = with_chain(&release.to_string(), &[("disguise.cjs", disguise), ("main.cjs", main)]);
        let run = p.warm("--expose-internals --no-warnings main.cjs");
        assert_eq!(run.prints("abc").missed("slower_path").count("by_position"), 0);
        assert!(p.preheat(&["why"]).stdout.contains("gets the slower path"));
    }
}

#[test]
fn positions_are_those_of_v8_whatever_the_text_looks_like() {
    let main = "import { c } from './c.mjs'; import data from './data.json' with { type: 'json' };
        if (c) /import '.\\/a.mjs'/.test(c); const text = `import './a.mjs'`;
        export * from './\\u0062.mjs'; import { c as again } from './c.mjs'; import { a } from './a.mjs';
        console.log(a, c, again, data);";
    for release in chosen(FULL) {
        let p = with_chain(&release.to_string(), &[("main.mjs", main), ("data.json", "1")]);
        assert_eq!(p.warm("main.mjs").prints("abc c c 1").count("by_position"), 3);
    }
}

#[test]
fn an_edit_in_the_middle_is_left_to_node_and_then_linked_again() {
    let main = "import { a } from './a.mjs'; console.log(a);";
    for release in chosen(FULL) {
        let p = with_chain(&release.to_string(), &[("main.mjs", main)]);
        p.warm("main.mjs");
        p.write(
            "b.mjs",
            "import './a.mjs'; import { c } from './c.mjs'; export const b = `B${c}`;",
        );
        p.once("main.mjs").prints("aBc").compiled(1);
        assert_eq!(p.once("main.mjs").prints("aBc").hit().count("by_position"), 3);
        p.write("c.mjs", "export const renamed = 1;");
        p.twice("main.mjs").fails_with(&["does not provide an export named 'c'"]);
        p.remove("c.mjs");
        p.twice("main.mjs").fails_with(&["ERR_MODULE_NOT_FOUND"]);
    }
}

#[test]
fn a_graph_that_failed_to_link_fails_again_and_loads_once_it_is_whole() {
    let main = "const fs = require('fs'), attempt = () => import('./a.mjs').then(({ a }) => a, (e) => e.code);
        (async () => {
          if (process.argv[2]) fs.renameSync('c.mjs', 'away');
          console.log(await attempt(), await attempt());
          if (process.argv[2]) fs.renameSync('away', 'c.mjs');
          console.log(await attempt(), await import('./b.mjs').then(({ b }) => b, (e) => e.code));
        })();";
    for release in chosen(FULL) {
        let p = with_chain(&release.to_string(), &[("main.cjs", main)]);
        p.warm("main.cjs").prints("abc abc\nabc bc");
        assert!(p.once("main.cjs hide").stdout.starts_with("ERR_MODULE_NOT_FOUND"));
    }
}

/// Modules in cycles, with every kind of leaf. Each prints how many microtasks ran before it.
fn write_random_program(p: &Project, seed: u64) {
    const MODULES: usize = 30;
    let mut random = fastrand::Rng::with_seed(seed);
    for n in 0..MODULES {
        let mut text = String::new();
        for k in 0..random.usize(0..4) {
            // Mostly forwards, so that the entry reaches only a part.
            let low = if random.u8(0..6) == 0 { 0 } else { n };
            let target = random.usize(low..MODULES);
            let _ = match random.u8(0..12) {
                0 => writeln!(text, "import './{target}.cjs';"),
                1 => writeln!(text, "import 'node:os';"),
                2 => writeln!(text, "import j{k} from './data.json' with {{ type: 'json' }};"),
                3 => writeln!(text, "export * from './{target}.mjs';"),
                _ => writeln!(text, "import * as m{k} from './{target}.mjs';"),
            };
        }
        let wait = if random.u8(0..15) == 0 { "await 0;" } else { "" };
        let body = format!("{wait} export const v{n} = console.log({n}, globalThis.turns);");
        p.write(&format!("{n}.mjs"), text + &body);
        p.write(&format!("{n}.cjs"), format!("console.log('cjs {n}', globalThis.turns);"));
    }
    p.write("data.json", "{}");
    let [first, second, a, b, c, d, e] = [0; 7].map(|_| random.usize(0..MODULES));
    let main = format!(
        "import './{first}.mjs'; import './{second}.mjs'; import {{ createRequire }} from 'node:module';
         const require = createRequire(import.meta.url), seen = new Set();
         const show = (m) => (console.log(Object.keys(m).join(), seen.has(m), turns), seen.add(m));
         globalThis.turns = 0;
         (async () => {{ while (turns < 2000) await turns++; }})();
         for (const n of [{a}, {b}]) try {{ show(require(`./${{n}}.mjs`)); }} catch (e) {{ console.log(e.code); }}
         await Promise.all([{c}, {d}, {first}, {e}, {a}].map((n) => import(`./${{n}}.mjs`).then(show)));
         import('./main.mjs').then(show);
         console.log(Object.keys(require.cache).map((path) => path.split('/').pop()).join());"
    );
    p.write("main.mjs", main);
}

#[test]
fn random_graphs_run_in_nodes_order_to_the_microtask() {
    for &major in chosen(FULL) {
        let linked = (0..8).map(|seed| {
            println!("seed {seed}");
            let p = Project::new(major, &[]);
            write_random_program(&p, seed);
            p.warm("--no-warnings main.mjs").count("by_position")
        });
        assert!(linked.sum::<u64>() > 40);
    }
}

#[test]
fn a_format_that_a_hook_chose_does_not_outlast_the_hook() {
    let hook = "require('module').registerHooks({ load: (url, context, next) =>
        ({ ...next(url, context), ...(url.includes('node_modules') && { format: 'module' }) }) });";
    let files = [
        ("hook.cjs", hook),
        ("main.mjs", "import 'dep/index.js';"),
        ("node_modules/dep/index.js", "console.log(typeof require);"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("--require ./hook.cjs main.mjs").prints("undefined");
        p.warm("main.mjs").prints("function");
        p.warm("--require ./hook.cjs main.mjs").prints("undefined");
    }
}

#[test]
fn requests_after_a_failed_one_are_resolved_only_at_the_next_attempt() {
    let main = "const fs = require('fs');
        if (process.argv[2]) {
          fs.renameSync('src/made.mjs', 'away');
          try { require('./src/a.mjs'); } catch (error) { console.log(error.code); }
          fs.renameSync('away', 'src/made.mjs');
          fs.renameSync('spare', 'src/node_modules');
        }
        console.log(require('./src/a.mjs').default);
        if (process.argv[2]) fs.renameSync('src/node_modules', 'spare');";
    let files = [
        ("main.cjs", main),
        ("src/a.mjs", "import './b.mjs'; export { default } from './b.mjs';"),
        ("src/b.mjs", "import './made.mjs'; export { default } from 'dep/index.mjs';"),
        ("src/made.mjs", ""),
        ("node_modules/dep/index.mjs", "export default 'far';"),
        ("spare/dep/index.mjs", "export default 'near';"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.cjs").prints("far");
        p.once("main.cjs install").prints("ERR_MODULE_NOT_FOUND\nnear");
    }
}

#[test]
fn of_two_faults_the_one_that_node_meets_first_is_reported() {
    let files = [("main.mjs", "import './b.mjs'; import './other.mjs';"), ("other.mjs", "")];
    for release in RELEASES {
        let p = with_chain(release, &files);
        p.warm("main.mjs");
        p.write("other.mjs", "export export;");
        p.remove("c.mjs");
        p.once("main.mjs").fails_with(&[if p.major == 22 { "SyntaxError" } else { "NOT_FOUND" }]);
    }
}

#[test]
fn what_a_deferred_module_imports_is_not_deferred_itself() {
    let main = "import defer * as a from './a.mjs'; import { createRequire } from 'node:module';
        console.log(createRequire(import.meta.url)('./b.mjs').b, a.a);";
    let p = with_chain("26", &[("main.mjs", main)]);
    p.warm("--js-defer-import-eval main.mjs").prints("bc abc");
}
