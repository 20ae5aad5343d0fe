//! Folders that are replaced while a program runs, on both engines.

use std::{
    io::{BufRead, BufReader, Lines},
    path::Path,
    process::{ChildStdout, Stdio},
};

use preheat_tests::{Running, node_folder};

use crate::support::{Machine, Run, write_library};

/// The commands that run a program.
pub const ENGINES: [&str; 2] = ["run", "node"];

/// Prints what `lazy.mjs` exports, which is 1. With an argument, it first waits for `go.mjs`.
pub fn lazy_program() -> Machine {
    let main = "import './lib/index.mjs';
        if (process.argv[2]) console.log('paused');
        for (let tries = process.argv[2] ? 3000 : 0; tries > 0; tries--) {
            await import('./go.mjs').then(() => tries = 0, () => new Promise(go => setTimeout(go, 20)));
        }
        console.log((await import('./lazy.mjs')).default);";
    let path = format!("{}:{}", node_folder(24).display(), std::env::var("PATH").unwrap());
    let machine = Machine::new(&[("main.mjs", main), ("lazy.mjs", "export default 1;")]);
    // Enough for Node's loader to serve resolutions and sources.
    write_library(&machine, "lib", 20, 1);
    machine.with("PATH", path)
}

pub fn start(machine: &Machine, engine: &str) -> Run {
    machine.preheat(&[engine, "main.mjs"])
}

/// A [`lazy_program`] that has its image, and has yet to load `lazy.mjs`.
pub struct Waiting<'a> {
    machine: &'a Machine,
    process: Running,
    lines: Lines<BufReader<ChildStdout>>,
}

impl<'a> Waiting<'a> {
    pub fn warm(machine: &'a Machine, engine: &str) -> Self {
        (0..2).for_each(|_| _ = start(machine, engine).prints("1"));
        start(machine, engine).prints("1").is_warm();
        let mut command = machine.command(&[engine, "main.mjs", "wait"]);
        let mut process = Running(command.stdout(Stdio::piped()).spawn().unwrap());
        let mut lines = BufReader::new(process.0.stdout.take().unwrap()).lines();
        assert_eq!(lines.next().unwrap().unwrap(), "paused");
        Self { machine, process, lines }
    }

    #[track_caller]
    pub fn goes_on_to_print(mut self, expected: &str) {
        self.machine.write("go.mjs", "");
        let printed: Vec<_> = self.lines.map(Result::unwrap).collect();
        assert_eq!((printed, self.process.wait().code()), (vec![expected.to_owned()], Some(0)));
    }
}

/// Deploys a second version with `put`, which is given its folder and the place of `replaced`.
fn follows_a_deploy(replaced: &str, put: fn(&Path, &Path)) {
    for engine in ENGINES {
        let (mut machine, next) = (lazy_program(), lazy_program());
        next.write("lazy.mjs", "export default 2;");
        let scratch = machine.root.parent().unwrap().to_owned();
        for (version, folder) in [(&machine, "live"), (&next, "next")] {
            fs_err::create_dir(scratch.join(folder)).unwrap();
            fs_err::rename(&version.root, scratch.join(folder).join("app")).unwrap();
        }
        machine.root = scratch.join("live/app");

        let waiting = Waiting::warm(&machine, engine);
        let [live, next] =
            ["live", "next"].map(|folder| scratch.join(format!("{folder}{replaced}")));
        fs_err::rename(&live, scratch.join("previous")).unwrap();
        put(&next, &live);
        waiting.goes_on_to_print("2");
    }
}

#[test]
fn a_project_or_its_parent_that_is_renamed_is_not_followed_to_its_new_name() {
    for replaced in ["/app", ""] {
        follows_a_deploy(replaced, |next, live| fs_err::rename(next, live).unwrap());
    }
}

#[test]
fn a_link_that_takes_the_place_of_a_project_or_its_parent_is_followed() {
    for replaced in ["/app", ""] {
        follows_a_deploy(replaced, |next, live| fs_err::os::unix::fs::symlink(next, live).unwrap());
    }
}
