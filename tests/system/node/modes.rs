//! Node's other ways to run a program.

use super::{
    either::Either,
    support::{ALL, FULL, Project},
};

#[test]
fn a_watcher_is_told_of_every_file_that_loads() {
    let watcher = "const env = { ...process.env, WATCH_REPORT_DEPENDENCIES: '1' }, files = new Set();
                   require('child_process').fork('main.mjs', { env })
                     .on('message', (message) => Object.values(message).flat().forEach((name) => files.add(name)))
                     .on('close', () => console.log([...files].filter((name) => name?.includes(__dirname)).sort()));";
    let files = [("watcher.cjs", watcher), ("main.mjs", "import './ballast/index.mjs';")];
    for p in Either::each(&files) {
        assert!(p.warm("watcher.cjs").stdout.contains("ballast/19."));
    }
}

#[test]
fn a_start_up_snapshot_can_be_built_and_run() {
    let main =
        "require('v8').startupSnapshot.setDeserializeMainFunction(() => console.log('restored'));";
    for p in Project::on(ALL, &[("main.js", main)]) {
        assert_eq!(p.once("--snapshot-blob state --build-snapshot main.js").status, Some(0));
        p.twice("--snapshot-blob state").prints("restored");
    }
}

#[test]
fn the_prompt_and_a_script_on_standard_input_can_require() {
    let files =
        [("typed", "console.log(require('./a'))\n"), ("a.js", "module.exports = 'loaded';")];
    for p in Project::on(ALL, &files) {
        for line in ["-i", ""] {
            let [plain, cached] =
                [p.plain_command(line), p.cached_command(line)].map(|mut command| {
                    command.stdin(std::fs::File::open(p.root.join("typed")).unwrap());
                    p.finish(&mut command)
                });
            assert!(cached.ends_as(&plain).stdout.contains("loaded"), "{}", plain.stderr);
        }
    }
}

#[test]
fn a_package_script_that_node_runs_itself_is_warm() {
    let files = [
        ("package.json", r#"{ "scripts": { "start": "node main.mjs" } }"#),
        ("main.mjs", "import { sum } from './ballast/index.mjs'; console.log(sum);"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("--run start").prints("20");
    }
}

#[test]
fn options_from_a_file_count_under_either_command() {
    let files = [
        ("main.mjs", "import './ballast/index.mjs'; import '#which';"),
        (
            "package.json",
            r##"{ "imports": { "#which": { "mine": "./mine.mjs", "default": "./usual.mjs" } } }"##,
        ),
        ("mine.mjs", "console.log('mine');"),
        ("usual.mjs", "console.log('usual');"),
        ("options.env", "NODE_OPTIONS=--conditions=mine"),
        ("options.json", r#"{ "nodeOptions": { "conditions": ["mine"] } }"#),
    ];
    for p in Either::each(&files).filter(|p| p.major > 20) {
        p.cached("main.mjs").prints("usual");
        for option in ["--experimental-config-file=options.json", "--env-file=options.env"] {
            p.once(&format!("--no-warnings {option} main.mjs")).prints("mine");
            let line = ["exec", "--", "node", "--no-warnings", option, &p.spell("main.mjs")];
            p.finish(&mut p.command(&line)).prints("mine");
        }
        p.cached("main.mjs").prints("usual").hit();
    }
}

#[test]
fn the_test_runners_module_mocks_apply() {
    let main = "import './ballast/index.mjs'; import test from 'node:test';
                if (process.argv[2]) test.mock.module('./real.mjs', { defaultExport: 'mocked' });
                console.log((await import('./real.mjs')).default);";
    for p in Either::each(&[("main.mjs", main), ("real.mjs", "export default 'real';")])
        .filter(|p| p.major > 20)
    {
        let line = "--no-warnings --experimental-test-module-mocks main.mjs";
        p.cached(line).prints("real");
        p.twice(&format!("{line} mock")).prints("mocked");
        p.cached(line).prints("real").hit();
    }
}

#[test]
fn a_module_mock_applies_to_an_import_that_has_been_replayed() {
    let main = "const { mock } = require('node:test');
                if (process.argv[2]) mock.module('./real.mjs', { defaultExport: 'mocked' });
                import('./user.mjs');";
    let user = "import './ballast/index.mjs'; import word from './real.mjs'; console.log(word);";
    let files = [("main.cjs", main), ("user.mjs", user), ("real.mjs", "export default 'real';")];
    for p in Project::on(FULL, &files) {
        let line = "--no-warnings --experimental-test-module-mocks main.cjs";
        p.twice(line).prints("real");
        p.twice(&format!("{line} mock")).prints("mocked");
    }
}

#[test]
fn a_restart_for_an_env_file_keeps_inherited_descriptors() {
    let parent = "const { stdout, output } = require('child_process').spawnSync(process.execPath,
                    ['--env-file=options.env', 'child.cjs'], { stdio: ['ignore', 'pipe', 'inherit', 'pipe'] });
                  console.log(`${stdout}`, `${output[3]}`);";
    let child = "require('fs').writeSync(3, 'third'); process.stdout.write(process.title);";
    let files = [
        ("parent.cjs", parent),
        ("child.cjs", child),
        ("options.env", "NODE_OPTIONS=--title=mine"),
    ];
    for p in Project::on(FULL, &files) {
        p.warm("parent.cjs").prints("mine third");
    }
}

#[test]
fn a_worker_with_an_env_file_leaves_the_descriptors_alone() {
    let main = "new (require('worker_threads').Worker)('./worker.cjs', { execArgv: ['--env-file=options.env'] })
                  .on('exit', () => require('child_process').spawn('ls', ['/proc/self/fd'], { stdio: 'inherit' }));";
    let files =
        [("main.cjs", main), ("worker.cjs", ""), ("options.env", "NODE_OPTIONS=--title=mine")];
    for p in Project::on(FULL, &files) {
        assert!(p.warm("main.cjs").stdout.starts_with("0\n1\n"));
    }
}

#[test]
fn an_env_file_may_be_a_pipe_or_come_with_the_permission_model() {
    let files = [
        ("main.cjs", "console.log(process.env.WORD ?? process.title);"),
        ("options.env", "NODE_OPTIONS=--title=mine"),
    ];
    let piped = "rm -f pipe; mkfifo pipe; echo WORD=mine > pipe & exec timeout 30 node --env-file=pipe main.cjs";
    let restricted = "exec node --env-file=options.env --permission '--allow-fs-read=*' --allow-child-process --no-warnings main.cjs";
    for p in Project::on(FULL, &files) {
        for script in [piped, restricted] {
            p.finish(&mut p.command(&["exec", "--", "sh", "-c", script])).prints("mine");
        }
    }
}
