//! Under `ulimit -f`, what does not fit is a miss, and programs get the signals that they would.

use std::{path::Path, process::Command};

use preheat_quickjs::{Ending, Options, Runtime};
use preheat_tests::{Serving, isolated};
use walkdir::WalkDir;

use crate::{
    midway::{ENGINES, lazy_program, start},
    support::{Machine, PREHEAT, small_program},
};

/// Runs `program` from a shell, after `setup`. The shell's `ulimit -f` counts blocks of 512 bytes.
fn after(setup: &str, machine: &Machine, program: impl AsRef<Path>) -> Command {
    let mut shell = isolated("sh");
    shell.args(["-c", &format!(r#"{setup}; exec "$@""#), "sh"]).arg(program.as_ref());
    shell.current_dir(&machine.root).env("PREHEAT_DIR", machine.store()).envs(machine.env.clone());
    shell
}

/// A module of 200 KB that does not compress to less than half.
fn bulky() -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let text: String = (0..200_000).map(|_| random.alphanumeric()).collect();
    format!("export default '{text}'.length;")
}

#[track_caller]
fn assert_no_drafts_in(folder: &Path) {
    let names = WalkDir::new(folder).min_depth(1).into_iter().flatten();
    let drafts = names.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b".tmp"));
    assert_eq!(drafts.map(|entry| entry.into_path()).next(), None);
}

#[test]
fn a_program_runs_under_any_limit_and_leaves_no_drafts() {
    for engine in ENGINES {
        let machine = lazy_program();
        machine.write("lazy.mjs", bulky());
        let limited = |blocks: u32| {
            let mut command = after(&format!("ulimit -f {blocks}"), &machine, PREHEAT);
            command.args([engine, "main.mjs"]);
            command
        };
        for blocks in [0, 1, 40] {
            let output = limited(blocks).output().unwrap();
            assert_eq!((&*output.stdout, &*output.stderr), (&b"200000\n"[..], &b""[..]));
            assert!(output.status.success());
            assert_no_drafts_in(&machine.store());
        }
        // With Node's loader in place, it is the image that does not fit.
        start(&machine, engine).prints("200000");
        fs_err::remove_dir_all(machine.store().join("v1/programs")).unwrap();
        machine.execute(&mut limited(40)).prints("200000").missed("not_saved");
        assert_no_drafts_in(&machine.store());

        (0..2).for_each(|_| _ = start(&machine, engine));
        machine.execute(&mut limited(40)).prints("200000").is_warm();
    }
}

#[test]
fn the_list_of_starts_goes_on_under_a_limit() {
    let machine = small_program();
    (0..5).for_each(|_| _ = machine.run("main.mjs"));
    machine.write("latest.mjs", "");
    machine.execute(after("ulimit -f 2", &machine, PREHEAT).args(["run", "latest.mjs"])).prints("");
    let starts = fs_err::read_to_string(machine.store().join("v1/starts")).unwrap();
    assert!(starts.contains("latest.mjs"));
}

#[test]
fn a_host_of_the_library_is_not_killed() {
    if let Some(store) = std::env::var_os("STORE_OF_A_LIMITED_HOST") {
        let mut options = Options::default();
        options.cache.store = Some(store.into());
        let mut runtime = Runtime::load("bulky.mjs", options).unwrap();
        assert_eq!(runtime.run(), Ending::Exited(0));
        let report = runtime.finish();
        assert!(report.misses.iter().any(|miss| miss.detail.contains("too large")), "{report:?}");
        // Several at once, so that some find room which another then takes.
        let fill = || while report.append_to("report".as_ref()).is_ok() {};
        return std::thread::scope(|scope| (0..8).for_each(|_| _ = scope.spawn(fill)));
    }
    let machine = Machine::new(&[("bulky.mjs", &bulky())]);
    let mut host = after("ulimit -f 40", &machine, std::env::current_exe().unwrap());
    host.args(["--exact", std::thread::current().name().unwrap()]);
    let output = host.env("STORE_OF_A_LIMITED_HOST", machine.store()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
    assert_no_drafts_in(&machine.store());
}

#[test]
fn the_server_refuses_what_does_not_fit_and_serves_the_rest() {
    let (host, data) = (Machine::new(&[]), tempfile::tempdir().unwrap());
    let mut command = after("ulimit -f 200", &host, PREHEAT);
    let server = Serving::start(
        command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data.path()),
    );
    let large = Machine::new(&[("large.mjs", &bulky())]).with("PREHEAT_SERVER", &server.url);
    assert_eq!(large.run("large.mjs").status, Some(0));
    large.another().run("large.mjs").compiled(1);
    assert_no_drafts_in(data.path());

    let small = small_program().with("PREHEAT_SERVER", &server.url);
    small.run("main.mjs").prints("20");
    small.another().run("main.mjs").prints("20").compiled(0);
}

#[test]
fn a_command_inherits_the_signal_dispositions_of_the_caller() {
    // Node resets them all, but a version manager's `node` is a script.
    let machine =
        Machine::new(&[("bin/node", "#!/bin/sh\nexec grep -E '^Sig(Ign|Blk)' /proc/self/status")]);
    let node = machine.root.join("bin/node");
    assert!(Command::new("chmod").arg("+x").arg(&node).status().unwrap().success());
    let path = format!("{}:{}", machine.root.join("bin").display(), std::env::var("PATH").unwrap());
    let machine = machine.with("PATH", path);
    for setup in [":", "trap '' PIPE", "trap '' XFSZ", "trap '' HUP INT QUIT"] {
        let plain = machine.execute(&mut after(setup, &machine, &node)).stdout;
        assert!(plain.contains("SigIgn"));
        for line in ["node", "exec -- node", "exec --summary -- node"] {
            let run = machine.execute(after(setup, &machine, PREHEAT).args(line.split(' ')));
            assert_eq!(run.stdout, plain, "{setup}; preheat {line}");
        }
    }
}
