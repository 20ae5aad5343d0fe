//! `require`, and where CommonJS meets ES modules.

use crate::support::Machine;

#[test]
fn a_module_has_its_usual_variables_and_cycles_see_partial_exports() {
    let machine = Machine::new(&[
        ("main.cjs", "exports.early = 1; const b = require('./lib'); exports.late = 2;
                      console.log(b.saw, require.main === module, b.isMain, this === exports, module.children.length);
                      console.log(require.resolve('./lib') === __dirname + '/lib/index.js', __filename === module.filename);
                      return; console.log('unreachable');"),
        ("lib/index.js", "exports.saw = Object.keys(require('../main.cjs')); exports.isMain = require.main === module;"),
    ]);
    machine.every_way("main.cjs").prints("[ 'early' ] true false true 1\ntrue true");
}

#[test]
fn the_cache_decides_what_runs_again() {
    let machine = Machine::new(&[
        ("main.cjs", "const load = () => require('./count.cjs'); const counts = [load(), load()];
                      delete require.cache[require.resolve('./count.cjs')]; counts.push(load());
                      require.cache[require.resolve('./count.cjs')] = { exports: 'fake' };
                      for (const _ of [1, 2]) try { require('./throws.cjs'); } catch (thrown) { counts.push(thrown); }
                      console.log(counts.join(), load());"),
        ("count.cjs", "module.exports = globalThis.n = (globalThis.n ?? 0) + 1;"),
        ("throws.cjs", "throw ++globalThis.n;"),
    ]);
    machine.every_way("main.cjs").prints("1,1,2,3,4 fake");
}

#[test]
fn es_modules_import_the_names_that_node_would_find() {
    let machine = Machine::new(&[
        ("main.mjs", "import whole, { own, passed } from './a.cjs'; import * as all from './star.mjs';
                      console.log(own, passed, whole.hidden, Object.keys(all).filter((key) => !key.includes('.')));"),
        ("star.mjs", "export * from './a.cjs';"),
        ("a.cjs", "const __exportStar = (from, to) => Object.assign(to, from);
                   exports.own = 1; exports['hid' + 'den'] = 3;\n__exportStar(require('./b.cjs'), exports);"),
        ("b.cjs", "exports.passed = 2;"),
    ]);
    machine.every_way("main.mjs").prints("1 2 3 [ 'own', 'passed' ]");
    machine.write("b.cjs", "exports.passed = 4; exports.added = 5;");
    machine.run("main.mjs").prints("1 4 3 [ 'added', 'own', 'passed' ]").compiled(1);
}

#[test]
fn require_loads_es_modules_that_do_not_await() {
    let machine = Machine::new(&[
        ("main.cjs", "const codeOf = (name) => { try { require(name); } catch (error) { return error.code ?? error.message; } };
                      console.log({ ...require('./named.mjs') }, { ...require('./default.mjs') }, require('./whole.mjs'));
                      console.log(['./awaits.mjs', './cycle.mjs', './throws.mjs', './none', 'fs'].map(codeOf).join(' '));"),
        ("named.mjs", "export const a = 1;"),
        ("default.mjs", "export default 2;"),
        ("whole.mjs", "const all = 3; export { all as 'module.exports' };"),
        ("awaits.mjs", "await 0;"),
        ("cycle.mjs", "import './back.cjs';"),
        ("back.cjs", "require('./cycle.mjs');"),
        ("throws.mjs", "throw new Error('thrown');"),
    ]);
    machine.every_way("main.cjs").prints(
        "{ a: 1 } { __esModule: true, default: 2 } 3\n\
         ERR_REQUIRE_ASYNC_MODULE ERR_REQUIRE_CYCLE_MODULE thrown MODULE_NOT_FOUND ERR_UNKNOWN_BUILTIN_MODULE",
    );
}

#[test]
fn exit_within_a_required_module_runs_nothing_more() {
    let machine = Machine::new(&[
        ("main.cjs", "try { require('./exits.cjs'); } finally { console.log('finally'); }"),
        ("exits.cjs", "console.log('bye'); process.exit(7);"),
    ]);
    let warm = machine.every_way("main.cjs");
    assert_eq!((&*warm.stdout, warm.status), ("bye\n", Some(7)));
}

#[test]
fn an_endless_chain_of_requires_is_an_error_and_not_a_crash() {
    let main = "delete require.cache[__filename]; require(__filename);";
    let machine = Machine::new(&[("main.cjs", main)]);
    machine.uncached("main.cjs").fails_with(&["RangeError"]);
    machine.run("main.cjs").fails_with(&["RangeError"]);
    assert!(machine.run("main.cjs").fails_with(&["RangeError"]).count("in_place") > 100);
}

#[test]
fn an_inherited_property_is_not_an_export() {
    let machine = Machine::new(&[
        (
            "main.mjs",
            "import { toString, valueOf } from './a.cjs'; console.log(toString, valueOf);",
        ),
        ("a.cjs", "if (false) exports.toString = 1; exports.valueOf = 2;"),
    ]);
    machine.every_way("main.mjs").prints("undefined 2");
}
