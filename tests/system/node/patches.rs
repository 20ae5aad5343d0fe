//! Patches of built-in functions that require, throw or answer oddly when the loader calls them.

use super::support::{ALL, FULL, Project};

const FILES: &[(&str, &str)] = &[
    ("main.cjs", "console.log(require('./word.cjs'));"),
    ("main.mjs", "import word from './word.cjs'; console.log(word);"),
    ("word.cjs", "module.exports = 'word';"),
    ("spawn.cjs", "require('child_process').execFile('/bin/true', () => require('./main.cjs'));"),
];

/// With `patch` loaded before the loader or after it, `entry` must end as it does in plain Node.
#[track_caller]
fn is_unharmed(patch: &str, entry: &str, output: &str) {
    for p in Project::on(ALL, FILES) {
        p.write("patch.cjs", patch);
        p.preheat(&["package", "node_modules/preheat"]);
        let after = p.twice(&format!("--require ./patch.cjs {entry}"));
        let before =
            format!("PREHEAT_NAMESPACE=b --require ./patch.cjs -r preheat/register {entry}");
        p.plain(&before).ends_as(&after);
        let second = p.plain(&before);
        for run in [after.prints(output), second.ends_as(&after)] {
            assert!(run.count("cached") > 0, "{}", run.report);
        }
    }
}

#[test]
fn a_realpath_that_requires_is_not_called_ever_deeper() {
    let patch = "const fs = require('fs'), { realpathSync } = fs;
                 let depth = 0, deepest = 0;
                 fs.realpathSync = (...parameters) => {
                   deepest = Math.max(deepest, ++depth);
                   try { require('os'); return realpathSync(...parameters); } finally { depth--; }
                 };
                 process.on('exit', () => console.log(deepest <= 2));";
    is_unharmed(patch, "main.cjs", "word\ntrue");
}

#[test]
fn a_path_resolver_that_requires_does_not_overflow_an_import() {
    let patch = "const path = require('path'), { resolve } = path;
                 path.resolve = (...parts) => (require('os'), resolve(...parts));";
    is_unharmed(patch, "main.mjs", "word");
}

#[test]
fn require_resolve_runs_no_patch_of_the_compiler() {
    let program = "const Module = require('module'), path = require('path');
                   const [holder, name] = process.argv[2] ? [Module, 'wrap'] : [path, 'dirname'];
                   holder[name] = () => { throw new Error('stub'); };
                   console.log(require.resolve('os'), require.resolve.paths('os'));";
    for p in Project::on(ALL, &[("main.cjs", program)]) {
        for line in ["main.cjs", "main.cjs wrap"] {
            p.warm(line).prints("os null");
        }
    }
}

#[test]
fn a_stub_that_throws_does_not_stop_a_child_from_starting() {
    is_unharmed(
        "require('fs').existsSync = () => { throw new Error('stub'); };",
        "spawn.cjs",
        "word",
    );
}

#[test]
fn a_patch_of_loading_can_require_during_the_loaders_probe() {
    let patch = "const Module = require('module'), { _load } = Module;
                 Module._load = function (request) {
                   try { if (request !== 'os') require('os'); } catch { console.log('failed'); }
                   return _load.apply(this, arguments);
                 };";
    is_unharmed(patch, "main.cjs", "word");
}

#[test]
fn a_fake_timer_may_be_a_number() {
    is_unharmed("require('timers').setTimeout = () => 1;", "main.cjs", "word");
}

#[test]
fn node_module_is_whole_however_late_it_is_loaded() {
    let program = "const early = Object.keys(module.constructor).sort();
                   globalThis.Proxy = Function.prototype.toString = undefined;
                   const all = Object.entries(Object.getOwnPropertyDescriptors(require('module')));
                   const shape = ([name, { value, get, set, ...flags }]) => [name, typeof value, flags];
                   console.log(JSON.stringify([early, all.map(shape).sort()]));
                   import('./word.cjs').then(({ default: word }) => console.log(word));";
    for p in Project::on(FULL, FILES) {
        p.write("late.cjs", program);
        // Under the variable, Node compiles the preload from its own cache the second time.
        for line in ["late.cjs", "NODE_COMPILE_CACHE=cache late.cjs"] {
            let run = p.twice(line);
            assert!(run.stdout.ends_with("word\n") && run.count("cached") > 0, "{}", run.report);
        }
    }
}

#[test]
fn a_path_resolver_that_an_es_module_installs_may_require() {
    let files = [
        ("lazy.cjs", "module.exports = () => require('os');"),
        (
            "patch.mjs",
            "import path from 'node:path'; import lazy from './lazy.cjs';
             const { resolve } = path;
             path.resolve = (...parts) => (lazy(), resolve(...parts));",
        ),
        ("calls.mjs", "import './patch.mjs'; import p from 'path'; console.log(p.resolve('/x'));"),
        ("imports.mjs", "import './patch.mjs'; import word from './word.cjs'; console.log(word);"),
    ];
    for p in Project::on(FULL, &[FILES, &files].concat()) {
        for (entry, output) in [("calls.mjs", "/x"), ("imports.mjs", "word")] {
            let run = p.twice(entry);
            assert!(run.prints(output).count("cached") > 0, "{}", run.report);
        }
    }
}

#[test]
fn a_get_on_every_object_is_no_getter_or_trap() {
    let patch = "Object.prototype.get = () => 'trap';
                 console.log(require('module').register.name);";
    is_unharmed(patch, "main.cjs", "register\nword");
}

#[test]
fn a_program_may_change_the_module_class_before_it_needs_nodes_cache() {
    let changes = [
        "Object.freeze(module.constructor)",
        "module.constructor.register = function mine() {}",
        "require('module').constants = {}",
    ];
    for p in Project::on(FULL, FILES) {
        p.write("typed.cts", "const word: string = require('./word.cjs'); console.log(word);");
        for change in changes {
            let rest = "require('./typed.cts'); console.log(module.constructor.register?.name);";
            p.write("change.cjs", format!("{change}; {rest}"));
            let run = p.twice("change.cjs");
            assert!(run.stdout.starts_with("word\n") && run.count("cached") > 0, "{}", run.report);
        }
    }
}

#[test]
fn import_works_though_another_tool_compiled_the_preload() {
    let tool =
        "import Module from 'node:module'; import vm from 'node:vm'; import path from 'node:path';
                const { _compile } = Module.prototype;
                Module.prototype._compile = function (text, filename) {
                  Module.prototype._compile = _compile;
                  const names = ['require', 'module', '__filename', '__dirname'];
                  const run = vm.compileFunction(text, names, { filename });
                  run(Module.createRequire(filename), this, filename, path.dirname(filename));
                };";
    for p in Project::on(FULL, FILES) {
        p.write("tool.mjs", tool);
        p.write("entry.cjs", "require('./imports.cjs');");
        p.write("imports.cjs", "import('./main.mjs');");
        p.preheat(&["package", "node_modules/preheat"]);
        let line = "--import ./tool.mjs --import preheat/register entry.cjs";
        p.plain(line).prints("word");
        let warm = p.plain(line);
        assert!(warm.prints("word").count("cached") > 0, "{}", warm.report);
    }
}
