//! Bytecode is given only to an engine that can use it, and gets richer with use.

use super::{
    either::Either,
    support::{ALL, FULL, Project},
};

const PROGRAM: &[(&str, &str)] = &[
    (
        "main.mjs",
        "import './ballast/index.mjs'; import sum from './sum.mjs'; console.log(sum(2, 3));",
    ),
    ("sum.mjs", "export default (a, b) => a + b;"),
];

#[test]
fn starts_with_different_v8_flags_each_stay_warm() {
    let lines = ["", "--expose-gc", "--no-node-snapshot", "NODE_OPTIONS=--max-old-space-size=300"];
    for p in Either::each(PROGRAM) {
        for line in lines {
            p.cached(&format!("{line} main.mjs")).prints("5");
        }
        for line in lines {
            let run = p.cached(&format!("{line} main.mjs"));
            assert_eq!(run.prints("5").hit().count("linked"), 0, "{line}: {}", run.report);
        }
    }
}

#[test]
fn flags_that_change_what_a_text_means_are_not_served_other_bytecode() {
    let main = "console.log(typeof (function () { return this; })());";
    for p in Project::on(ALL, &[("main.js", main)]) {
        p.warm("main.js").prints("object");
        for flag in ["--use-strict", "--jitless", "--stack-size=500", "--stack-trace-limit=3"] {
            assert_eq!(p.warm(&format!("{flag} main.js")).status, Some(0));
        }
        p.cached("main.js").prints("object").hit();
    }
}

#[test]
fn flags_set_while_running_spoil_neither_this_start_nor_the_next() {
    let main = "import './ballast/index.mjs'; import v8 from 'node:v8';
                if (process.argv[2]) v8.setFlagsFromString(process.argv[2]);
                try { console.log((await import('./native.mjs')).default); }
                catch (error) { console.log(error.name); }
                console.log((await import('./sum.mjs')).default(2, 3));";
    for p in Either::each(PROGRAM) {
        p.write("main.mjs", main);
        p.write("native.mjs", "export default %IsSmi(1);");
        p.twice("main.mjs --allow-natives-syntax").prints("true\n5");
        let last = p.twice("main.mjs");
        assert!(last.prints("SyntaxError\n5").count("cached") >= 23, "{}", last.report);
        p.once("main.mjs --allow-natives-syntax").prints("true\n5");
        let after = p.cached("main.mjs");
        assert_eq!(after.prints("SyntaxError\n5").count("cached"), last.count("cached"));
    }
}

#[test]
fn releases_of_node_share_a_store_but_no_bytecode() {
    let p = Project::new(20, &[("main.js", "console.log(process.versions.node.split('.')[0]);")]);
    let start = |major: &u32| {
        let mut command = p.cached_command("main.js");
        let run = p.finish(command.env("PATH", preheat_tests::node_folder(*major)));
        run.prints(&major.to_string()).count("cached")
    };
    assert_eq!(ALL.iter().map(start).collect::<Vec<_>>(), [0; 4]);
    assert_eq!(ALL.iter().map(start).collect::<Vec<_>>(), [1; 4]);
}

#[test]
fn commonjs_bytecode_holds_the_functions_that_were_called_and_no_others() {
    let main =
        "function called() { return 'it was called'; } function idle() { return 'it was idle'; }
                setImmediate(() => console.log(called()));";
    for p in Project::on(FULL, &[("main.js", main)]) {
        p.warm("main.js").prints("it was called");
        let payloads =
            p.stored("/payloads/").into_iter().flat_map(|path| fs_err::read(path).unwrap());
        let text = String::from_utf8_lossy(&payloads.collect::<Vec<_>>()).into_owned();
        assert_eq!(["it was called", "it was idle"].map(|part| text.contains(part)), [true, false]);
    }
}
