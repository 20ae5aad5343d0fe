//! Corners in which a loader easily changes a result.

use super::support::{ALL, FULL, Project};

#[test]
fn an_import_settles_after_as_many_microtasks_and_makes_as_many_promises() {
    let main = "let [ticks, promises] = [0, 0];
                require('async_hooks').createHook({ init: (_, type) => { promises += type === 'PROMISE'; } }).enable();
                const tick = () => ++ticks < 500 && Promise.resolve().then(tick);
                import('./ballast/index.mjs').then(() => console.log(ticks, promises));
                tick();";
    for p in Project::on(FULL, &[("main.cjs", main)]) {
        assert_eq!(p.warm("main.cjs").count("replayed"), 21);
    }
}

#[test]
fn errors_keep_their_codes_and_hints() {
    let main = "const cjs = new URL('./a.cjs', import.meta.url);
                for (const request of ['data:text/css,p{}', `data:text/javascript,import { absent } from '${cjs}'`, './a.json', 'x:y'])
                  await import(request).catch((error) => console.log(error.code, error.message));";
    let files = [("main.mjs", main), ("a.cjs", "module.exports = {};"), ("a.json", "{}")];
    for p in Project::on(FULL, &files) {
        assert!(p.warm("main.mjs").stdout.starts_with("ERR_UNKNOWN_MODULE_FORMAT"));
    }
}

#[test]
fn hooks_and_patches_are_given_what_node_gives() {
    let main = "import Module from 'node:module';
                const resolveFilename = Module._resolveFilename;
                Module._resolveFilename = (...given) => { console.log(given.length, given[3]); return resolveFilename(...given); };
                await import('./a.cjs');
                Module.register('./hooks.mjs', import.meta.url);
                console.log((await import('./value.mjs')).default);";
    let hooks = "export const load = (url, context, next) => url.endsWith('value.mjs')
                   ? { format: 'module', source: `export default '${Object.keys(context).sort()}'`, shortCircuit: true }
                   : next(url, context);";
    let files = [
        ("main.mjs", main),
        ("hooks.mjs", hooks),
        ("value.mjs", ""),
        ("a.cjs", "require('./b.cjs');"),
        ("b.cjs", ""),
    ];
    for p in Project::on(FULL, &files) {
        assert!(p.warm("--no-warnings main.mjs").stdout.contains("importAttributes"));
    }
}

#[test]
fn require_is_nodes_own() {
    let main = "const path = require('path'), { resolve } = path;
                path.resolve = (...parts) => resolve(...parts);
                Object.defineProperty(Object.prototype, 'main', { set() { console.log('the setter ran'); } });
                require('module').registerHooks({
                  resolve: (name, context, next) => next(name === 'nickname' ? './part.js' : name, context),
                });
                require('nickname');";
    let part = "console.log(Object.keys(require), require.resolve('nickname') === __filename);";
    for p in Project::on(&[24, 26], &[("main.js", main), ("part.js", part)]) {
        assert!(p.warm("main.js").stdout.ends_with("true\n"));
    }
}

#[test]
fn a_patch_of_paths_redirects_a_require_that_the_image_knows() {
    let main = "const path = require('path'), { resolve } = path;
                if (process.argv[2]) path.resolve = (...parts) => resolve(...parts).replace('one', 'two');
                require('./one.js');";
    let files = [("main.js", main), ("one.js", "console.log(1);"), ("two.js", "console.log(2);")];
    for p in Project::on(ALL, &files) {
        p.warm("main.js").prints("1");
        p.warm("main.js patch").prints("2");
    }
}

#[test]
fn a_path_resolver_may_call_a_require_that_was_made_from_a_path() {
    let patch = "import path from 'node:path'; import { createRequire } from 'node:module';
                 const require = createRequire(import.meta.filename), { resolve } = path;
                 require('./a.cjs');
                 path.resolve = (...parts) => (require('./a.cjs'), resolve(...parts));
                 console.log(path.resolve('/a'));";
    let files = [
        ("main.mjs", "import './patch.mjs'; await import('./ballast/index.mjs');"),
        ("patch.mjs", patch),
        ("a.cjs", ""),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.mjs").prints("/a");
    }
}

#[test]
fn a_mock_below_the_fs_module_is_obeyed_whenever_it_was_installed() {
    let mock = "const binding = process.binding('fs'), { readFileUtf8 } = binding;
                const mock = (path, ...rest) => `${path}`.endsWith('word.js') ? 'console.log(\"mock\");' : readFileUtf8(path, ...rest);
                binding.readFileUtf8 = mock.bind(null);";
    let main = "if (process.argv[2]) require('./mock.js'); require('./word.js');";
    for p in Project::on(
        ALL,
        &[("main.js", main), ("mock.js", mock), ("word.js", "console.log('disk');")],
    ) {
        p.preheat(&["package", "node_modules/preheat"]);
        p.warm("main.js").prints("disk");
        p.warm("main.js mock").prints("mock");
        p.plain("-r ./mock.js -r preheat/register main.js").prints("mock").hit();
    }
}

#[test]
fn invalid_asm_js_is_warned_of_at_each_start() {
    let files = [
        ("main.js", "(function () { 'use asm'; return 1; })(); require('./mention.js');"),
        ("mention.js", "exports.is = (text) => text === 'use asm';"),
    ];
    for p in Project::on(&[20, 22, 24], &files) {
        let run = p.twice("main.js");
        assert!(
            run.stderr.contains("Invalid asm.js") && run.count("cached") == 1,
            "{}",
            run.stderr
        );
    }
}

#[test]
fn commonjs_that_changes_after_an_import_has_read_it_runs_as_it_was_read() {
    let files = [
        ("main.mjs", "import './edit.mjs'; import './word.cjs';"),
        ("edit.mjs", "import fs from 'node:fs'; fs.writeFileSync('word.cjs', 'console.log(1);');"),
        ("word.cjs", "console.log(1);"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("main.mjs").prints("1");
        let changed = |run: fn(&Project, &str) -> crate::support::Run| {
            p.write("word.cjs", "console.log(2);");
            run(&p, "main.mjs")
        };
        changed(Project::cached).ends_as(&changed(Project::plain));
    }
}

#[test]
#[ignore = "waits for timers"]
fn after_a_stall_the_programs_timers_fire_in_their_own_order() {
    let main = "setTimeout(() => {
        const limit = setTimeout(() => console.log('timed out'), 1000);
        setTimeout(() => (clearTimeout(limit), console.log('done')), 500);
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1100);
      }, 650);";
    for p in Project::on(&[20, 22, 24, 26], &[("main.cjs", main)]) {
        p.cached("main.cjs").prints("done");
        p.cached("main.cjs").hit().prints("done");
    }
}
