//! The real packages that hook into Node's loaders, preloaded before and after Preheat.

use super::workspace::Workspace;

/// `preload` is a flag and a module that make `entry` print `$WORD`, or what `words/word.ts` holds.
fn keeps_working(preload: &str, entry: &str) {
    let plugins = Workspace::new("plugins");
    plugins.preheat(&["package", "node_modules/preheat"]).passes();
    // Node runs every `--require` before any `--import`.
    let (flag, _) = preload.split_once(' ').unwrap();
    let before = format!("--require preheat/register {preload}");
    let after = format!("{preload} {flag} preheat/register");

    for preloads in [before, after] {
        let _ = fs_err::remove_dir_all(plugins.store());
        // The hook's result changes, at the same length, and then changes back.
        for (word, next) in [("first", "other"), ("other", "first")] {
            let plain = plugins.plain(&format!("WORD={word} node {preload} {entry}"));
            plain.passes().mentions(&format!("{word} function"));
            let line = format!("WORD={word} node {preloads} {entry}");
            plugins.plain(&line).ends_as(&plain);
            let warm = plugins.plain(&line);
            warm.ends_as(&plain).hit();
            assert!(warm.count("cached") >= 100, "express was not cached: {}", warm.report);
            plugins.edit("words/word.ts", word, next);
        }
    }
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn pirates_keeps_working_in_either_order() {
    keeps_working("--require ./hooks/pirates.cjs", "words/required.cjs");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn require_in_the_middle_keeps_working_in_either_order() {
    keeps_working("--require ./hooks/require-in-the-middle.cjs", "words/required.cjs");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn import_in_the_middle_keeps_working_in_either_order() {
    keeps_working("--import ./hooks/import-in-the-middle.mjs", "words/imported.mjs");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn import_in_the_middle_on_the_hook_thread_keeps_working_in_either_order() {
    keeps_working("--import ./hooks/import-in-the-middle-thread.mjs", "words/imported.mjs");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn tsx_for_commonjs_keeps_working_in_either_order() {
    keeps_working("--require tsx/cjs", "words/typed.ts");
}

#[test]
#[ignore = "runs real tools, which is slow"]
fn tsx_for_es_modules_keeps_working_in_either_order() {
    keeps_working("--import tsx", "words/typed.mts");
}
