//! The first release of each row of the preload's table. The other tests run on the newest.

use super::support::{EARLIER, Project};

const FILES: &[(&str, &str)] = &[
    (
        "main.cjs",
        "const { Worker } = require('worker_threads'), { fork } = require('child_process');
         console.log(require('dep'), require.resolve('dep').slice(__dirname.length), process.execArgv);
         globalThis['ev' + 'al']('(load) => load')(() => require('./importer.cjs'))().then(({ default: word }) => {
           console.log(word);
           new Worker('./job.cjs', { execArgv: [] }).on('exit', () => fork('job.cjs'));
         });",
    ),
    ("importer.cjs", "module.exports = [].map['con' + 'structor'](`return imp${''}ort('./word.mjs')`)();"),
    ("job.cjs", "console.log('job', process.env.NODE_OPTIONS);"),
    ("word.mjs", "import dep from 'dep'; export default `word ${dep}`;"),
    ("node_modules/dep/package.json", r#"{ "exports": "./index.js" }"#),
    ("node_modules/dep/index.js", "module.exports = 'dep';"),
];

#[test]
fn each_runs_as_without_the_cache_and_starts_warm() {
    for release in EARLIER.iter().chain(&["20", "22", "24", "26"]) {
        let run = Project::of_release(release, FILES).warm("main.cjs");
        run.prints("dep /node_modules/dep/index.js []\nword dep\njob undefined\njob undefined");
        let caches_imports = !["20.12", "20", "22.0", "24.0"].contains(release);
        assert_eq!(run.count("cached"), 5 + u64::from(caches_imports), "{}", run.report);
        assert!(!run.report["misses"].to_string().contains("foreign_hooks"), "{}", run.report);
        assert!(!caches_imports || run.count("resolved") == 0, "{}", run.report);
    }
}

#[test]
fn an_import_with_no_importer_fails_as_it_would() {
    let main = "Promise.resolve('import(\"fs\")').then(eval).then(() => 'works', (error) => error.code).then(console.log);";
    for release in ["20.12", "20"] {
        let p = Project::of_release(release, &[("main.cjs", main)]);
        p.warm("main.cjs").prints("ERR_VM_DYNAMIC_IMPORT_CALLBACK_MISSING");
    }
}
