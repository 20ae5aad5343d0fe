//! Other tools' hooks see and change what they would, whether they come before or after the loader.

use super::support::{ALL, FULL, Project};
use crate::support::Run;

const PROGRAM: &[(&str, &str)] = &[
    ("main.cjs", "console.log(require('./word.cjs')());"),
    ("word.cjs", "module.exports = () => 'original';"),
    ("other.cjs", "module.exports = () => 'other';"),
    (
        "main.mjs",
        "import './ballast/index.mjs'; import word from './word.mjs'; import old from './word.cjs';
         console.log(word(), old());",
    ),
    ("word.mjs", "export default () => 'original';"),
    ("other.mjs", "export default () => 'other';"),
];

/// Runs `entry` under `hook.cjs` with each `WORD`, the hook loaded after the loader and before it,
/// over an image made without the hook. `check` gets each word and its second start.
#[track_caller]
fn in_either_order(
    majors: &[u32],
    hook: &str,
    entry: &str,
    words: &[&str],
    check: impl Fn(&Project, &str, &Run),
) {
    for p in Project::on(majors, PROGRAM) {
        p.write(
            "hook.cjs",
            format!("const Module = require('module'), {{ WORD }} = process.env; {hook}"),
        );
        p.preheat(&["package", "node_modules/preheat"]);
        let unhooked = p.cached(entry);
        for word in words {
            let line = format!("WORD={word} --no-deprecation --require ./hook.cjs");
            let after = p.twice(&format!("{line} {entry}"));
            check(&p, word, &after);
            let before = format!("{line} --require preheat/register {entry}");
            p.plain(&before).ends_as(&after);
            check(&p, word, p.plain(&before).ends_as(&after));
        }
        p.cached(entry).ends_as(&unhooked).hit();
    }
}

/// The same length and CRC32, so only a real hash tells the transformed texts apart.
const TWINS: &[&str] = &["plumless", "buckeroo"];

#[test]
fn a_patched_compile_gets_the_text_and_its_result_is_cached() {
    let hook = "const { _compile } = Module.prototype;
                Module.prototype._compile = function (text, name, ...rest) {
                  return _compile.call(this, name.endsWith('word.cjs') ? text.replace('original', WORD) : text, name, ...rest);
                };";
    in_either_order(ALL, hook, "main.cjs", TWINS, |p, word, run| {
        // Below such a patch, only Node's compile cache can supply bytecode, and Node 20 has none.
        if p.major == 20 && run.count("cached") == 0 {
            run.prints(word).missed("foreign_hooks");
        } else {
            run.prints(word).hit();
        }
    });
}

#[test]
fn texts_that_differ_only_in_a_lone_surrogate_stay_apart() {
    let hook = "const handle = Module._extensions['.js'];
                Module._extensions['.js'] = (module, name) => name.endsWith('main.cjs')
                  ? module._compile(`console.log(escape('${unescape(`%u${WORD}`)}'));`, name)
                  : handle(module, name);";
    in_either_order(&[20, 24], hook, "main.cjs", &["FFFD", "D800", "D801"], |_, word, run| {
        run.prints(&format!("%u{word}"));
    });
}

#[test]
fn a_handler_that_patches_one_modules_compile_is_called() {
    let hook = "const handle = Module._extensions['.js'];
                Module._extensions['.js'] = (module, name) => {
                  if (name.endsWith('word.cjs')) module._compile = (text, ...rest) => {
                    delete module._compile;
                    return module._compile(text.replace('original', WORD), ...rest);
                  };
                  handle(module, name);
                };";
    in_either_order(ALL, hook, "main.cjs", TWINS, |_, word, run| _ = run.prints(word).hit());
}

#[test]
fn a_patched_resolver_is_asked_every_time() {
    let hook = "const resolve = Module._resolveFilename;
                Module._resolveFilename = function (request, ...rest) {
                  return resolve.call(this, request.replace('./word', `./${WORD}`), ...rest);
                };";
    in_either_order(ALL, hook, "main.cjs", &["word", "other"], |_, word, run| {
        run.prints(&word.replace("word", "original")).hit();
    });
}

/// Sends `./word.mjs` to `./other.mjs` if `WORD` says so, and otherwise puts `WORD` in its text.
const HOOKS: &str = "
    const resolve = (specifier, context, next) =>
      next(process.env.WORD === 'other' ? specifier.replace('./word', './other') : specifier, context);
    const edit = (url, loaded) => url.includes('/word.') && loaded.source
      ? { ...loaded, source: String(loaded.source).replace('original', process.env.WORD) }
      : loaded;";
const WORDS: &[&str] = &["plumless", "buckeroo", "other"];

#[test]
fn synchronous_hooks_redirect_and_transform_both_formats() {
    let hook = format!(
        "{HOOKS} Module.registerHooks({{ resolve, load: (url, context, next) => edit(url, next(url, context)) }});"
    );
    in_either_order(FULL, &hook, "main.mjs", WORDS, |_, word, run| {
        assert!(run.stdout.starts_with(word) && run.count("cached") >= 23, "{}", run.report);
    });
    in_either_order(FULL, &hook, "main.cjs", &WORDS[1..], |_, word, run| {
        _ = run.prints(word).hit()
    });
}

#[test]
fn hooks_on_their_own_thread_redirect_and_transform() {
    let module = format!(
        "{HOOKS} export {{ resolve }}; export const load = async (url, context, next) => edit(url, await next(url, context));"
    );
    let hook = format!(
        "if (require('worker_threads').isMainThread) Module.register('data:text/javascript,' + encodeURIComponent(`{module}`));"
    );
    in_either_order(FULL, &hook, "main.mjs", WORDS, |p, word, run| {
        assert!(run.stdout.starts_with(word), "{}", run.stderr);
        assert!(p.major == 22 || run.count("cached") >= 22, "{}", run.report);
    });
}

#[test]
fn a_hook_that_only_watches_sees_every_request_and_result() {
    let hook = "const show = (...parts) => console.log(JSON.stringify(parts));
                Module.registerHooks({
                  resolve(specifier, context, next) {
                    const found = next(specifier, context);
                    if (/word|main/.test(specifier)) show(specifier, context, found.url, found.format);
                    return found;
                  },
                  load(url, context, next) {
                    const loaded = next(url, context);
                    if (/word|main/.test(url)) show(url, context, loaded.format, typeof loaded.source);
                    return loaded;
                  },
                });";
    in_either_order(FULL, hook, "main.mjs", &["any"], |_, _, run| {
        assert!(run.stdout.lines().count() >= 7 && run.count("cached") >= 23, "{}", run.report);
    });
}

#[test]
fn what_a_hook_passes_on_is_replayed_unless_it_changes_the_conditions_or_the_files() {
    let hook = "const fs = require('fs'), { HOW } = process.env;
        require('module').registerHooks({ resolve(specifier, context, next) {
          if (specifier === './made.mjs' && HOW === 'remove') fs.rmSync('made.mjs', { force: true });
          const conditions = HOW === 'condition' ? [...context.conditions, 'special'] : context.conditions;
          try { return next(specifier, { conditions }); } catch { return next('./other.mjs'); }
        } });";
    let exports = r#"{ "exports": { "special": "./special.mjs", "default": "./usual.mjs" } }"#;
    let files = [
        ("hook.cjs", hook),
        ("main.mjs", "import './ballast/index.mjs'; import 'dep'; import './made.mjs';"),
        ("made.mjs", "console.log('made');"),
        ("other.mjs", "console.log('other');"),
        ("node_modules/dep/package.json", exports),
        ("node_modules/dep/special.mjs", "console.log('special');"),
        ("node_modules/dep/usual.mjs", "console.log('usual');"),
    ];
    for p in Project::on(FULL, &files) {
        let line = |how| format!("HOW={how} --require ./hook.cjs main.mjs");
        for _ in 0..2 {
            p.warm(&line("condition")).prints("special\nmade");
            let replayed = p.warm(&line("usual")).prints("usual\nmade").count("replayed");
            assert_eq!(replayed >= 23, p.major > 22, "{replayed}");
        }
        p.cached(&line("remove")).prints("usual\nother");
    }
}

#[test]
fn hooks_that_the_program_adds_and_removes_while_running_count() {
    let main = "import './ballast/index.mjs'; import Module from 'node:module';
                let hooks;
                if (process.argv[2] === 'sync') hooks = Module.registerHooks(await import('./hooks.mjs'));
                if (process.argv[2] === 'async') Module.register('./hooks.mjs', import.meta.url);
                console.log((await import('./word.mjs')).default());
                hooks?.deregister();
                console.log((await import('./word.mjs?again')).default());";
    for p in Project::on(FULL, PROGRAM) {
        p.write("main.mjs", main);
        p.write("hooks.mjs", format!("{HOOKS} export {{ resolve }};"));
        let p = p.with("WORD", "other");
        p.warm("main.mjs").prints("original\noriginal");
        p.twice("main.mjs sync").prints("other\noriginal");
        p.twice("--no-deprecation main.mjs async").prints("other\nother");
        p.cached("main.mjs").prints("original\noriginal").hit();
    }
}

#[test]
fn hooks_given_by_import_or_by_the_loader_flag_count() {
    for p in Project::on(FULL, PROGRAM) {
        p.write("hooks.mjs", format!("{HOOKS} export {{ resolve }};"));
        p.write(
            "register.mjs",
            "import { register } from 'node:module'; register('./hooks.mjs', import.meta.url);",
        );
        p.cached("main.mjs").prints("original original");
        for option in [
            "--import ./register.mjs",
            "--loader ./hooks.mjs",
            "NODE_OPTIONS=--experimental-loader=./hooks.mjs",
        ] {
            p.twice(&format!("WORD=other {option} --no-warnings main.mjs")).prints("other other");
        }
        p.cached("main.mjs").prints("original original").hit();
    }
}

#[test]
fn hooks_registered_through_a_function_that_an_earlier_preload_kept_count() {
    let early = "const { registerHooks } = require('module');
                 globalThis.hook = () => registerHooks({ load(url, context, next) {
                   const result = next(url, context);
                   return url.includes('/word.') ? { ...result, source: `${result.source}`.replace('original', 'hooked') } : result;
                 } });";
    for p in Project::on(FULL, PROGRAM) {
        p.write("early.cjs", early);
        p.write(
            "late.cjs",
            "if (process.env.HOOK) hook(); require('./main.cjs'); import('./main.mjs');",
        );
        p.preheat(&["package", "node_modules/preheat"]);
        let line = "--require ./early.cjs --require preheat/register late.cjs";
        p.plain(line);
        p.plain(line).prints("original\noriginal original").hit();
        p.plain(&format!("HOOK=1 {line}")).prints("hooked\nhooked hooked");
    }
}
