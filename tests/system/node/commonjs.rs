//! What a program can see of CommonJS, and do to it.

use super::support::{ALL, FULL, Project};

const MODULES: &[(&str, &str)] = &[
    ("a.js", "exports.early = 1; exports.b = require('./lib/b'); exports.late = 2;"),
    ("lib/b.js", "exports.saw = Object.keys(require('../a')).join(); require('dep');"),
    ("node_modules/dep/index.js", "module.exports = 'dep';"),
    ("elsewhere/node_modules/dep/index.js", "module.exports = 'other dep';"),
];

/// Runs `main` beside `MODULES`. With no argument it must print `expected[0]`, and then, over the
/// image of that start, `expected[1]` with one.
#[track_caller]
fn prints_then(main: &str, expected: [&str; 2]) {
    for p in Project::on(ALL, MODULES) {
        p.write(
            "main.js",
            format!("const Module = require('module'), asked = process.argv[2]; {main}"),
        );
        p.warm("main.js").prints(expected[0]);
        p.twice("main.js asked").prints(expected[1]);
        p.cached("main.js").prints(expected[0]).hit();
    }
}

#[test]
fn the_module_objects_are_as_node_makes_them() {
    let main = "console.log(require('./a'), this === exports, arguments.length, new.target);
                for (const m of Object.values(require.cache)) {
                  console.log(Reflect.ownKeys(m), m.id, m.path, m.filename, m.loaded, m.isPreloading);
                  console.log(m.parent?.id, m.children.map((child) => child.id), m.paths);
                }
                console.log(require.main === module, process.mainModule === module, Object.keys(require));
                console.log(Object.keys(require.extensions), require.resolve('dep'), require.resolve.paths('dep'));
                console.log(Reflect.ownKeys(globalThis).map(String).filter((name) => !name.startsWith('Symbol')));
                console.log(process.execArgv, process.listenerCount('warning'), process.getActiveResourcesInfo());";
    for p in Project::on(ALL, MODULES) {
        p.write("main.js", main);
        assert!(p.warm("main.js").stdout.contains("b: { saw: 'early' }"));
    }
}

#[test]
fn a_module_may_be_strict_return_early_redeclare_and_end_in_a_comment() {
    let files = [
        (
            "main.js",
            "console.log(['strict', 'early', 'own', 'comment'].map((n) => require(`./${n}`)).join());",
        ),
        ("strict.js", "'use strict'; module.exports = typeof (function () { return this; })();"),
        ("early.js", "module.exports = 'early'; return; module.exports = 'late';"),
        (
            "own.js",
            "var exports, __dirname = 'own'; function require() {} module.exports = __dirname;",
        ),
        ("comment.js", "<!-- old\nmodule.exports = arguments.callee.length; // no newline"),
    ];
    for p in Project::on(ALL, &files) {
        p.warm("main.js").prints("undefined,early,own,5");
    }
}

#[test]
fn entries_planted_in_the_cache_or_deleted_from_it_count() {
    prints_then(
        "const id = require.resolve('dep'), first = require('./a');
         if (asked) {
           require.cache[id] = { id, loaded: true, exports: 'planted' };
           require.cache.os = { exports: 'no os' };
           delete require.cache[require.resolve('./a')];
         }
         console.log(require('dep'), require('./a') === first, typeof require('os'), typeof require('node:os'));",
        ["dep true object object", "planted false string object"],
    );
}

#[test]
fn a_changed_search_path_counts() {
    prints_then(
        "if (asked) module.paths.unshift(__dirname + '/elsewhere/node_modules');
         console.log(require('dep'));",
        ["dep", "other dep"],
    );
}

#[test]
fn a_search_path_that_is_changed_in_place_counts() {
    prints_then(
        "if (asked) module.paths[0] = __dirname + '/elsewhere/node_modules';
         console.log(require('dep'));",
        ["dep", "other dep"],
    );
}

#[test]
fn paths_given_to_resolve_and_a_require_made_for_another_file_count() {
    prints_then(
        "const found = require.resolve('dep', asked && { paths: ['elsewhere'] });
         const other = Module.createRequire(asked ? __dirname + '/elsewhere/none.js' : __filename);
         console.log(found.includes('elsewhere'), other('dep'));",
        ["false dep", "true other dep"],
    );
}

#[test]
fn patched_lookup_functions_count() {
    for patch in [
        "Module._nodeModulePaths = () => [folder]",
        "Module._resolveLookupPaths = (request, parent) => request === 'dep' ? [folder] : [parent.path]",
        "const find = Module._findPath;
         Module._findPath = (request, paths, isMain) => find(request, request === 'dep' ? [folder] : paths, isMain)",
    ] {
        let main = format!(
            "const folder = __dirname + '/elsewhere/node_modules';
             if (asked) {{ {patch}; }}
             require('./a');
             console.log(require.cache[require.resolve('./lib/b')].children.at(-1).exports);"
        );
        prints_then(&main, ["dep", "other dep"]);
    }
}

#[test]
fn node_path_that_is_set_while_running_counts() {
    let files = [
        (
            "main.js",
            "process.env.NODE_PATH = process.argv[2]; require('module')._initPaths(); console.log(require('dep'));",
        ),
        ("one/dep.js", "module.exports = 'one';"),
        ("two/dep.js", "module.exports = 'two';"),
    ];
    for p in Project::on(ALL, &files) {
        p.warm("NODE_PATH=one main.js one").prints("one");
        p.warm("NODE_PATH=one main.js two").prints("two");
    }
}

#[test]
fn an_added_or_removed_extension_changes_what_is_found() {
    let files = [
        (
            "main.js",
            "const change = process.argv[2];
             if (change === 'add') require.extensions['.txt'] = (m, name) => { m.exports = require('fs').readFileSync(name, 'utf8'); };
             if (change === 'remove') delete require.extensions['.json'];
             console.log(require('./thing'), require('./data'));",
        ),
        ("thing/index.js", "module.exports = 'folder';"),
        ("thing.txt", "text"),
        ("data.json", r#""json""#),
        ("data/index.js", "module.exports = 'index';"),
    ];
    for p in Project::on(ALL, &files) {
        p.warm("main.js").prints("folder json");
        p.warm("main.js add").prints("text json");
        p.warm("main.js remove").prints("folder index");
        p.cached("main.js").prints("folder json").hit();
    }
}

#[test]
fn a_changed_wrapper_is_used() {
    for patch in [
        "const wrap = Module.wrap; Module.wrap = (text) => wrap(text + '; module.exports += `!`;')",
        "Module.wrapper[1] = '; module.exports += `!`;' + Module.wrapper[1]",
    ] {
        prints_then(
            &format!("if (asked) {{ {patch}; }} console.log(require('dep'));"),
            ["dep", "dep!"],
        );
    }
}

#[test]
fn a_patched_read_is_called_and_its_text_is_what_runs() {
    prints_then(
        "const fs = require('fs'), read = fs.readFileSync;
         if (asked) fs.readFileSync = (name, ...rest) => read(name, ...rest).replace(`'dep'`, `'ped'`);
         console.log(require('dep'));",
        ["dep", "ped"],
    );
}

#[test]
fn a_patched_realpath_is_called() {
    prints_then(
        "const fs = require('fs'), real = fs.realpathSync;
         if (asked) fs.realpathSync = (name, ...rest) => real(name.replace('node_modules', 'elsewhere/$&'), ...rest);
         console.log(require('dep'));",
        ["dep", "other dep"],
    );
}

#[test]
fn a_text_compiled_by_hand_under_a_files_name_is_not_taken_for_the_file() {
    prints_then(
        "const name = require.resolve('dep'), made = new Module(name);
         if (asked) made._compile(`module.exports = 'own';`, name);
         console.log(made.exports, require('dep'));",
        ["{} dep", "own dep"],
    );
}

#[test]
fn a_module_that_throws_is_forgotten_and_runs_again() {
    let files = [
        (
            "main.js",
            "try { require('./flaky'); } catch (error) { console.log(error.message, module.children.length); }
             console.log(require('./flaky'), module.children.length);",
        ),
        ("flaky.js", "if (!global.tried) { global.tried = true; throw new SyntaxError('once'); } module.exports = 'ok';"),
    ];
    for p in Project::on(ALL, &files) {
        p.warm("main.js").prints("once 0\nok 1");
    }
}

#[test]
fn a_program_that_breaks_the_built_ins_still_loads_modules() {
    let main = "const { log } = console, broken = () => { throw new Error('patched'); };
                for (const name of ['get', 'set', 'has']) Map.prototype[name] = broken;
                for (const name of ['endsWith', 'includes', 'slice']) String.prototype[name] = broken;
                JSON.stringify = Array.prototype.map = Array.prototype.includes = broken;
                log(require('./a').late);";
    for p in Project::on(FULL, MODULES) {
        p.write("main.js", main);
        assert!(p.twice("main.js").prints("2").count("cached") > 0);
    }
}

#[test]
fn an_extension_that_a_later_preload_adds_decides_the_entry() {
    let files = [
        ("add.cjs", "require.extensions['.ext'] = require.extensions['.js'];"),
        ("app.ext", "console.log('file');"),
        ("app/index.js", "console.log('folder');"),
    ];
    for p in Project::on(ALL, &files) {
        p.warm("app").prints("folder");
        p.warm("--require ./add.cjs app").prints("file");
    }
}

#[test]
fn the_loader_does_not_use_what_a_program_has_stubbed() {
    let main = "const Module = require('module'), { _load } = Module, seen = [];
                Module._load = (name, ...rest) => (seen.push(name), name[0] === '.' ? _load(name, ...rest) : {});
                globalThis.process = undefined;
                require('./a.cjs');
                import('./ballast/index.mjs').then(({ sum }) => console.log(sum, seen.join()));";
    for p in Project::on(FULL, &[("main.cjs", main), ("a.cjs", "")]) {
        p.warm("main.cjs").prints("20 ./a.cjs");
    }
}

#[test]
fn the_folders_that_are_searched_are_nodes_own() {
    let main = "const folders = ['/', '/a', '/a/', '/a//b', '/a/.', '/a/../b', '/node_modules', '/a b/c', 'a',
                                 '/a/node_modules', '/a/node_modules/node_modules/b', '/a/my_node_modules'];
                console.log(folders.map(require('module')._nodeModulePaths), module.paths);";
    for p in Project::on(ALL, &[("main.cjs", main)]) {
        p.warm("main.cjs");
    }
}

#[test]
fn neither_a_broken_package_among_the_arguments_nor_a_folders_name_shows() {
    let files = [("broken/package.json", "{"), ("a b/quiet.cjs", "")];
    for p in Project::on(ALL, &files) {
        let script = "/(kept)/.test('kept');require('./a%20b/quiet.cjs');console.log(RegExp.$1)";
        p.twice(&format!("-e {script} {}/broken", p.root.display())).prints("kept");
    }
}
