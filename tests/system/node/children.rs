//! A program sees its own options, and the preload and its settings still reach all below it.

use std::os::unix::fs::PermissionsExt;

use preheat_tests::{folder_for_anyone, node_folder};
use walkdir::WalkDir;

use super::support::{ALL, EARLIER, FULL, Project};
use crate::support::{PREHEAT, Run, Server};

const SHOW: &str = "console.log(process.env.NODE_OPTIONS, process.execArgv);";
const MARK: (&str, &str) = ("mark.js", "console.log('marked');");

fn exec(p: &Project, script: &str) -> Run {
    p.finish(&mut p.command(&["exec", "--", "sh", "-c", script]))
}

#[track_caller]
fn twice_below_exec(p: &Project, script: &str) -> Run {
    let plain = p.finish(p.program("sh").args(["-c", script]));
    exec(p, script).ends_as(&plain);
    let run = exec(p, script);
    run.ends_as(&plain);
    run
}

#[test]
fn every_kind_of_child_sees_its_own_options_and_is_warm() {
    let main = "const children = require('child_process'), { Worker, SHARE_ENV } = require('worker_threads');
                const { once } = require('events'), stdio = 'inherit';
                const env = { ...process.env, NODE_OPTIONS: '--no-warnings' };
                (async () => {
                  require('./show.js');
                  children.spawnSync(process.execPath, ['show.js'], { stdio });
                  children.execSync('node show.js', { stdio, env });
                  await once(children.fork('show.js'), 'exit');
                  for (const options of [{}, { env }, { execArgv: [] }, { env: SHARE_ENV, execArgv: ['--no-warnings'] }])
                    await once(new Worker('./show.js', options), 'exit');
                  require('./show.js');
                })();";
    for p in Project::on(ALL, &[("main.js", main), ("show.js", SHOW), ("setup.js", "")]) {
        assert_eq!(p.warm("main.js").count("cached"), 9);
        p.warm("NODE_OPTIONS=%20-r%20./setup.js --no-deprecation main.js");
        p.warm("NODE_OPTIONS= show.js").prints(" []");
    }
}

#[test]
fn options_that_node_refuses_for_a_worker_are_refused_alike() {
    let main = "const { Worker } = require('worker_threads');
                for (const options of [{ execArgv: ['--absent'] }, { env: { NODE_OPTIONS: '--title=x' } }, { env: process.env }])
                  try { new Worker('./mark.js', options); } catch (error) { console.log(error.message); }";
    for p in Project::on(ALL, &[("main.js", main), MARK]) {
        assert!(p.twice("main.js").stdout.contains("--absent"));
        p.twice("NODE_OPTIONS=--title=parent main.js");
    }
}

#[test]
fn an_environment_that_is_made_from_scratch_is_left_as_it_is() {
    let main = "console.log(`${require('child_process').execFileSync('/usr/bin/env', { env: { A: 1 } })}`);";
    for p in Project::on(ALL, &[("main.js", main)]) {
        p.warm("main.js").prints("A=1");
    }
}

#[test]
fn options_from_an_env_file_reach_children_however_it_is_loaded() {
    let main = "const { spawnSync, execSync, fork } = require('child_process'), stdio = 'inherit';
                spawnSync('node', ['--env-file', '.env', 'show.js'], { stdio });
                execSync('node --env-file=.env show.js', { stdio });
                fork('show.js', { execArgv: ['--env-file=.env'] }).on('exit', () => {
                  process.loadEnvFile();
                  spawnSync('node', ['show.js'], { stdio });
                });";
    let files =
        [("main.js", main), ("show.js", SHOW), MARK, (".env", "NODE_OPTIONS=--require=./mark.js")];
    for release in ["20.12", "22.0", "22", "24", "26"] {
        let p = Project::of_release(release, &files);
        assert_eq!(p.warm("main.js").stdout.matches("marked").count(), 4);
    }
}

#[test]
fn a_shell_can_expand_the_options_and_npm_can_replace_them() {
    let files = [
        ("package.json", r#"{ "name": "project", "scripts": { "start": "node show.js" } }"#),
        (".npmrc", "node-options=--no-warnings\nupdate-notifier=false"),
        ("show.js", SHOW),
    ];
    let p = Project::new(24, &files).with("PREHEAT_DIR", "a \"store\"");
    twice_below_exec(&p, "node $NODE_OPTIONS show.js").prints("undefined []").hit();
    let run = twice_below_exec(&p, "npm start --silent --cache npm");
    run.prints("--no-warnings []").hit_in(1, "show.js");
}

#[test]
fn a_scripts_own_arguments_are_not_nodes_flags() {
    let main = "console.log(process.argv.slice(2));
                if (!process.send) require('child_process').fork(__filename, process.argv.slice(2));";
    let p = Project::new(24, &[("main.js", main)]);
    for line in
        ["--no-warnings main --inspect", "NODE_OPTIONS=--no-warnings main.js --permission x"]
    {
        assert_eq!(p.warm(line).count("cached"), 2);
    }
}

#[test]
fn a_child_under_the_permission_model_starts_on_every_release() {
    let main = "const flag = process.allowedNodeEnvironmentFlags.has('--permission') ? 'permission' : 'experimental-permission';
                const flags = [`--${flag}`, '--no-warnings', `--allow-fs-read=${__dirname}/*`, 'mark.js'];
                require('child_process').execFileSync(process.execPath, flags, { stdio: 'inherit' });
                require('child_process').execSync(`set -f; node ${flags.join(' ')}`, { stdio: 'inherit' });";
    for release in EARLIER {
        let p = Project::of_release(release, &[("main.js", main), MARK]);
        p.warm("main.js").prints("marked\nmarked").missed("stepped_aside");
    }
}

#[test]
fn exec_and_workers_leave_the_permission_model_alone() {
    let main = "const execArgv = ['--experimental-permission', '--no-warnings', `--allow-fs-read=${__dirname}/*`];
                new (require('worker_threads').Worker)('./mark.js', { execArgv });";
    let p = Project::of_release("22.0", &[("main.js", main), MARK]);
    p.warm("main.js").prints("marked");
    let flags = ["--experimental-permission", "--no-warnings", "--allow-fs-read=./mark.js"];
    let mut command = p.command(&["exec", "--", "node"]);
    p.finish(command.args(flags).arg("mark.js")).prints("marked").missed("stepped_aside");
}

#[test]
fn a_watched_program_below_a_shell_gets_the_options_of_its_env_file() {
    let main =
        "console.log(process.noDeprecation, typeof process.send); process.kill(process.ppid);";
    for p in Project::on(FULL, &[("main.js", main), (".env", "NODE_OPTIONS=--no-deprecation")]) {
        twice_below_exec(&p, "node --watch --env-file=.env main.js | head -1")
            .prints("true function");
    }
}

#[test]
fn a_command_that_sets_node_options_gets_its_own_and_the_miss_has_a_reason() {
    let p = Project::new(24, &[("show.js", SHOW)]);
    for value in ["--no-warnings", "${NODE_OPTIONS:---no-warnings}"] {
        let run = twice_below_exec(&p, &format!("NODE_OPTIONS={value} node show.js"));
        run.prints("--no-warnings []").missed("stepped_aside");
    }
    exec(&p, "node show.js");
    exec(&p, "NODE_OPTIONS=${NODE_OPTIONS:-} node show.js").hit();
}

#[test]
fn children_start_after_the_store_and_the_settings_are_gone() {
    let main = "require('fs').rmSync(process.env.PREHEAT_DIR, { recursive: true, force: true, maxRetries: 9 });
                require('child_process').execSync('node mark.js', { stdio: 'inherit' });
                new (require('worker_threads').Worker)('./mark.js');";
    for p in Project::on(ALL, &[("main.js", main), ("show.js", SHOW), MARK]) {
        p.once("main.js").prints("marked\nmarked");
        let script = r#"path=${NODE_OPTIONS#--require=}; rm -r "${path%/../*}"; node show.js"#;
        exec(&p, script).prints("undefined []").missed("stepped_aside");
    }
}

#[test]
#[ignore = "needs root"]
fn children_start_as_another_user() {
    let main = "process.setgid(65534); process.setuid(65534);
                require('child_process').fork('mark.js').on('exit', () => new (require('worker_threads').Worker)('./mark.js'));";
    for &major in FULL {
        let (p, public) = (Project::new(major, &[]), folder_for_anyone().unwrap());
        fs_err::copy(node_folder(major).join("node"), public.path().join("node")).unwrap();
        for (name, text) in [("main.js", main), MARK] {
            fs_err::write(public.path().join(name), text).unwrap();
        }
        let enter = format!("umask 077; cd {}", public.path().display());
        exec(&p, &format!("{enter}; ./node main.js")).prints("marked\nmarked");
        let other = "setpriv --reuid 65534 --regid 65534 --clear-groups";
        exec(&p, &format!("{enter}; {other} ./node mark.js")).prints("marked");
    }
}

/// Passes on `NODE_OPTIONS` and nothing of Preheat's, as Turborepo does.
const STRICT: &str = r#"env -i PATH="$PATH" NODE_OPTIONS="$NODE_OPTIONS""#;

#[test]
fn settings_reach_a_process_whose_environment_has_lost_them() {
    let server = Server::start();
    let p = Project::new(24, &[MARK]).with("PREHEAT_SERVER", &server.url);
    exec(&p, &format!("{STRICT} node mark.js")).prints("marked").compiled(1);
    for command in ["node", &format!("{PREHEAT} node")] {
        let run = exec(&p.another(), &format!("{STRICT} {command} mark.js"));
        assert!(run.prints("marked").hit().count("fetched_bytes") > 0);
    }

    let start = format!(
        "require('child_process').execSync('{STRICT} node mark.js', {{ env: {{ ...process.env, PREHEAT_DISABLE: 1 }} }})"
    );
    p.write("main.js", start);
    assert_eq!(p.warm("main.js").missed("disabled").count("cached"), 1);
}

#[test]
fn a_token_travels_only_in_its_read_only_form_and_only_to_its_user() {
    let p = Project::new(24, &[MARK]);
    let arguments = ["token", "create", "ci", "--tokens", "../tokens.toml", "--write", "default"];
    let token = p.preheat(&arguments).stdout.trim().to_owned();
    let mut serve = p.command(&["serve", "--listen", "127.0.0.1:0", "--tokens", "../tokens.toml"]);
    let server = preheat_tests::Serving::start(serve.args(["--data", "../data"]));
    let p = p.with("PREHEAT_SERVER", &server.url).with("PREHEAT_TOKEN", &token);

    let script = format!(r#"{STRICT} node mark.js && echo "$NODE_OPTIONS" "$PREHEAT_TOKEN""#);
    assert!(exec(&p, &script).count("pushed_bytes") > 0);
    let run = exec(&p.another(), &script);
    assert!(run.hit().count("fetched_bytes") > 0);

    let elsewhere = format!("{STRICT} PREHEAT_SERVER={}/ node mark.js", server.url);
    exec(&p.another(), &elsewhere).compiled(1).missed("server_failed");

    let [_, option, read_only] = run.stdout.split_whitespace().collect::<Vec<_>>()[..] else {
        panic!()
    };
    let settings = option.trim_start_matches("--require=").split("/../").next().unwrap();
    let tokens = format!("/dev/shm/preheat-{}", rustix::process::geteuid().as_raw());
    let files = [settings, &tokens].into_iter().flat_map(WalkDir::new).flatten();
    let mut holders = 0;
    for file in files.filter(|file| file.file_type().is_file()) {
        let text = fs_err::read_to_string(file.path()).unwrap_or_default();
        assert!(!text.contains(&token) && !option.contains(read_only));
        if text.contains(read_only) {
            assert_eq!(file.metadata().unwrap().permissions().mode() & 0o077, 0);
            holders += 1;
        }
    }
    assert!(holders > 0);
}
