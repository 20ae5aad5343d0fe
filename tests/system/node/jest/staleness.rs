//! After any change that could alter a transform, neither Preheat's cache nor jest's gives the old one.

use serde_json::json;

use super::{Checkout, TRANSFORMS, plugin};
use crate::{
    node::support::{ALL, chosen},
    support::Server,
};

#[test]
#[ignore = "runs jest"]
fn a_change_to_babels_configuration_or_to_what_a_plugin_reads_is_noticed() {
    let server = Server::start();
    let it = Checkout::new("babel-jest", &server.url);
    it.jest("").says("genuine");

    it.write("plugin.js", plugin("'local'"));
    it.edit("babel.shared.js", "plugins = [", "plugins = ['./plugin', ");
    it.jest("").says("local").missed("changed");
    it.write("plugin.js", plugin("'edited'"));
    it.jest("").says("edited");
    // The server's are now those of the new plugin.
    it.another().jest("").says("edited").transforms(TRANSFORMS, 0);

    it.write("plugin.js", plugin("process.env.WORD ?? require('fs').readFileSync('word', 'utf8')"));
    it.write("word", "read");
    it.jest("").says("read");
    it.write("word", "rewritten");
    it.jest("").says("rewritten");
    it.jest("WORD=on JEST").says("on");
    it.another().jest("WORD=on JEST").says("on").transforms(TRANSFORMS, 0);
    it.jest("WORD=off JEST").says("off");

    it.write("node_modules/babel-plugin-word/index.js", plugin("'installed'"));
    it.write("src/.babelrc", r#"{ "plugins": ["word"] }"#);
    it.edit("babel.shared.js", "'./plugin', ", "");
    it.jest("").says("installed");
    it.write("node_modules/babel-plugin-word/index.js", plugin("'patched'"));
    it.jest("").says("patched");
    it.write("src/node_modules/babel-plugin-word/index.js", plugin("'nearer'"));
    it.jest("").says("nearer");
    it.remove("src/.babelrc");
    it.jest("").says("genuine");
    it.write("src/.babelrc.json", r#"{ "plugins": ["word"] }"#);
    it.jest("").says("nearer");
}

#[test]
#[ignore = "runs jest"]
fn every_release_of_node_shows_what_a_plugin_requires_under_exec_and_in_a_global_setup() {
    for &major in chosen(ALL) {
        let server = Server::start();
        let it = Checkout::on(major, "babel-jest", &server.url);
        let config = json!({ "globalSetup": "./setup.ts" });
        it.configure("babel-jest", json!({ "plugins": ["./plugin"] }), config);
        it.write("setup.ts", "export default (): void => console.log('genuine');");
        it.write("plugin.js", plugin("require('./word.json')"));
        it.write("word.json", r#""first""#);
        it.under_exec("").says("first\nfirst");
        let second = it.another();
        second.under_exec("").says("first\nfirst").transforms(TRANSFORMS + 1, 0);
        second.write("word.json", r#""second""#);
        second.under_exec("").says("second\nsecond");
    }
}

#[test]
#[ignore = "runs jest"]
fn the_lockfile_and_the_options_are_part_of_the_key() {
    let server = Server::start();
    let it = Checkout::new("babel-jest", &server.url);
    it.jest("").transforms(0, TRANSFORMS);
    it.write("package-lock.json", r#"{ "packages": {} }"#);
    it.jest("").says("genuine").transforms(0, TRANSFORMS);
    it.write("plugin.js", plugin("'chosen'"));
    it.configure("babel-jest", json!({ "plugins": ["./plugin"] }), json!({}));
    it.jest("").says("chosen");
}

#[test]
#[ignore = "runs jest"]
fn a_type_error_that_ts_jest_would_report_is_reported() {
    let server = Server::start();
    let it = Checkout::new("ts-jest", &server.url);
    it.jest("").says("genuine");
    let changes = [
        ("src/types.ts", "number", "string", "TS2322"),
        ("src/globals.d.ts", "number", "string", "TS2322"),
        ("tsconfig.base.json", "\"strict\"", "\"noUnusedParameters\": true, \"strict\"", "TS6133"),
        // Nothing that `total.ts` imports has changed.
        (
            "src/word.ts",
            "export",
            "declare module './types' { interface Item { tax: 1 } } export",
            "TS2741",
        ),
    ];
    for (file, from, to, error) in changes {
        let before = fs_err::read(it.root.join(file)).unwrap();
        it.edit(file, from, to);
        it.jest("total").fails_with(&[error]);
        it.write(file, before);
    }
    it.write(
        "src/new.ts",
        "declare global { interface Array<T> { reduce(...all: any[]): string } } export {};",
    );
    it.another().jest("total").fails_with(&["TS2322"]);
}

#[test]
#[ignore = "runs jest"]
fn the_types_of_a_linked_workspace_package_count_wherever_its_link_leads() {
    let server = Server::start();
    let it = Checkout::new("ts-jest", &server.url);
    for (folder, kind) in [("one", "string"), ("two", "number")] {
        it.write(&format!("packages/{folder}/index.d.ts"), format!("export type Word = {kind};"));
    }
    let link = |folder: &str| {
        let path = it.root.join("node_modules/words");
        let _ = fs_err::remove_file(&path);
        std::os::unix::fs::symlink(format!("../packages/{folder}"), path).unwrap();
    };
    it.edit("src/word.ts", "string", "import('words').Word");
    link("one");
    it.jest("word").says("genuine");
    it.jest("word --cacheDirectory ../other").transforms(2, 0);
    link("two");
    it.jest("word").fails_with(&["TS2322"]);
    link("one");
    it.edit("packages/one/index.d.ts", "string", "boolean");
    it.jest("word").fails_with(&["TS2322"]);
}

#[test]
#[ignore = "runs jest"]
fn projects_that_transform_one_file_in_two_ways_stay_apart() {
    let server = Server::start();
    let it = Checkout::new("babel-jest", &server.url);
    let projects = ["left", "right"].map(|word| {
        it.write(&format!("{word}.js"), plugin(&format!("'{word}'")));
        let options = json!({ "plugins": [format!("./{word}")] });
        let wrapped = json!({ "transformer": "babel-jest", "options": options });
        json!({ "displayName": word, "transform": { "\\.ts$": ["preheat/jest", wrapped] } })
    });
    it.write("jest.json", json!({ "watchman": false, "projects": projects }).to_string());
    for (checkout, served) in [(&it, 0), (&it.another(), 4)] {
        let run = checkout.jest("word");
        let mut words = Vec::from_iter(run.transforms(served, 4 - served).stdout.lines());
        words.sort();
        assert_eq!(words, ["left", "right"]);
    }
}

#[test]
#[ignore = "runs jest"]
fn under_ts_jest_an_edit_costs_only_the_files_that_depend_on_it() {
    let server = Server::start();
    let first = Checkout::new("ts-jest", &server.url);
    first.jest("").transforms(0, TRANSFORMS);
    first.edit("src/word.ts", "genuine", "edited");
    first.write("src/new.ts", "export const isNew = true;");
    first.another().jest("").says("edited").transforms(2, 2);
    first.another().jest("").says("edited").transforms(TRANSFORMS, 0);

    // Each file is then compiled alone.
    first.edit("tsconfig.base.json", "\"strict\"", "\"isolatedModules\": true, \"strict\"");
    first.jest("").says("edited").transforms(0, TRANSFORMS);
    first.edit("src/word.ts", "edited", "alone");
    first.remove("src/new.ts");
    first.another().jest("").says("alone").transforms(TRANSFORMS - 1, 1);
}

#[test]
#[ignore = "runs jest"]
fn the_types_of_a_setup_file_that_was_served_apply_to_a_test_that_was_not() {
    let server = Server::start();
    let first = Checkout::new("ts-jest", &server.url);
    first.configure("ts-jest", json!({}), json!({ "setupFilesAfterEnv": ["./test/setup.ts"] }));
    first.write(
        "test/setup.ts",
        "declare global { var extra: string } global.extra = '!'; export {};",
    );
    first.jest("word").says("genuine");
    first.edit("test/word.test.ts", "${word}", "${word}${extra}");
    first.another().jest("word").says("genuine!").transforms(2, 1);
}

#[test]
#[ignore = "runs jest"]
fn a_configuration_that_asks_for_the_time_the_machine_or_the_arguments_is_not_shared() {
    let server = Server::start();
    let it = Checkout::new("babel-jest", &server.url);
    it.edit("babel.shared.js", "plugins = [", "plugins = ['./plugin', ");
    it.write("plugin.js", plugin("process.argv.includes('--verbose') ? 'loud' : 'quiet'"));
    it.jest("word").says("quiet");
    it.another().jest("word --verbose").says("loud");

    let unsteady = ["Date.now()", "new Date()", "Math.random()", "require('os').hostname()"];
    for value in unsteady {
        it.write("plugin.js", plugin(&format!("String({value}) && 'unsteady'")));
        it.another().jest("word").says("unsteady").missed("stepped_aside");
    }
    it.write("plugin.js", plugin("String(new Date(0).getUTCFullYear())"));
    it.jest("word").says("1970");
    it.another().jest("word").says("1970").transforms(2, 0);
}

#[test]
#[ignore = "runs jest"]
fn any_transformer_is_shared_unless_it_does_what_cannot_be_traced() {
    let server = Server::start();
    let it = Checkout::new("<rootDir>/own.js", &server.url);
    let own = |word: &str| {
        let text = format!(
            "const babel = require('babel-jest').createTransformer();
             exports.process = (text, ...rest) => babel.process(text.replace('genuine', {word}), ...rest);"
        );
        it.write("own.js", text);
    };
    own("'own'");
    it.jest("").says("own");
    it.another().jest("").says("own").transforms(TRANSFORMS, 0);

    it.write("word.mjs", "export { word } from './other.mjs';");
    it.write("other.mjs", "export const word = 'unseen';");
    let unseen = [
        "require('child_process').execSync('printf unseen')",
        "require('./word.mjs').word",
        "Object.keys(process.env) && 'unseen'",
        "require('ci-info') && 'unseen'",
    ];
    for word in unseen {
        own(word);
        it.another().jest("").says("unseen").missed("stepped_aside");
    }
    // None of them has replaced what the server had.
    own("'own'");
    it.another().jest("").says("own").transforms(TRANSFORMS, 0);
}
