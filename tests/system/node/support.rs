//! Projects in which `preheat node` is compared with `node`.

use std::{
    ops::{Deref, DerefMut},
    os::unix::process::ExitStatusExt,
    process::{Command, Stdio},
};

use preheat_tests::{isolated, node_folder, starts_in};
use serde_json::{Value, json};

use crate::support::{Machine, Run, write_library};

/// The releases on which ES modules are cached too.
pub const FULL: &[u32] = &[22, 24, 26];
/// The releases on which CommonJS is cached.
pub const ALL: &[u32] = &[20, 22, 24, 26];
/// The first release of each row of the preload's table.
pub const EARLIER: &[&str] = &["20.12", "22.0", "22.23", "24.0", "24.12", "26.0"];

/// Those of `majors` that a test runs on: all under `tests/run --all`, and otherwise only one.
pub fn chosen(majors: &[u32]) -> &[u32] {
    match majors.contains(&24) {
        _ if std::env::var_os("TEST_EVERY_NODE").is_some() => majors,
        true => &[24],
        false => &majors[..1],
    }
}

/// A machine with one release of Node first on its `PATH`.
///
/// A `line` is what follows `node` in a shell, without quotes. `NAME=value` words at its start are
/// variables, and `%20` is a space within a word.
pub struct Project {
    machine: Machine,
    pub major: u32,
}

impl Deref for Project {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

impl DerefMut for Project {
    fn deref_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }
}

impl Project {
    pub fn new(major: u32, files: &[(&str, &str)]) -> Self {
        Self::of_release(&major.to_string(), files)
    }

    pub fn of_release(release: &str, files: &[(&str, &str)]) -> Self {
        println!("on Node {release}");
        let path = format!("{}:{}", node_folder(release).display(), std::env::var("PATH").unwrap());
        let major = release[..2].parse().unwrap();
        Self { machine: Machine::new(files).with("PATH", path), major }
    }

    /// One project for each chosen release. Each has `ballast/index.mjs`, which imports enough ES modules
    /// for the loader to serve their resolutions and sources.
    pub fn on(majors: &[u32], files: &[(&str, &str)]) -> impl Iterator<Item = Self> {
        chosen(majors).iter().map(|&major| {
            let project = Self::new(major, files);
            write_library(&project, "ballast", 20, 1);
            project
        })
    }

    pub fn with(self, variable: &'static str, value: impl Into<String>) -> Self {
        Self { machine: self.machine.with(variable, value), ..self }
    }

    /// The same files and settings at another path, with an empty store.
    pub fn another(&self) -> Self {
        Self { machine: self.machine.another(), major: self.major }
    }

    pub fn stored_bytes(&self) -> u64 {
        self.stored("").iter().map(|path| path.metadata().unwrap().len()).sum()
    }

    /// Any program, in the project's folder and with its variables.
    pub fn program(&self, name: &str) -> Command {
        let mut command = isolated(name);
        command.current_dir(&self.root).stdin(Stdio::null());
        command.env("PREHEAT_DIR", self.store()).envs(self.env.clone());
        command
    }

    pub fn plain_command(&self, line: &str) -> Command {
        with_line(self.program("node"), line)
    }

    pub fn cached_command(&self, line: &str) -> Command {
        with_line(self.command(&["node"]), line)
    }

    /// Runs a command to its end. The report is the sum over its process tree, with each process's
    /// own under `lines`. A signal is a negative status.
    pub fn finish(&self, command: &mut Command) -> Run {
        let report = tempfile::NamedTempFile::new_in(self.root.parent().unwrap()).unwrap();
        let output = command.env("PREHEAT_REPORT", report.path()).output().unwrap();
        Run {
            status: output.status.code().or(output.status.signal().map(|signal| -signal)),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
            report: sum(&fs_err::read_to_string(report.path()).unwrap()),
        }
    }

    pub fn plain(&self, line: &str) -> Run {
        self.finish(&mut self.plain_command(line))
    }

    pub fn cached(&self, line: &str) -> Run {
        self.finish(&mut self.cached_command(line))
    }

    /// One start, which must end as plain Node's does.
    #[track_caller]
    pub fn once(&self, line: &str) -> Run {
        self.starts(1, line)
    }

    /// The second of two starts, which must both end as plain Node's does.
    #[track_caller]
    pub fn twice(&self, line: &str) -> Run {
        self.starts(2, line)
    }

    /// As `twice`, and the second start must compile nothing.
    #[track_caller]
    pub fn warm(&self, line: &str) -> Run {
        let run = self.twice(line);
        run.hit();
        run
    }

    #[track_caller]
    fn starts(&self, count: usize, line: &str) -> Run {
        println!("node {line}");
        let plain = self.plain(line);
        let mut runs: Vec<_> = (0..count).map(|_| self.cached(line)).collect();
        for run in &runs {
            run.ends_as(&plain);
        }
        runs.pop().unwrap()
    }
}

fn with_line(mut command: Command, line: &str) -> Command {
    let is_variable = |word: &String| word.starts_with(char::is_uppercase) && word.contains('=');
    let mut words = line.split_whitespace().map(|word| word.replace("%20", " ")).peekable();
    while let Some(word) = words.next_if(is_variable) {
        let (name, value) = word.split_once('=').unwrap();
        command.env(name, value);
    }
    command.args(words);
    command
}

fn sum(report: &str) -> Value {
    let lines = starts_in(report);
    let mut total = json!({ "modules": 0, "cached": 0, "compiled": 0, "through_vm": 0 });
    for (name, value) in lines.iter().flat_map(|line| line.as_object().unwrap()) {
        if let Some(count) = value.as_u64() {
            total[name] = (total[name].as_u64().unwrap_or(0) + count).into();
        }
    }
    total["misses"] =
        lines.iter().flat_map(|line| line["misses"].as_array().unwrap().clone()).collect();
    total["lines"] = lines.into();
    total
}

/// Without process ids, and with only the project's own frames from the top of each stack.
fn comparable(stderr: &str) -> String {
    let mut is_deep = false;
    let lines = stderr.lines().filter_map(|line| {
        let is_frame = line.starts_with("    at ");
        is_deep = is_frame && (is_deep || !line.contains("/project/"));
        let warning = line.strip_prefix("(node:").and_then(|rest| rest.split_once(") "));
        (!is_deep).then(|| warning.map_or(line, |(_, text)| text))
    });
    lines.collect::<Vec<_>>().join("\n")
}

impl Run {
    #[track_caller]
    pub fn ends_as(&self, plain: &Self) -> &Self {
        let outcome = |run: &Self| (run.status, run.stdout.clone(), comparable(&run.stderr));
        assert_eq!(outcome(self), outcome(plain), "Preheat, then Node: {}", self.report);
        self
    }

    /// Every module was given bytecode, but those that the program compiled itself.
    #[track_caller]
    pub fn hit(&self) -> &Self {
        let is_hit = self.count("cached") > 0 && self.count("compiled") == self.count("through_vm");
        assert!(is_hit, "not a hit: {}\n{}", self.report, self.stderr);
        self
    }
}
