//! A program on one engine, with its caches filled, and the ways to start it.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use preheat_tests::{isolated, measure, node_folder, workloads};
use serde_json::Value;
use tempfile::TempDir;

pub const PREHEAT: &str = env!("CARGO_BIN_EXE_preheat-under-test");

const ON_NODE: [&str; 13] = [
    "aws.mjs",
    "babel.cjs",
    "effect.mjs",
    "eslint.cjs",
    "esm-utils.mjs",
    "express.cjs",
    "fastify.mjs",
    "graphql.mjs",
    "mathjs.mjs",
    "nest.cjs",
    "three.mjs",
    "typescript.cjs",
    "webpack.cjs",
];
/// Those that need none of Node's built-in modules, and that the engine's own loader can run.
const EMBEDDED: [&str; 4] = ["effect.mjs", "esm-utils.mjs", "graphql.mjs", "three.mjs"];

#[derive(Clone, Copy, PartialEq)]
pub enum Engine {
    Node,
    Embedded,
}

impl Engine {
    pub const BOTH: [Self; 2] = [Self::Node, Self::Embedded];

    pub fn name(self) -> &'static str {
        if self == Self::Node { "Node" } else { "Embedded" }
    }

    pub fn subcommand(self) -> &'static str {
        if self == Self::Node { "node" } else { "run" }
    }

    pub fn workloads(self) -> &'static [&'static str] {
        if self == Self::Node { &ON_NODE } else { &EMBEDDED }
    }
}

/// Not in the system's temporary folder, which may be in memory.
pub fn scratch() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?)
}

pub fn app(workload: &str) -> PathBuf {
    workloads().join("apps").join(workload)
}

/// What a command that has to succeed prints.
pub fn output_of(command: &mut Command) -> Result<Vec<u8>> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(output.stdout)
}

/// A way to start a program.
pub type Way<'a> = &'a dyn Fn() -> Result<Command>;

pub struct Program {
    pub engine: Engine,
    /// Of Node.
    release: u32,
    pub arguments: Vec<PathBuf>,
    pub scratch: TempDir,
    /// What it prints without any cache.
    pub output: Vec<u8>,
}

impl Program {
    pub fn workload(engine: Engine, name: &str) -> Result<Self> {
        Self::new(engine, vec![app(name)])
    }

    pub fn new(engine: Engine, arguments: Vec<PathBuf>) -> Result<Self> {
        Self::on_release(24, engine, arguments)
    }

    pub fn on_release(release: u32, engine: Engine, arguments: Vec<PathBuf>) -> Result<Self> {
        let mut program =
            Self { engine, release, arguments, scratch: scratch()?, output: Vec::new() };
        program.output = output_of(&mut program.plain())?;
        output_of(&mut program.with("PREHEAT_SYNC", "1"))?;
        program.ensure_warm(&|| Ok(program.warm()))?;
        Ok(program)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Any program, with Node on its `PATH` and a home of its own.
    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = isolated(program);
        command.env("PATH", node_folder(self.release)).env("PREHEAT_DIR", self.path("store"));
        command.env("HOME", self.scratch.path()).env("TMPDIR", self.scratch.path());
        // Cargo sets it, and every executable would then look for its libraries there first.
        command.env_remove("LD_LIBRARY_PATH");
        command
    }

    pub fn warm(&self) -> Command {
        let mut command = self.command(PREHEAT);
        command.arg(self.engine.subcommand()).args(&self.arguments);
        command
    }

    pub fn with(&self, variable: &str, value: impl AsRef<Path>) -> Command {
        let mut command = self.warm();
        command.env(variable, value.as_ref());
        command
    }

    /// With an empty store.
    pub fn cold(&self) -> Result<Command> {
        Ok(self.with("PREHEAT_DIR", tempfile::tempdir_in(&self.scratch)?.keep()))
    }

    /// Plain Node, or the embedded runtime with the cache off.
    pub fn plain(&self) -> Command {
        if self.engine == Engine::Embedded {
            return self.with("PREHEAT_DISABLE", "1");
        }
        let mut command = self.command(node_folder(self.release).join("node"));
        command.args(&self.arguments);
        command
    }

    pub fn with_compile_cache(&self) -> Command {
        let mut command = self.plain();
        command.env("NODE_COMPILE_CACHE", self.path("compile-cache"));
        command
    }

    /// A run of its own, so that the timed ones do not pay for a report.
    pub fn report(&self, way: Way) -> Result<Value> {
        let folder = preheat_tests::folder_for_anyone()?;
        let file = folder.path().join("report");
        let output = output_of(way()?.env("PREHEAT_SYNC", "1").env("PREHEAT_REPORT", &file))?;
        ensure!(output == self.output, "{}", String::from_utf8_lossy(&output));
        preheat_tests::only_start(&fs_err::read_to_string(&file)?).context("not one start")
    }

    pub fn ensure_warm(&self, way: Way) -> Result<()> {
        let report = self.report(way)?;
        let is_hit = report["cached"].as_u64() > Some(0) && report["compiled"] == 0;
        ensure!(
            is_hit && report["image"] == "local" && report["linked"] == 0,
            "not warm: {report}"
        );
        Ok(())
    }

    /// The median time of each way in ms, after one run of each that fills its caches.
    pub fn times<const N: usize>(&self, ways: [Way; N], rounds: usize) -> Result<[f64; N]> {
        ways.iter().try_for_each(|way| output_of(&mut way()?).map(drop))?;
        let times =
            measure::median_times(ways, measure::rounds(rounds), &self.output, |way| way())?;
        self.ensure_warm(&|| Ok(self.warm()))?;
        Ok(times)
    }
}
