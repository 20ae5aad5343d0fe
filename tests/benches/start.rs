//! Whole-process start times and private memory on the embedded runtime.
//!
//! `cargo bench -p preheat-tests --bench start` prints the tables in `docs/performance.md`. It
//! fails if a warm start misses its targets.

use std::{path::PathBuf, process::Command, time::Instant};

use anyhow::{Result, ensure};
use preheat_tests::{Paused, isolated, workloads};

/// The geometric mean is taken over these.
const MAIN: [&str; 4] = ["effect.mjs", "esm-utils.mjs", "graphql.mjs", "three.mjs"];
const OTHERS: [&str; 2] = ["mathjs.mjs", "typescript.cjs"];
const ROUNDS: usize = 31;
const TARGET_SPEED_UP: f64 = 5.0;

#[derive(Clone, Copy, PartialEq)]
enum Start {
    FromSource,
    StockBytecode,
    Cold,
    Warm,
}

struct Program {
    entry: PathBuf,
    scratch: tempfile::TempDir,
    /// The stock loader knows no CommonJS, which the workloads beyond the main four need.
    has_stock: bool,
}

impl Program {
    fn new(entry: PathBuf, workload: &str) -> Result<Self> {
        // Not the system's temporary folder, which may be in memory.
        let scratch = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        Ok(Self { entry, scratch, has_stock: MAIN.contains(&workload) })
    }

    fn has(&self, start: Start) -> bool {
        start != Start::StockBytecode || self.has_stock
    }

    fn command(&self, start: Start) -> Result<Command> {
        let scratch = self.scratch.path();
        let mut command = isolated(env!("CARGO_BIN_EXE_preheat-under-test"));
        command.arg("run").arg(&self.entry);
        match start {
            Start::FromSource => command.env("PREHEAT_DISABLE", "1"),
            Start::Cold => command.env("PREHEAT_DIR", tempfile::tempdir_in(scratch)?.keep()),
            Start::Warm => command.env("PREHEAT_DIR", scratch.join("store")),
            Start::StockBytecode => {
                command = isolated(env!("CARGO_BIN_EXE_stock-bytecode"));
                command.arg(&self.entry).arg(scratch.join("bundle"))
            }
        };
        Ok(command)
    }

    /// Fills the caches, checks that the warm start is one, and returns the program's output.
    fn prepare(&self) -> Result<Vec<u8>> {
        let report = tempfile::NamedTempFile::new()?.into_temp_path();
        self.command(Start::Warm)?.output()?;
        let warm = self.command(Start::Warm)?.env("PREHEAT_REPORT", &report).output()?;
        let report: serde_json::Value = serde_json::from_slice(&fs_err::read(&report)?)?;
        ensure!(warm.status.success() && report["in_place"] == report["modules"], "{report}");
        if self.has(Start::StockBytecode) {
            self.command(Start::StockBytecode)?.output()?;
        }
        Ok(warm.stdout)
    }

    /// The median time of each kind of start in ms, from runs that take turns.
    fn times<const N: usize>(&self, starts: [Start; N], rounds: usize) -> Result<[f64; N]> {
        let expected = self.prepare()?;
        let mut times = starts.map(|_| Vec::new());
        for round in 0..rounds {
            for turn in (0..N).map(|turn| (turn + round) % N).filter(|&t| self.has(starts[t])) {
                let mut command = self.command(starts[turn])?;
                let began = Instant::now();
                let output = command.output()?;
                times[turn].push(began.elapsed().as_secs_f64() * 1000.0);
                ensure!(output.status.success() && output.stdout == expected, "{output:?}");
            }
        }
        Ok(times.map(|mut times| {
            times.sort_by(f64::total_cmp);
            times.get(times.len() / 2).copied().unwrap_or(f64::NAN)
        }))
    }
}

/// The private memory in MiB of the second of two processes that have run `workload`.
fn private_memory(name: &str) -> Result<[f64; 3]> {
    let workload = workloads().join("apps").join(name);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let entry = folder.path().join("paused.mjs");
    fs_err::write(&entry, format!("import {workload:?};\n{}", Paused::SCRIPT))?;
    let program = Program::new(entry, name)?;
    let mut build = isolated(env!("CARGO_BIN_EXE_preheat-under-test"));
    build.arg("build").arg(&program.entry).env("PREHEAT_DIR", program.scratch.path().join("store"));
    ensure!(build.output()?.status.success(), "cannot build {}", workload.display());

    if program.has_stock {
        record_bundle(&program)?;
    }
    let measure = |start| -> Result<f64> {
        if !program.has(start) {
            return Ok(f64::NAN);
        }
        let _first = Paused::start(&mut program.command(start)?)?;
        let second = Paused::start(&mut program.command(start)?)?;
        Ok(second.memory(|_, _| true)?.private as f64 / 1024.0)
    };
    Ok([measure(Start::FromSource)?, measure(Start::StockBytecode)?, measure(Start::Warm)?])
}

fn record_bundle(program: &Program) -> Result<()> {
    let _recorder = Paused::start(&mut program.command(Start::StockBytecode)?)?;
    let began = Instant::now();
    while !program.scratch.path().join("bundle").exists() {
        ensure!(began.elapsed().as_secs() < 30, "no bundle was recorded");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    Ok(())
}

fn cell(value: f64, unit: &str) -> String {
    if value.is_nan() { "–".into() } else { format!("{value:.1}{unit}") }
}

fn main() -> Result<()> {
    let apps = workloads().join("apps");
    let label = |name: &'static str| name.split('.').next().unwrap_or(name);
    println!(
        "| Workload | From source | Stock bytecode | Warm | Against source | Against stock | Cold |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut logs = [0.0; 2];
    for name in MAIN.into_iter().chain(OTHERS) {
        let program = Program::new(apps.join(name), name)?;
        let starts = [Start::FromSource, Start::StockBytecode, Start::Warm];
        let [source, stock, warm] = program.times(starts, ROUNDS)?;
        // Apart from the others, because its writes would slow whatever ran next.
        let [cold] = program.times([Start::Cold], 5)?;
        let times = [source, stock, warm].map(|time| cell(time, " ms")).join(" | ");
        let ratios = [source / warm, stock / warm];
        let shown = ratios.map(|ratio| cell(ratio, "×")).join(" | ");
        println!("| `{}` | {times} | {shown} | {cold:.0} ms |", label(name));
        if MAIN.contains(&name) {
            logs = [0, 1].map(|column| logs[column] + ratios[column].ln());
        }
    }
    let [against_source, against_stock] = logs.map(|sum| (sum / MAIN.len() as f64).exp());
    println!(
        "| Geometric mean of the first four | | | | **{against_source:.1}×** | **{against_stock:.1}×** | |"
    );

    println!("\n| Workload | From source | Stock bytecode | Warm |\n|---|--:|--:|--:|");
    for name in MAIN.into_iter().chain(OTHERS) {
        let memory @ [source, _, warm] = private_memory(name)?;
        println!("| `{}` | {} |", label(name), memory.map(|size| cell(size, " MiB")).join(" | "));
        ensure!(warm < source, "a warm start of {name} takes no less private memory");
    }
    ensure!(against_source >= TARGET_SPEED_UP, "the target is {TARGET_SPEED_UP}× against source");
    Ok(())
}
