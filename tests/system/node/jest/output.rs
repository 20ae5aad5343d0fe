//! With transforms from another checkout, jest does what it does without the wrapper.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
};

use preheat_tests::Running;
use serde_json::{Value, json};

use super::{Checkout, TRANSFORMERS, TRANSFORMS, jest_line};
use crate::support::{Run, Server};

/// What jest says of the tests that have failed.
fn failures(run: &Run) -> &str {
    let from = run.stderr.find('●').unwrap_or_else(|| panic!("{}", run.stderr));
    &run.stderr[from..run.stderr.find("Test Suites:").unwrap()]
}

#[test]
#[ignore = "runs jest"]
fn stack_traces_and_inline_snapshots_are_those_of_the_wrapped_transformer() {
    let test = "import { total } from '../src/total';
        interface Erased {
          lines: 3;
        }
        test('throws', () => void total(Array(10)));
        test('writes', () => expect(total([])).toMatchInlineSnapshot());";
    for transformer in TRANSFORMERS {
        let server = Server::start();
        let first = Checkout::new(transformer, &server.url);
        first.write("test/total.test.ts", test);
        first.jest("total --ci").transforms(0, 2);

        let second = first.another();
        let written = |run: Run| {
            let text = fs_err::read_to_string(second.root.join("test/total.test.ts")).unwrap();
            second.write("test/total.test.ts", test);
            (failures(&run).to_owned(), text)
        };
        let served = second.jest("total --ci=false");
        served.transforms(2, 0).fails_with(&["src/total.ts:3:", "total.test.ts:5:"]);
        let (served, plain) = (written(served), written(second.unwrapped("total --ci=false")));
        assert!(served.1.contains("toMatchInlineSnapshot(`0`)"), "{}", served.1);
        assert_eq!(served, plain);
    }
}

#[test]
#[ignore = "runs jest"]
fn coverage_is_that_of_the_wrapped_transformer() {
    // Babel's counters hold the path of the two files that they are in. ts-jest leaves them to jest.
    for (transformer, provider, tied) in
        [("babel-jest", "babel", 2), ("ts-jest", "babel", 0), ("babel-jest", "v8", 0)]
    {
        let server = Server::start();
        let line = format!("--coverage --coverageReporters=json --coverageProvider={provider}");
        let first = Checkout::new(transformer, &server.url);
        first.jest(&line).says("genuine");

        let second = first.another();
        let coverage = |run: &Run| {
            run.says("genuine");
            let file = fs_err::read(second.root.join("coverage/coverage-final.json")).unwrap();
            fs_err::remove_dir_all(second.root.join("coverage")).unwrap();
            serde_json::from_slice::<Value>(&file).unwrap()
        };
        let served = coverage(second.jest(&line).transforms(TRANSFORMS - tied, tied));
        assert!(served[second.root.join("src/total.ts").to_str().unwrap()].is_object());
        assert_eq!(served, coverage(&second.unwrapped(&line)));

        if tied > 0 {
            // Another machine with the same path gets those too.
            fs_err::remove_dir_all(second.store()).unwrap();
            let run = second.jest(&format!("{line} --cacheDirectory=../empty"));
            assert_eq!(coverage(run.transforms(TRANSFORMS, 0)), served);
        }
    }
}

#[test]
#[ignore = "runs jest"]
fn a_result_that_depends_on_the_checkouts_path_is_not_served_at_another() {
    let server = Server::start();
    let first = Checkout::new("babel-jest", &server.url);
    first.configure("babel-jest", json!({ "plugins": ["./plugin"] }), json!({}));
    for value in ["filename", "require('crypto').hash('md5', filename)"] {
        let plugin = format!(
            "module.exports = () => ({{ visitor: {{ StringLiteral({{ node }}, {{ filename }}) {{
               if (node.value === 'genuine') node.value = {value};
             }} }} }});"
        );
        first.write("plugin.js", plugin);
        first.jest("word").transforms(0, 2);
        let second = first.another();
        second.jest("word").says(second.unwrapped("word").stdout.trim_end()).transforms(1, 1);
    }
}

#[test]
#[ignore = "runs jest"]
fn es_modules_are_served_and_their_type_errors_reported() {
    let line = "--experimental-vm-modules JEST";
    for transformer in TRANSFORMERS {
        let server = Server::start();
        let first = Checkout::new(transformer, &server.url);
        let options = if transformer == "ts-jest" { json!({ "useESM": true }) } else { json!({}) };
        first.configure(transformer, options, json!({ "extensionsToTreatAsEsm": [".ts"] }));
        first.remove("babel.config.js");
        first
            .write("babel.config.mjs", "export default { presets: ['@babel/preset-typescript'] };");
        first.edit("tsconfig.base.json", "\"strict\"", "\"module\": \"es2022\", \"strict\"");
        first.edit("src/word.ts", "'genuine'", "typeof import.meta");
        first.jest(line).says("object").transforms(0, TRANSFORMS);
        first.another().jest(line).says("object").transforms(TRANSFORMS, 0);

        first.edit("src/types.ts", "number", "string");
        assert_eq!(first.jest(line).status, first.unwrapped(line).status);
    }
}

#[test]
#[ignore = "runs jest"]
fn a_warning_is_printed_again_when_its_transform_is_served() {
    let server = Server::start();
    let first = Checkout::new("ts-jest", &server.url);
    first.configure("ts-jest", json!({ "diagnostics": { "warnOnly": true } }), json!({}));
    first.edit("src/word.ts", ": string", ": number");
    first.jest("word").says("genuine");
    let run = first.another().jest("word");
    assert!(run.says("genuine").transforms(2, 0).stderr.contains("TS2322"), "{}", run.stderr);
}

#[test]
#[ignore = "runs jest"]
fn watch_mode_follows_edits_and_leaves_nothing_stale_behind() {
    for transformer in TRANSFORMERS {
        let server = Server::start();
        let first = Checkout::new(transformer, &server.url);
        first.jest("word").says("genuine");

        let second = first.another();
        let mut command = second.plain_command(&jest_line("jest.json", "word --watchAll"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut jest = Running(command.spawn().unwrap());
        let mut words = BufReader::new(jest.0.stdout.take().unwrap()).lines().map(Result::unwrap);
        let mut notes = BufReader::new(jest.0.stderr.take().unwrap()).lines().map(Result::unwrap);
        for (run, word) in ["genuine", "edited", "again", "genuine"].into_iter().enumerate() {
            if run > 0 {
                second.write("src/word.ts", format!("export const word: string = '{word}';"));
            }
            let printed = words.find(|line| !line.trim().is_empty()).unwrap();
            assert!(printed.ends_with(word), "{printed:?}");
            notes.find(|line| line.contains("Ran all test suites")).unwrap();
        }
        jest.kill();
        second.edit("src/word.ts", "genuine", "again");
        second.jest("word").says("again");
    }
}

#[test]
#[ignore = "runs jest"]
fn a_mistake_in_the_configuration_is_named() {
    let it = Checkout::new("babel-jset", "");
    it.jest("word").fails_with(&["preheat/jest: cannot find the transformer \"babel-jset\""]);
    let mistakes = [
        (json!({}), "\"transformer\" has to name"),
        (json!({ "transformer": "ts-jest", "useESM": true }), "\"useESM\" is unknown"),
    ];
    for (settings, message) in mistakes {
        let config = json!({ "transform": { "\\.ts$": ["preheat/jest", settings] } });
        it.write("jest.json", config.to_string());
        it.jest("word").fails_with(&[message]);
    }
}
