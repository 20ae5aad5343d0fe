//! ES modules, and where they meet CommonJS.

use super::support::{ALL, FULL, Project};

#[test]
fn cycles_live_bindings_and_top_level_await_keep_their_order() {
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs'; import { count, bump } from './a.mjs'; import './quick.mjs';
             bump(); console.log('main', count);",
        ),
        ("a.mjs", "import './b.mjs'; export let count = 0; export function bump() { count++; }"),
        (
            "b.mjs",
            "import * as a from './a.mjs';
             try { a.count; } catch (error) { console.log(error.name, typeof a.bump); }
             await null; console.log('b');",
        ),
        ("quick.mjs", "console.log('quick');"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.mjs").prints("ReferenceError function\nquick\nb\nmain 1");
    }
}

#[test]
fn an_entry_of_either_kind_runs_its_ticks_and_its_promises_in_nodes_order() {
    let order = "Promise.resolve().then(() => console.log('promise')); process.nextTick(() => console.log('tick'));";
    for p in Project::on(FULL, &[("main.cjs", order)]) {
        p.write("main.mjs", format!("import './ballast/index.mjs'; {order}"));
        p.warm("main.cjs").prints("tick\npromise");
        p.warm("main.mjs").prints(if p.major < 26 { "promise\ntick" } else { "tick\npromise" });
    }
}

#[test]
fn import_meta_is_nodes() {
    let main = "import './ballast/index.mjs'; import './a b/100%25 é.mjs';
                console.log({ ...import.meta }, ['./absent.mjs', 'fs', './ballast/0.mjs'].map((s) => import.meta.resolve(s)));";
    for p in Project::on(
        FULL,
        &[("main.mjs", main), ("a b/100% é.mjs", "console.log({ ...import.meta });")],
    ) {
        assert!(p.warm("main.mjs").stdout.contains("a%20b/100%25%20%C3%A9.mjs"));
    }
}

#[test]
fn a_query_or_a_fragment_makes_another_instance() {
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs'; import './tail.mjs'; import './tail.mjs?a'; import './tail.mjs#b';
             await import('./tail.mjs?a'); await import(`./tail.mjs?mtime=${process.argv[2]}`);",
        ),
        ("tail.mjs", "console.log(import.meta.url.split('/').pop());"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.mjs 1").prints("tail.mjs\ntail.mjs?a\ntail.mjs#b\ntail.mjs?mtime=1");
        let run = p.once("main.mjs 2");
        assert!(run.stdout.ends_with("mtime=2\n") && run.count("compiled") <= 1, "{}", run.report);
    }
}

#[test]
fn json_is_one_object_for_import_and_require_and_needs_its_attribute() {
    let files = [
        (
            "main.mjs",
            "import './ballast/index.mjs'; import data from './data.json' with { type: 'json' };
             import required from './user.cjs';
             console.log(data, data === required);
             await import('./data.json').catch((error) => console.log(error.code));
             await import('./ballast/0.mjs', { with: { type: 'json' } }).catch((error) => console.log(error.code));",
        ),
        ("user.cjs", "module.exports = require('./data.json');"),
    ];
    for p in Project::on(FULL, &files) {
        for value in [1, 2] {
            p.write("data.json", format!("\u{feff}[{value}]"));
            let errors = "ERR_IMPORT_ATTRIBUTE_MISSING\nERR_IMPORT_ATTRIBUTE_TYPE_INCOMPATIBLE";
            p.warm("main.mjs").prints(&format!("[ {value} ] true\n{errors}"));
        }
    }
}

#[test]
fn imported_commonjs_has_its_named_exports_and_a_whole_require() {
    let files = [
        ("main.mjs", "import './ballast/index.mjs'; import * as all from './barrel.cjs';
             console.log(Object.keys(all).join());"),
        (
            "barrel.cjs",
            "console.log(Object.keys(require), require.main, module.parent, module.paths.length > 0);
             module.exports = require('./leaf.cjs');",
        ),
    ];
    for p in Project::on(FULL, &files) {
        for name in ["first", "other"] {
            p.write("leaf.cjs", format!("exports.{name} = 1;"));
            assert!(p.warm("main.mjs").stdout.contains(&format!(",{name}")));
        }
    }
}

#[test]
fn require_and_import_share_one_instance_in_either_order() {
    let files = [
        (
            "main.cjs",
            "const first = require('./first.mjs');
             import('./second.mjs').then(async (second) => {
               const again = await import('./first.mjs');
               console.log(first.state === again.state, second.state === require('./second.mjs').state);
               console.log(first.__esModule, require('./named.mjs'));
             });",
        ),
        ("first.mjs", "import './ballast/index.mjs'; console.log('first'); export const state = {}; export default 1;"),
        ("second.mjs", "import './first.mjs'; console.log('second'); export const state = {};"),
        ("named.mjs", "const value = 'named'; export { value as 'module.exports' };"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.cjs").prints("first\nsecond\ntrue true\ntrue named");
    }
}

#[test]
fn require_refuses_a_cycle_and_a_module_that_awaits() {
    let files = [
        (
            "main.cjs",
            "require('./ballast/index.mjs');
             for (const name of ['./cycle.mjs', './awaits.mjs']) {
               try { require(name); } catch (error) { console.log(error.code); }
             }",
        ),
        ("cycle.mjs", "import './main.cjs';"),
        ("awaits.mjs", "await null;"),
    ];
    for p in Project::on(FULL, &files) {
        let run = p.twice("main.cjs");
        run.prints("ERR_REQUIRE_CYCLE_MODULE\nERR_REQUIRE_ASYNC_MODULE");
        assert!(run.count("cached") >= 22, "{}", run.report);
    }
}

#[test]
fn cached_commonjs_imports_from_its_own_folder_without_a_warning() {
    let loader = "module.exports = [
                    () => import('./here.cjs'),
                    () => eval(`imp` + `ort('./here.cjs')`),
                    new Function(`return imp` + `ort('./here.cjs') // ${__dirname}`),
                  ];";
    let files = [
        (
            "main.js",
            "process.on('warning', (warning) => console.log(warning.name));
             Promise.all([...require('./a/load'), ...require('./b/load'), require('./a/hidden')].map((load) => load()))
               .then((modules) => console.log(modules.map((m) => m.default).join('')));",
        ),
        ("a/load.js", loader),
        ("a/hidden.js", "module.exports = Function('name', 'return imp' + 'ort(name)').bind(null, './here.cjs');"),
        ("a/here.cjs", "module.exports = 'a';"),
        ("b/load.js", loader),
        ("b/here.cjs", "module.exports = 'b';"),
    ];
    for p in Project::on(ALL, &files) {
        p.warm("main.js").prints("aaabbba");
    }
}

#[test]
fn data_urls_and_built_ins_load_beside_files() {
    let main = r#"import './ballast/index.mjs'; import a from 'data:text/javascript,export default 1';
                  import bare from 'path'; import prefixed from 'node:path';
                  const b = await import(`data:text/javascript,export { sum } from "${import.meta.resolve('./ballast/index.mjs')}"`);
                  console.log(a, b.sum, bare === prefixed);"#;
    for p in Project::on(FULL, &[("main.mjs", main)]) {
        p.warm("main.mjs").prints("1 20 true");
    }
}

#[test]
fn node_20_runs_es_modules_itself_and_caches_the_commonjs_below_them() {
    let main =
        "import { sum } from './ballast/index.mjs'; import n from './n.cjs'; console.log(sum + n);";
    let files = [("main.mjs", main), ("n.cjs", "module.exports = require('./m.cjs');")];
    for p in Project::on(&[20], &files) {
        for (value, total) in [(1, "21"), (2, "22")] {
            p.write("m.cjs", format!("module.exports = {value};"));
            assert_eq!(p.twice("main.mjs").prints(total).count("cached"), 2);
        }
    }
}

#[test]
fn names_that_a_url_spells_differently_are_warm() {
    let names = ["a b", "q?x", "h#x", "100%", "t~^|[]`{}", "é漢🦀", "semi;'@&=+$,"];
    let main = "import './ballast/index.mjs';
                for (const name of process.argv.slice(2)) await import(`./${encodeURIComponent(name)}/a.mjs`);";
    let line = format!("main.mjs {}", names.map(|name| name.replace(' ', "%20")).join(" "));
    for p in Project::on(FULL, &[("main.mjs", main)]) {
        for name in names {
            p.write(
                &format!("{name}/a.mjs"),
                "import load from './b.cjs'; console.log(import.meta.url, (await load()).url);",
            );
            p.write(&format!("{name}/b.cjs"), "module.exports = () => import('./c.mjs');");
            p.write(&format!("{name}/c.mjs"), "export const url = import.meta.url;");
        }
        let run = p.warm(&line);
        assert_eq!((run.stdout.lines().count(), run.count("cached")), (7, 22 + 7 * 3));
    }
}
