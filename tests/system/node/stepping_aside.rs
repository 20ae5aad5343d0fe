//! Where cached code would behave differently, the program runs uncached and the report says why.

use std::{ffi::OsStr, os::unix::ffi::OsStrExt};

use serde_json::Value;

use super::{
    either::Either,
    support::{ALL, FULL, Project},
};
use crate::support::Run;

const PROGRAM: &[(&str, &str)] = &[
    (
        "main.mjs",
        "import './ballast/index.mjs'; import sign from './sign.mjs'; console.log(sign(1));",
    ),
    (
        "sign.mjs",
        "export default (n) => { if (n < 0) { return 'minus'; } return n ? 'plus' : 'zero'; };",
    ),
];

#[track_caller]
fn stepped_aside(run: &Run, cause: &str) {
    let misses = run.missed("stepped_aside").report["misses"].to_string().to_lowercase();
    assert!(run.count("cached") == 0 && misses.contains(cause), "{cause}: {}", run.report);
}

/// The ranges that V8 counted in `sign`, from the files in `folder`.
fn coverage(p: &Either, folder: &str) -> Vec<Value> {
    let files = fs_err::read_dir(p.root.join(folder)).unwrap();
    let texts = files.map(|file| fs_err::read(file.unwrap().path()).unwrap());
    let reports = texts.map(|text| serde_json::from_slice::<Value>(&text).unwrap());
    let scripts = reports.flat_map(|report| report["result"].as_array().unwrap().clone());
    let own = scripts.filter(|script| script["url"].as_str().unwrap().contains("/project/sign."));
    own.map(|script| script["functions"].clone()).collect()
}

#[test]
fn coverage_counts_the_same_blocks() {
    for p in Either::each(PROGRAM) {
        p.cached("main.mjs").prints("plus");
        p.plain("NODE_V8_COVERAGE=plain main.mjs").prints("plus");
        stepped_aside(p.cached("NODE_V8_COVERAGE=cached main.mjs").prints("plus"), "coverage");
        assert_eq!(coverage(&p, "plain")[0][1]["isBlockCoverage"], true);
        assert_eq!(coverage(&p, "cached"), coverage(&p, "plain"));
        p.cached("main.mjs").prints("plus").hit();
    }
}

#[test]
fn coverage_that_the_program_starts_itself_counts_the_same_blocks() {
    let main = "import './ballast/index.mjs';
                const load = async () => (await import('./sign.mjs')).default(1);
                if (process.argv[2]) {
                  const session = new (process.getBuiltinModule('inspector').Session)();
                  session.connect();
                  session.post('Profiler.enable');
                  session.post('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
                  load().then(() => session.post('Profiler.takePreciseCoverage', (_, { result }) => {
                    console.log(JSON.stringify(result.find(({ url }) => url.includes('/sign.')).functions));
                  }));
                } else load();";
    for p in Either::each(PROGRAM).filter(|p| p.major > 20) {
        p.write("main.mjs", main);
        p.warm("main.mjs").prints("");
        assert!(p.twice("main.mjs cover").stdout.contains(r#""isBlockCoverage":true"#));
        p.cached("main.mjs").prints("").hit();
    }
}

#[test]
fn the_test_runner_is_cached_unless_it_measures_coverage() {
    let files = [
        ("sign.test.js", "require('node:test')('sign', () => require('./sign.js')(1));"),
        ("sign.js", "module.exports = (n) => {\n  if (n < 0) {\n    return 'minus';\n  }\n};"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("--test --test-reporter=dot").prints(".");
        let line = "--test --test-reporter=tap --experimental-test-coverage";
        let (plain, cached) = (p.plain(line), p.cached(line));
        let table = |run: &Run| run.stdout.split_once("start of coverage").unwrap().1.to_owned();
        assert_eq!(table(&cached), table(&plain));
        assert!(table(&plain).contains("3-4"), "{}", plain.stdout);
        stepped_aside(&cached, "coverage");
    }
}

#[test]
fn an_inspector_that_listens_is_left_alone_but_a_mere_port_is_not_one() {
    for p in Either::each(PROGRAM) {
        p.warm("--inspect-port=0 main.mjs").prints("plus");
        let run = p.cached("--inspect=127.0.0.1:0 main.mjs");
        assert_eq!((&*run.stdout, run.status), ("plus\n", Some(0)));
        assert!(run.stderr.starts_with("Debugger listening on ws://127.0.0.1:"), "{}", run.stderr);
        stepped_aside(&run, "inspect");
    }
}

#[test]
fn the_permission_model_allows_and_refuses_what_it_would() {
    for p in Either::each(PROGRAM) {
        p.cached("main.mjs").prints("plus");
        let flag = if p.major == 20 { "--experimental-permission" } else { "--permission" };
        let allow = |path: &str| format!("--allow-fs-read={}/{path}", p.root.display());
        for prefix in ["", "NODE_OPTIONS="] {
            let run = p.once(&format!("{prefix}{flag} --no-warnings {} main.mjs", allow("")));
            stepped_aside(run.prints("plus"), "permission");
        }
        let allowed = ["main.mjs", "package.json", "ballast"].map(allow).join(" ");
        assert_eq!(p.once(&format!("{flag} {allowed} main.mjs")).status, Some(1));
    }
}

#[test]
fn a_child_under_the_permission_model_runs() {
    let main = "const flags = ['--permission', `--allow-fs-read=${__dirname}`];
                require('child_process').execFileSync(process.execPath, [...flags, 'child.js'], { stdio: 'inherit' });";
    for p in Project::on(FULL, &[("main.js", main), ("child.js", "console.log('child');")]) {
        assert_eq!(p.twice("main.js").prints("child").count("cached"), 1);
    }
}

#[test]
fn either_switch_turns_the_cache_off() {
    for p in Either::each(PROGRAM) {
        assert_eq!(p.cached("PREHEAT_DISABLE=1 main.mjs").prints("plus").count("cached"), 0);
        assert!(!p.store().exists());
        p.cached("main.mjs").prints("plus");
        let run = p.cached("NODE_DISABLE_COMPILE_CACHE=1 main.mjs");
        stepped_aside(run.prints("plus"), "node_disable_compile_cache");
    }
}

#[test]
fn an_unsupported_release_runs_uncached() {
    let files = [("main.cjs", "console.log(18);"), ("main.mjs", "import './main.cjs';")];
    for p in Project::on(&[18], &files) {
        for entry in ["main.cjs", "main.mjs"] {
            stepped_aside(p.twice(entry).prints("18"), "18");
        }
    }
}

#[test]
fn options_that_restrict_the_runtime_do_not_stop_a_program() {
    for p in Project::on(
        ALL,
        &[("main.js", "console.log(require('./a'));"), ("a.js", "module.exports = 1;")],
    ) {
        p.cached("main.js").prints("1");
        for flag in [
            "--frozen-intrinsics",
            "--disallow-code-generation-from-strings",
            "--disable-proto=throw",
        ] {
            assert_eq!(p.twice(&format!("{flag} main.js")).stdout, "1\n");
        }
    }
}

#[test]
fn an_inspector_that_is_only_loaded_is_not_in_use() {
    let main = "import 'node:inspector'; (await import('./ballast/index.mjs')).default;";
    for p in Either::each(&[("main.mjs", main)]).filter(|p| p.major > 20) {
        p.warm("main.mjs");
    }
}

#[test]
fn options_that_are_not_utf8_reach_the_command_as_they_are() {
    let p = Project::new(24, &[]);
    let mut command = p.command(&["exec", "sh", "-c", "printenv NODE_OPTIONS | od -An -tx1"]);
    let run = p.finish(command.env("NODE_OPTIONS", OsStr::from_bytes(b"a\xff")));
    stepped_aside(run.prints(" 61 ff 0a"), "utf-8");
}
