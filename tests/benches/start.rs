//! Whole-process start times and private memory on the embedded runtime.
//!
//! `cargo bench -p preheat-tests --bench start` prints the tables in `docs/performance.md`. It
//! fails if a warm start misses its targets.

use std::{path::PathBuf, process::Command, time::Instant};

use anyhow::{Result, ensure};
use preheat_tests::{
    Paused, isolated,
    measure::{self, cells, label},
    workloads,
};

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

    fn times<const N: usize>(&self, starts: [Start; N], rounds: usize) -> Result<[f64; N]> {
        measure::median_times(starts, measure::rounds(rounds), &self.prepare()?, |start| {
            self.has(start).then(|| self.command(start)).transpose()
        })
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
    let size = |start| -> Result<f64> {
        if !program.has(start) {
            return Ok(f64::NAN);
        }
        measure::private_memory(&mut program.command(start)?)
    };
    Ok([size(Start::FromSource)?, size(Start::StockBytecode)?, size(Start::Warm)?])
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

fn main() -> Result<()> {
    let apps = workloads().join("apps");
    println!(
        "| Workload | From source | Stock bytecode | Warm | Against source | Against stock | Cold |"
    );
    println!("|---|--:|--:|--:|--:|--:|--:|");
    let mut speed_ups = Vec::new();
    for name in MAIN.into_iter().chain(OTHERS) {
        let program = Program::new(apps.join(name), name)?;
        let starts = [Start::FromSource, Start::StockBytecode, Start::Warm];
        let [source, stock, warm] = program.times(starts, ROUNDS)?;
        // Apart from the others, because its writes would slow whatever ran next.
        let [cold] = program.times([Start::Cold], 5)?;
        let times = cells([source, stock, warm], 1, " ms");
        let ratios = [source / warm, stock / warm];
        let shown = cells(ratios, 1, "×");
        println!("| `{}` | {times} | {shown} | {cold:.0} ms |", label(name));
        if MAIN.contains(&name) {
            speed_ups.push(ratios);
        }
    }
    let [against_source, against_stock] = measure::geometric_means(&speed_ups);
    println!(
        "| Geometric mean of the first four | | | | **{against_source:.1}×** | **{against_stock:.1}×** | |"
    );

    println!("\n| Workload | From source | Stock bytecode | Warm |\n|---|--:|--:|--:|");
    for name in MAIN.into_iter().chain(OTHERS) {
        let memory @ [source, _, warm] = private_memory(name)?;
        println!("| `{}` | {} |", label(name), cells(memory, 1, " MiB"));
        ensure!(warm < source, "a warm start of {name} takes no less private memory");
    }
    ensure!(against_source >= TARGET_SPEED_UP, "the target is {TARGET_SPEED_UP}× against source");
    Ok(())
}
