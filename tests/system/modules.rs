//! ES modules, and how specifiers resolve.

use crate::support::Machine;

#[test]
fn packages_resolve_through_exports_imports_conditions_and_links() {
    let machine = Machine::new(&[
        ("package.json", r##"{ "name": "app", "type": "module", "exports": "./self.js", "imports": { "#own/*": "./own/*.js" } }"##),
        ("main.js", "import a from 'dual'; import b from 'dual/feature'; import c from '#own/c'; import d from 'app';
                     import e from './required.cjs'; import f from 'linked'; console.log(a, b, c, d, e, f);"),
        ("required.cjs", "module.exports = require('dual');"),
        ("self.js", "export default 'self';"),
        ("own/c.js", "export default 'own';"),
        ("node_modules/dual/package.json", r#"{ "exports": {
            ".": { "import": "./a.mjs", "require": "./a.cjs" },
            "./feature": { "custom": "./custom.mjs", "node": "./node.mjs", "default": "./default.mjs" } } }"#),
        ("node_modules/dual/a.mjs", "export default 'imported';"),
        ("node_modules/dual/a.cjs", "module.exports = 'required';"),
        ("node_modules/dual/custom.mjs", "export default 'custom';"),
        ("node_modules/dual/default.mjs", "export default 'default';"),
        ("node_modules/.store/linked/node_modules/linked/index.js", "module.exports = require('beside');"),
        ("node_modules/.store/linked/node_modules/beside/index.js", "module.exports = 'beside';"),
    ]);
    machine.link("node_modules/linked", ".store/linked/node_modules/linked");
    let warm = machine.every_way("main.js");
    assert_eq!(warm.prints("imported default own self required beside").count("resolved"), 0);
    machine
        .preheat(&["run", "-C", "custom", "main.js"])
        .prints("imported custom own self required beside");
}

#[test]
fn bindings_are_live_and_cycles_see_hoisted_functions_and_the_dead_zone() {
    let machine = Machine::new(&[
        ("main.mjs", "import { count, bump } from './b.mjs'; export function hoisted() { return 'hoisted'; }
                      export let late = 1; bump(); console.log(count);"),
        ("b.mjs", "import { hoisted, late } from './main.mjs'; export let count = 0; export const bump = () => count++;
                   try { late; } catch (error) { console.log(hoisted(), error.name); }"),
    ]);
    let warm = machine.every_way("main.mjs");
    warm.prints("hoisted ReferenceError\n1");
    assert_eq!((warm.count("bound_by_slot"), warm.count("bound_by_name")), (4, 0));
}

#[test]
fn namespaces_have_sorted_keys_and_may_contain_themselves() {
    let machine = Machine::new(&[
        ("main.mjs", "import * as a from './a.mjs';
                      console.log(Object.keys(a).join(), a.self === a, a['😀'], a.length, a[Symbol.toStringTag]);"),
        ("a.mjs", "const x = 1; export { x as z, x as '😀', x as '\\uffff', x as length, x as default };
                   export * as self from './a.mjs'; export * from './b.mjs'; export * from './c.mjs';"),
        ("b.mjs", "export const both = 1, b = 1; export default 2;"),
        ("c.mjs", "export const both = 2;"),
    ]);
    machine.every_way("main.mjs").prints("b,default,length,self,z,😀,\u{ffff} true 1 1 Module");
}

#[test]
fn top_level_await_and_dynamic_import_keep_their_order() {
    let machine = Machine::new(&[
        ("main.mjs", "import './slow.mjs'; import './quick.mjs'; const name = 'later';
                      const [a, b] = await Promise.all([import(`./${name}.mjs`), import('./later.mjs')]);
                      console.log(a === b, a.value);"),
        ("slow.mjs", "await new Promise((resolve) => setTimeout(resolve, 5)); console.log('slow');"),
        ("quick.mjs", "console.log('quick');"),
        ("later.mjs", "export const value = await 7;"),
    ]);
    assert_eq!(machine.every_way("main.mjs").prints("quick\nslow\ntrue 7").count("resolved"), 0);
}

#[test]
fn a_later_import_does_not_wait_for_a_module_that_has_finished() {
    let machine = Machine::new(&[
        ("main.mjs", "import './parent.mjs'; await import('./later.mjs'); console.log('done');"),
        ("later.mjs", "import './parent.mjs';"),
        ("parent.mjs", "import './awaits.mjs';"),
        ("awaits.mjs", "await 0;"),
    ]);
    machine.every_way("main.mjs").prints("done");
}

#[test]
fn a_query_makes_another_instance_over_the_same_code() {
    let machine = Machine::new(&[
        ("main.mjs", "import * as a from './state.mjs'; import * as b from './state.mjs?2'; b.bump();
                      const c = await import('./state.mjs#3'); console.log(a.n, b.n, c.n, b.url.slice(-6));"),
        ("state.mjs", "export let n = 0; export const bump = () => n++, url = import.meta.url;"),
    ]);
    machine.every_way("main.mjs").prints("0 1 0 .mjs?2").is_warm();
}

#[test]
fn import_meta_describes_the_module() {
    let machine = Machine::new(&[
        ("main.mjs", "import meta from './a b/c.mjs'; console.log(import.meta.main, meta.main, import.meta === import.meta);
                      console.log([meta.url, meta.filename, meta.dirname, meta.resolve('./none.js')].join('\\n'));"),
        ("a b/c.mjs", "export default import.meta;"),
    ]);
    let root = machine.root.display();
    let paths = format!(
        "file://{root}/a%20b/c.mjs\n{root}/a b/c.mjs\n{root}/a b\nfile://{root}/a%20b/none.js"
    );
    machine.every_way("main.mjs").prints(&format!("true false true\n{paths}"));
}

#[test]
fn import_in_evaluated_code_is_relative_to_the_module_that_made_it() {
    let machine = Machine::new(&[
        (
            "main.mjs",
            "import load from './sub/loader.mjs'; console.log((await load('./x.mjs')).default);",
        ),
        ("x.mjs", "export default 'beside the entry';"),
        ("sub/x.mjs", "export default 'beside the loader';"),
        ("sub/loader.mjs", "export default new Function('name', 'return eval(\"import(name)\")');"),
    ]);
    machine.every_way("main.mjs").prints("beside the loader");
}

#[test]
fn json_is_one_value_for_import_and_require() {
    let machine = Machine::new(&[
        (
            "main.mjs",
            "import data from './data.json' with { type: 'json' }; import same from './same.cjs';
                      const again = await import('./data.json', { with: { type: 'json' } });
                      console.log(data, data === same, again.default === data);",
        ),
        ("same.cjs", "module.exports = require('./data');"),
        ("data.json", "\u{feff}{ \"a\": [1] }"),
    ]);
    assert_eq!(machine.every_way("main.mjs").prints("{ a: [ 1 ] } true true").count("modules"), 2);
}

#[test]
fn the_syntax_decides_when_the_package_does_not() {
    let machine = Machine::new(&[
        ("main.js", "import a from './a.js'; import b from './b.js'; console.log(a, b);"),
        ("a.js", "module.exports = typeof require;"),
        ("b.js", "export default typeof require;"),
    ]);
    machine.every_way("main.js").prints("function undefined");
}

#[test]
fn a_graph_ten_thousand_modules_deep_runs() {
    const DEPTH: usize = 10_000;
    let main = "import * as all from './0.mjs'; import { end, forwarded } from './0.mjs';
                console.log(end, forwarded, Object.keys(all).length);";
    let machine = Machine::new(&[("main.mjs", main)]);
    for n in 0..DEPTH {
        let next = format!("'./{}.mjs'", n + 1);
        let text = format!(
            "export * from {next}; export {{ forwarded }} from {next}; export const v{n} = 0;"
        );
        machine.write(&format!("{n}.mjs"), text);
    }
    machine.write(&format!("{DEPTH}.mjs"), "export const end = 'end', forwarded = 'forwarded';");
    machine.run("main.mjs").prints("end forwarded 10002").compiled(10_002);
    machine.run("main.mjs").prints("end forwarded 10002").is_warm();
}

#[test]
fn an_export_named_star_is_not_the_namespace() {
    let machine = Machine::new(&[
        (
            "main.mjs",
            "import { '*' as direct } from './a.mjs'; import { passed, all } from './b.mjs';
                      console.log(direct, passed, all['*']);",
        ),
        ("a.mjs", "const one = 1; export { one as '*' };"),
        ("b.mjs", "export { '*' as passed } from './a.mjs'; export * as all from './a.mjs';"),
    ]);
    machine.every_way("main.mjs").prints("1 1 1");
}
