//! Whole-process start times and private memory on Node 24.
//!
//! `cargo bench -p preheat-tests --bench node` prints Markdown tables. It fails if a warm start
//! misses its targets.

use std::{
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use preheat_tests::{
    Paused, isolated,
    measure::{self, cells, label},
    node_folder, workloads,
};
use serde_json::Value;
use tempfile::TempDir;

const WORKLOADS: [&str; 13] = [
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
const TYPESCRIPT: [(&str, &str); 2] = [
    ("alone.ts", "const sizes: number[] = [1, 2];\nconsole.log(sizes.length as number);\n"),
    (
        "with-zod.ts",
        "import { z } from 'zod';\nconst size: number = z.number().parse(2);\nconsole.log(size);\n",
    ),
];

const ROUNDS: usize = 13;
const COLD_ROUNDS: usize = 3;
/// For programs so short that a millisecond decides.
const SHORT_ROUNDS: usize = 401;

const TARGET_AGAINST_PLAIN: f64 = 2.0;
const TARGET_AGAINST_COMPILE_CACHE: f64 = 1.7;
const MOST_FOR_AN_EMPTY_PROGRAM: f64 = 1.15;

#[derive(Clone, Copy)]
enum Start {
    Plain,
    CompileCache,
    Warm,
    Cold,
}

const COMPARED: [Start; 3] = [Start::Plain, Start::CompileCache, Start::Warm];

/// A program whose caches are filled.
struct Program {
    arguments: Vec<PathBuf>,
    scratch: TempDir,
    output: Vec<u8>,
}

impl Program {
    fn new(arguments: Vec<PathBuf>) -> Result<Self> {
        let mut program = Self { arguments, scratch: scratch()?, output: Vec::new() };
        program.output = program.command(Start::Plain)?.output()?.stdout;
        program.command(Start::CompileCache)?.output()?;
        program.command(Start::Warm)?.env("PREHEAT_SYNC", "1").output()?;
        program.ensure_warm()?;
        Ok(program)
    }

    fn command(&self, start: Start) -> Result<Command> {
        let scratch = self.scratch.path();
        let mut command = isolated(match start {
            Start::Plain | Start::CompileCache => node_folder(24).join("node"),
            Start::Warm | Start::Cold => env!("CARGO_BIN_EXE_preheat-under-test").into(),
        });
        command.env("PATH", node_folder(24)).env("TMPDIR", scratch);
        match start {
            Start::Plain => &mut command,
            Start::CompileCache => command.env("NODE_COMPILE_CACHE", scratch.join("compile-cache")),
            Start::Warm => command.arg("node").env("PREHEAT_DIR", scratch.join("store")),
            Start::Cold => {
                command.arg("node").env("PREHEAT_DIR", tempfile::tempdir_in(scratch)?.keep())
            }
        }
        .args(&self.arguments);
        Ok(command)
    }

    /// A run of its own, so that the timed ones do not pay for a report.
    fn ensure_warm(&self) -> Result<()> {
        let file = tempfile::NamedTempFile::new()?.into_temp_path();
        let mut command = self.command(Start::Warm)?;
        let run = command.env("PREHEAT_SYNC", "1").env("PREHEAT_REPORT", &file).output()?;
        ensure!(run.status.success() && run.stdout == self.output, "{run:?}");
        let report: Value = serde_json::from_slice(&fs_err::read(&file)?)?;
        let is_hit = report["cached"].as_u64() > Some(0) && report["compiled"] == 0;
        ensure!(is_hit && report["linked"] == 0, "not warm: {report}");
        Ok(())
    }

    fn times<const N: usize>(&self, starts: [Start; N], rounds: usize) -> Result<[f64; N]> {
        let command = |start| self.command(start).map(Some);
        let times = measure::median_times(starts, measure::rounds(rounds), &self.output, command)?;
        self.ensure_warm()?;
        Ok(times)
    }
}

/// Not in the system's temporary folder, which may be in memory.
fn scratch() -> Result<TempDir> {
    Ok(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?)
}

fn app(name: &str) -> PathBuf {
    workloads().join("apps").join(name)
}

fn print_heading() {
    println!(
        "| Workload | Plain | `NODE_COMPILE_CACHE` | Warm | Against plain | Against `NODE_COMPILE_CACHE` | Cold |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
}

/// Prints a program's row, and returns its speed-ups over plain Node and `NODE_COMPILE_CACHE`.
fn compare(name: &str, entry: PathBuf, rounds: usize) -> Result<[f64; 2]> {
    let program = Program::new(vec![entry])?;
    let times @ [plain, compile_cache, warm] = program.times(COMPARED, rounds)?;
    // Apart from the others, because its writes would slow whatever ran next.
    let [cold] = program.times([Start::Cold], COLD_ROUNDS)?;
    let speed_ups = [plain / warm, compile_cache / warm];
    let (times, shown) = (cells(times, 1, " ms"), cells(speed_ups, 2, "×"));
    println!("| `{name}` | {times} | {shown} | {cold:.0} ms |");
    Ok(speed_ups)
}

/// The lowest speed-up over `NODE_COMPILE_CACHE` of the entries whose types Node strips.
fn compare_typescript() -> Result<f64> {
    let project = scratch()?;
    let packages = project.path().join("node_modules");
    fs_err::create_dir(&packages)?;
    let zod = workloads().join("node_modules/zod");
    ensure!(Command::new("cp").arg("-R").args([zod, packages]).status()?.success());
    fs_err::write(project.path().join("package.json"), r#"{ "name": "app", "type": "module" }"#)?;
    fs_err::write(project.path().join("package-lock.json"), "{}")?;

    let mut lowest = f64::INFINITY;
    for (name, source) in TYPESCRIPT {
        let entry = project.path().join(name);
        fs_err::write(&entry, source)?;
        let [_, against_compile_cache] = compare(name, entry, SHORT_ROUNDS)?;
        lowest = lowest.min(against_compile_cache);
    }
    Ok(lowest)
}

fn print_memory() -> Result<()> {
    let folder = scratch()?;
    let preload = folder.path().join("pause.cjs");
    // The runs that fill the caches load it too, and must end. Output may lack its last newline.
    let pause = format!("() => {{ console.log(); {} }}", Paused::SCRIPT);
    fs_err::write(
        &preload,
        format!("if (process.env.PAUSE) process.once('beforeExit', {pause});"),
    )?;

    println!("\n| Workload | Plain | `NODE_COMPILE_CACHE` | Warm |\n|---|--:|--:|--:|");
    for name in WORKLOADS {
        let sizes = private_memory(&preload, name)?;
        println!("| `{}` | {} |", label(name), cells(sizes, 1, " MiB"));
    }
    Ok(())
}

fn private_memory(preload: &Path, name: &str) -> Result<[f64; 3]> {
    let program = Program::new(vec!["--require".into(), preload.into(), app(name)])?;
    let size = |start| measure::private_memory(program.command(start)?.env("PAUSE", "1"));
    Ok([size(Start::Plain)?, size(Start::CompileCache)?, size(Start::Warm)?])
}

fn main() -> Result<()> {
    print_heading();
    let speed_ups = WORKLOADS.iter().map(|name| compare(label(name), app(name), ROUNDS));
    let [against_plain, against_compile_cache] =
        measure::geometric_means(&speed_ups.collect::<Result<Vec<_>>>()?);
    println!(
        "| Geometric mean | | | | **{against_plain:.2}×** | **{against_compile_cache:.2}×** | |\n"
    );

    print_heading();
    let [empty, _] = compare("empty", app("empty.cjs"), SHORT_ROUNDS)?;
    let typescript = compare_typescript()?;
    print_memory()?;

    let targets = [
        ("against plain Node", against_plain, TARGET_AGAINST_PLAIN),
        ("against NODE_COMPILE_CACHE", against_compile_cache, TARGET_AGAINST_COMPILE_CACHE),
        ("for an empty program", empty, 1.0 / MOST_FOR_AN_EMPTY_PROGRAM),
        ("for TypeScript, against NODE_COMPILE_CACHE", typescript, 1.0),
    ];
    let missed: Vec<_> = targets
        .iter()
        .filter(|(_, reached, target)| reached < target)
        .map(|(what, reached, target)| format!("{reached:.3}× {what}; the target is {target:.3}×"))
        .collect();
    ensure!(missed.is_empty(), missed.join("\n"));
    Ok(())
}
