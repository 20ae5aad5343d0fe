//! An installed copy of the workspace, in which commands run with and without `preheat exec`.

use std::{
    ops::Deref,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use walkdir::WalkDir;

use crate::{node::support::Project, support::Run};

/// One package of the workspace, with its dependencies. A `line` is a shell's, in its folder.
pub struct Workspace {
    project: Project,
    pub folder: PathBuf,
}

impl Deref for Workspace {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Workspace {
    pub fn new(package: &str) -> Self {
        let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join("tools");
        let filled = tools.join("node_modules/.store/v10");
        assert!(filled.is_dir(), "run {}/install", tools.display());

        let project = Project::new(24, &[]);
        let sources = tools.join("workspace");
        let entries = WalkDir::new(&sources).into_iter();
        for entry in entries.filter_entry(|e| e.file_name() != "node_modules").map(Result::unwrap) {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&sources).unwrap().to_str().unwrap();
                project.write(name, fs_err::read(entry.path()).unwrap());
            }
        }
        // pnpm lists its projects in the store, so each gets a store around the shared contents.
        for part in ["files", "index"] {
            project.link(&format!("../pnpm/v10/{part}"), filled.join(part).to_str().unwrap());
        }

        let scratch = project.root.parent().unwrap().to_str().unwrap().to_owned();
        let folder = project.root.join("packages").join(package);
        let path = &project.env.iter().find(|(name, _)| *name == "PATH").unwrap().1;
        let [own, pnpm] = [&folder, &tools].map(|folder| folder.join("node_modules/.bin"));
        let path = format!("{}:{}:{path}", own.display(), pnpm.display());
        // Tools keep caches of their own in the home and temporary folders.
        let project = project.with("HOME", &scratch).with("TMPDIR", &scratch);
        let project = project.with("PATH", path).with("NO_COLOR", "1").with("CI", "1");
        let workspace = Self { project, folder };
        workspace.install();
        workspace
    }

    /// Copies, because a new hard link would change the stamps of other tests' files.
    pub fn install(&self) {
        let install = "pnpm install --offline --frozen-lockfile --filter . --reporter append-only";
        self.plain(&format!("{install} --package-import-method copy --store-dir ~/pnpm")).passes();
    }

    /// As in daily use, where no process waits for its code to be saved.
    pub fn without_sync(self) -> Self {
        Self { project: self.project.with("PREHEAT_SYNC", "0"), ..self }
    }

    pub fn read(&self, name: &str) -> String {
        fs_err::read_to_string(self.folder.join(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, from: &str, to: &str) {
        let text = self.read(name);
        assert!(text.contains(from), "{from:?} is not in {name}");
        fs_err::write(self.folder.join(name), text.replace(from, to)).unwrap();
    }

    fn shell(&self, mut shell: Command, line: &str) -> Run {
        println!("{line}");
        let mut run = self.finish(shell.args(["-c", line]).current_dir(&self.folder));
        (run.stdout, run.stderr) = (without_times(&run.stdout), without_times(&run.stderr));
        run
    }

    pub fn plain(&self, line: &str) -> Run {
        self.shell(self.program("sh"), line)
    }

    pub fn exec(&self, line: &str) -> Run {
        self.shell(self.command(&["exec", "--", "sh"]), line)
    }

    /// One run, which must end as it does without Preheat.
    #[track_caller]
    pub fn once(&self, line: &str) -> Run {
        let (plain, run) = (self.plain(line), self.exec(line));
        run.ends_as(&plain);
        run
    }

    /// The second of two runs, which must both end as one without Preheat does.
    #[track_caller]
    pub fn twice(&self, line: &str) -> Run {
        let (plain, first, second) = (self.plain(line), self.exec(line), self.exec(line));
        first.ends_as(&plain);
        second.ends_as(&plain);
        second
    }
}

/// Without the lines that only tell a time, and without the durations at the ends of others.
fn without_times(output: &str) -> String {
    const TIMES: [&str; 5] = ["Start at", "Duration", "Time:", "duration_ms", "built in"];
    let lines = output.lines().filter(|line| !TIMES.iter().any(|time| line.contains(time)));
    lines.map(|line| without_duration(line).to_owned() + "\n").collect()
}

/// Knows ` 4ms`, ` (4.1ms)` and ` (5.2 s)`.
fn without_duration(line: &str) -> &str {
    let Some(rest) = ["ms", "ms)", " s)"].iter().find_map(|unit| line.strip_suffix(unit)) else {
        return line;
    };
    let before = rest.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
    if before == rest { line } else { before.trim_end_matches([' ', '(']) }
}

fn compiled_by_node(line: &Value) -> u64 {
    line["compiled"].as_u64().unwrap() - line["through_vm"].as_u64().unwrap_or(0)
}

impl Run {
    #[track_caller]
    pub fn passes(&self) -> &Self {
        assert_eq!(self.status, Some(0), "{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn ends_with_status(&self, status: i32) -> &Self {
        assert_eq!(self.status, Some(status), "{}{}", self.stdout, self.stderr);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn mentions(&self, part: &str) -> &Self {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert!(output.contains(part), "{part:?} is not in:\n{output}");
        self
    }

    /// Exactly `count` processes and workers had `entry` in their entry's path, and none of them
    /// compiled anything.
    #[track_caller]
    pub fn hit_in(&self, count: usize, entry: &str) -> &Self {
        let lines = self.report["lines"].as_array().unwrap().iter();
        let lines: Vec<_> =
            lines.filter(|line| line["entry"].as_str().unwrap().contains(entry)).collect();
        let is_hit =
            |line: &&Value| line["cached"].as_u64() > Some(0) && compiled_by_node(line) == 0;
        let are_hits = lines.len() == count && lines.iter().all(is_hit);
        assert!(are_hits, "not {count} hits in {entry}: {}", self.report["lines"]);
        self
    }

    /// Exactly `count` processes and workers used the cache, and all that they compiled is Vite's
    /// configuration, which it imports from a temporary file.
    #[track_caller]
    pub fn hit_under_vite(&self, count: usize) -> &Self {
        let lines = self.report["lines"].as_array().unwrap();
        for line in lines {
            let entry = line["entry"].as_str().unwrap();
            let is_main = entry.ends_with("/vite.js") || entry.ends_with("/vitest.mjs");
            assert!(compiled_by_node(line) <= is_main.into(), "not a hit: {line}");
        }
        // Vitest starts a watchdog thread for only some pools.
        let is_watchdog = |line: &Value| line["entry"].as_str().unwrap().ends_with("/watchdog.js");
        let hits =
            lines.iter().filter(|line| line["cached"].as_u64() > Some(0) && !is_watchdog(line));
        assert_eq!(hits.count(), count, "{}", self.report["lines"]);
        self
    }
}
