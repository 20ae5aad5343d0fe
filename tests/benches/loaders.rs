//! Linking, further loaders and direct links on the embedded runtime.
//!
//! `cargo bench -p preheat-tests --bench loaders` prints the tables in `docs/performance.md`. It
//! fails if a figure misses its target.

use std::{
    env,
    ffi::OsStr,
    fmt::Write,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Context as _, Result, ensure};
use preheat_quickjs::{DrainScope, LoaderOptions, Options, Runtime};
use preheat_tests::{
    isolated,
    measure::{self, cells},
    stock, workloads,
};
use rquickjs::{Context, Module, Object};
use tempfile::TempDir;

const MODULES: usize = 400;
const IMPORTS: usize = 40;
const LOADERS: usize = 1000;
/// Early loaders are this many from the tenth on, and late ones as many at the end.
const WINDOW: usize = 100;
/// Each with its entry, and how many processes of each kind take turns. The targets apply to the first.
const PACKAGES: [(&str, &str, usize); 3] = [
    ("graphql", "graphql/index.mjs", 21),
    ("three", "three/src/Three.js", 3),
    ("date-fns", "date-fns/index.js", 3),
];
const ROUNDS: usize = 31;

const TARGET_LOADER_SPEED_UP: f64 = 3.0;
const MOST_LOADER_MEMORY: f64 = 0.5;
const TARGET_CALL_SPEED_UP: f64 = 1.25;

/// A folder for a generated program, with its store and its stock bytecode.
struct Scratch(TempDir);

impl Scratch {
    fn new() -> Result<Self> {
        let scratch = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?);
        scratch.write("package-lock.json", "{}")?;
        Ok(scratch)
    }

    fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.0.path().join(name);
        fs_err::write(&path, text)?;
        Ok(path)
    }

    fn warm(&self, entry: &Path, flags: &[&str]) -> Command {
        let mut command = isolated(env!("CARGO_BIN_EXE_preheat-under-test"));
        command.arg("run").args(flags).arg(entry).env("PREHEAT_DIR", self.0.path().join("store"));
        command
    }

    fn stock(&self, entry: &Path) -> Command {
        let mut command = isolated(env!("CARGO_BIN_EXE_stock-bytecode"));
        command.arg(entry).arg(self.0.path().join("bundle"));
        command
    }

    /// Prints a row, and gives the speed-up of the second command, which must be warm.
    fn compare(&self, name: &str, commands: [&dyn Fn() -> Command; 2]) -> Result<f64> {
        let expected = commands[0]().output()?.stdout;
        commands[1]().output()?;
        let file = self.0.path().join("report");
        commands[1]().env("PREHEAT_REPORT", &file).output()?;
        let report: serde_json::Value = serde_json::from_slice(&fs_err::read(&file)?)?;
        ensure!(report["in_place"] == report["modules"], "not warm: {report}");

        let rounds = measure::rounds(ROUNDS);
        let times = measure::median_times(commands, rounds, &expected, |it| Ok(it()))?;
        println!("| {name} | {} | {:.2}× |", cells(times, 1, " ms"), times[0] / times[1]);
        Ok(times[0] / times[1])
    }
}

/// Each module imports from earlier ones, reads a sixth of that at once, and the rest in a function.
fn compare_linkers() -> Result<()> {
    let (scratch, mut random) = (Scratch::new()?, fastrand::Rng::with_seed(1));
    let exports: String = (0..IMPORTS).map(|n| format!("export const e{n} = {n};\n")).collect();
    scratch.write("0.mjs", &exports)?;
    let mut main = String::new();
    for module in 1..=MODULES {
        let (mut text, mut sums) = (exports.clone(), [String::from("0"), String::from("0")]);
        for n in 0..IMPORTS {
            let (name, from) = (random.usize(..IMPORTS), random.usize(..module));
            writeln!(text, "import {{ e{name} as i{n} }} from './{from}.mjs';")?;
            write!(sums[usize::from(n % 6 > 0)], " + i{n}")?;
        }
        let [now, later] = sums;
        writeln!(text, "globalThis.sum = (globalThis.sum ?? 0) + {now};")?;
        scratch.write(&format!("{module}.mjs"), &format!("{text}export default () => {later};"))?;
        writeln!(main, "import './{module}.mjs';")?;
    }
    let entry = scratch.write("main.mjs", &format!("{main}console.log(sum);"))?;
    println!("| Program | Stock bytecode | Warm | Speed-up |\n|---|--:|--:|--:|");
    let name = format!("{MODULES} modules with {IMPORTS} imports each");
    scratch.compare(&name, [&|| scratch.stock(&entry), &|| scratch.warm(&entry, &[])]).map(drop)
}

fn compare_direct_links() -> Result<f64> {
    let compare = |scratch: Scratch, name: &str, entry: &Path| {
        scratch.compare(
            name,
            [&|| scratch.warm(entry, &[]), &|| scratch.warm(entry, &["--direct-link"])],
        )
    };
    println!("\n| Program | Warm | With `--direct-link` | Speed-up |\n|---|--:|--:|--:|");
    let scratch = Scratch::new()?;
    scratch.write("lib.mjs", "export function next(n) { return n + 1; }")?;
    let entry = scratch.write(
        "main.mjs",
        "import * as lib from './lib.mjs';
         function count(n) { while (n < 1e7) n = lib.next(n); return n; }
         console.log(count(0));",
    )?;
    let speed_up = compare(scratch, "Ten million calls through a namespace", &entry)?;
    compare(Scratch::new()?, "`effect`", &workloads().join("apps/effect.mjs"))?;
    Ok(speed_up)
}

fn private_kib() -> Result<f64> {
    let status = fs_err::read_to_string("/proc/self/status")?;
    let line =
        status.lines().find_map(|line| line.strip_prefix("RssAnon:")).context("no RssAnon")?;
    Ok(line.trim_end_matches("kB").trim().parse()?)
}

/// Prints a loader's mean ms, collections included, its median ms early and late, and its KiB early
/// and late.
fn measure_loaders<T>(mut add: impl FnMut() -> Result<T>) -> Result<()> {
    let (mut kept, mut times, mut sizes) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..LOADERS {
        let began = Instant::now();
        kept.push(add()?);
        times.push(began.elapsed().as_secs_f64() * 1000.0);
        sizes.push(private_kib()?);
    }
    let mean = times[1..].iter().sum::<f64>() / (LOADERS - 1) as f64;
    let time = |from: usize| measure::median(times[from..from + WINDOW].to_vec());
    let size = |from: usize| (sizes[from + WINDOW - 1] - sizes[from - 1]) / WINDOW as f64;
    let (early, late) = (9, LOADERS - WINDOW);
    println!("{:?}", [mean, time(early), time(late), size(early), size(late)]);
    std::process::exit(0)
}

/// The process that makes the loaders.
fn host(kind: &str, folder: &Path) -> Result<()> {
    let entry = folder.join("main.mjs");
    if kind == "stock" {
        let engine = rquickjs::Runtime::new()?;
        let recorded = postcard::from_bytes(fs_err::read(folder.join("bundle"))?.leak())?;
        stock::load_from_bundle(&Context::base(&engine)?, recorded);
        return measure_loaders(|| {
            let context = Context::full(&engine)?;
            let start = format!("import {entry:?};");
            context.with(|ctx| Module::evaluate(ctx, "/start", start)?.finish::<()>())?;
            Ok(context)
        });
    }
    let mut options = Options::default();
    options.cache.store = Some(folder.join("store"));
    let runtime = Runtime::open(entry, options)?;
    measure_loaders(|| {
        let realm = if kind == "realms" { runtime.new_realm()? } else { runtime.realm().clone() };
        let loader = realm.new_loader(runtime.program(), LoaderOptions::default())?;
        realm.with(|ctx| {
            let scope = DrainScope::begin(&ctx)?;
            scope.wait::<Object>(loader.import(&ctx, "./main.mjs")?).map(drop)
        })?;
        Ok(loader)
    })
}

/// Gives the speed-up and the share of memory of a further loader in the same realm.
fn compare_loaders((package, file, rounds): (&str, &str, usize)) -> Result<[f64; 2]> {
    let scratch = Scratch::new()?;
    let file = workloads().join("node_modules").join(file);
    let entry = scratch.write("main.mjs", &format!("import {file:?};"))?;
    for mut command in [scratch.stock(&entry), scratch.warm(&entry, &[])] {
        ensure!(command.status()?.success(), "{command:?}");
    }

    let kinds = [
        ("stock", "Stock bytecode in a new context"),
        ("realms", "A loader in a new realm"),
        ("loaders", "A loader in the same realm"),
    ];
    let mut runs = kinds.map(|_| Vec::<[f64; 5]>::new());
    for _ in 0..measure::rounds(rounds) {
        for ((kind, _), runs) in kinds.iter().zip(&mut runs) {
            let arguments = [OsStr::new("host"), kind.as_ref(), scratch.0.path().as_ref()];
            let output = isolated(env::current_exe()?).args(arguments).output()?;
            ensure!(output.status.success(), "{output:?}");
            runs.push(serde_json::from_slice(&output.stdout)?);
        }
    }
    let medians = runs.map(|runs| {
        std::array::from_fn::<_, 5, _>(|n| measure::median(runs.iter().map(|run| run[n]).collect()))
    });
    for ((_, kind), [mean, early, late, small, large]) in kinds.iter().zip(medians) {
        let (times, sizes) =
            (cells([mean, early, late], 2, " ms"), cells([small, large], 0, " KiB"));
        println!("| `{package}` | {kind} | {times} | {sizes} |");
    }
    let [stock, _, loaders] = medians;
    Ok([stock[0] / loaders[0], loaders[4] / stock[4]])
}

fn main() -> Result<()> {
    if let [_, command, kind, folder] = &env::args().collect::<Vec<_>>()[..]
        && command == "host"
    {
        return host(kind, folder.as_ref());
    }
    compare_linkers()?;
    let calls = compare_direct_links()?;
    println!("\n| Package | Each instance is | Mean | Early | Late | Early | Late |");
    println!("|---|---|--:|--:|--:|--:|--:|");
    let [speed_up, memory] =
        PACKAGES.map(compare_loaders).into_iter().collect::<Result<Vec<_>>>()?[0];
    ensure!(calls >= TARGET_CALL_SPEED_UP, "direct calls are {calls:.2}× as fast");
    ensure!(speed_up >= TARGET_LOADER_SPEED_UP, "a loader is {speed_up:.2}× as fast");
    ensure!(memory <= MOST_LOADER_MEMORY, "a loader takes {memory:.2} of the memory");
    Ok(())
}
