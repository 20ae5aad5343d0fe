//! A CI job on a TypeScript service: a new checkout, empty caches and a warm server.

use std::{
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use anyhow::{Result, ensure};
use preheat_tests::{
    checkout, eventually, has_fetcher, isolated,
    measure::{self, cells},
    node_folder,
};
use serde_json::{Value, json};

use crate::{
    first_starts::serve,
    program::{PREHEAT, output_of, scratch},
    results::{Table, Targets},
    tools::sum_of,
};

pub struct Row {
    /// The word that chooses it on the command line.
    pub name: &'static str,
    label: &'static str,
    /// The kind of modules that the service is generated with.
    modules: &'static str,
    line: &'static str,
    /// What it prints if it has done its work.
    expected: &'static str,
    rounds: usize,
    target: f64,
}

const JEST_PASSED: &str = "Tests:       90 passed, 90 total";
/// The files that the service's tests load.
const TRANSFORMS: u64 = 181;

#[rustfmt::skip]
pub const ROWS: [Row; 5] = [
    Row { name: "babel-jest", label: "jest with babel-jest", modules: "cjs", line: "jest --config jest.babel.json", expected: JEST_PASSED, rounds: 7, target: 2.0 },
    Row { name: "ts-jest", label: "jest with ts-jest", modules: "cjs", line: "jest --config jest.ts.json", expected: JEST_PASSED, rounds: 3, target: 2.8 },
    Row { name: "strip", label: "`node src/main.ts`", modules: "esm", line: "node src/main.ts", expected: "ready\n", rounds: 11, target: 2.5 },
    Row { name: "tsx", label: "`tsx src/main.ts`", modules: "esm", line: "tsx src/main.ts", expected: "ready\n", rounds: 9, target: 1.2 },
    Row { name: "vitest", label: "`vitest run`", modules: "esm", line: "vitest run", expected: "90 passed (90)", rounds: 3, target: 2.0 },
];

fn command(program: &str, folder: &Path) -> Result<Command> {
    let path = [folder.join("node_modules/.bin"), node_folder(24)].into_iter();
    let path = path.chain(Vec::from_iter(std::env::split_paths(&std::env::var("PATH")?)));
    let mut command = isolated(program);
    command.current_dir(folder).env("PATH", std::env::join_paths(path)?);
    command.env_remove("LD_LIBRARY_PATH");
    Ok(command)
}

/// A folder with the service's packages, Preheat's among them. It is kept for the next run.
fn install(service: &Path) -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("ts-service");
    if !folder.join("node_modules/.package-lock.json").exists() {
        fs_err::create_dir_all(&folder)?;
        fs_err::copy(service.join("deps.package.json"), folder.join("package.json"))?;
        let mut npm = command("npm", &folder)?;
        npm.envs(std::env::vars().filter(|(name, _)| name == "NODE_EXTRA_CA_CERTS"));
        output_of(npm.args(["install", "--ignore-scripts", "--no-audit", "--no-fund"]))?;
    }
    let _ = fs_err::remove_dir_all(folder.join("node_modules/preheat"));
    output_of(command(PREHEAT, &folder)?.args(["package", "node_modules/preheat"]))?;
    Ok(folder)
}

fn wrap_transformer(config: &Path) -> Result<()> {
    let mut settings: Value = serde_json::from_slice(&fs_err::read(config)?)?;
    let entry = &mut settings["transform"]["\\.ts$"];
    *entry = json!(["preheat/jest", { "transformer": entry[0], "options": entry[1] }]);
    Ok(fs_err::write(config, settings.to_string())?)
}

#[derive(Clone, Copy, PartialEq)]
enum Job {
    Plain,
    /// It fills the server.
    First,
    Fetching,
}

/// Runs a job at a path and with a home folder that are both new, and gives its time in ms.
fn time(row: &Row, job: Job, [service, installed]: [&Path; 2], server: &str) -> Result<f64> {
    let home = scratch()?;
    let [folder, store, report] = ["service", "store", "report"].map(|it| home.path().join(it));
    let mut generate = command("node", home.path())?;
    output_of(generate.arg(service.join("generate.mjs")).arg(&folder).arg(row.modules))?;
    let packages = ["node_modules", "package-lock.json"].map(|name| installed.join(name));
    output_of(Command::new("cp").arg("-al").args(packages).arg(&folder))?;

    let words = Vec::from_iter(row.line.split(' '));
    let mut run = command(if job == Job::Plain { words[0] } else { PREHEAT }, &folder)?;
    match (job, words[0]) {
        (Job::Plain, _) => run.args(&words[1..]),
        (_, "node") => run.args(&words),
        _ => run.args(["exec", "--"]).args(&words),
    };
    let is_wrapped = job != Job::Plain && words[0] == "jest";
    if is_wrapped {
        wrap_transformer(&folder.join(words[2]))?;
    }
    run.env("HOME", home.path()).env("TMPDIR", home.path()).env("NO_COLOR", "1").env("CI", "1");
    run.env("PREHEAT_DIR", &store).env("PREHEAT_SERVER", server).env("PREHEAT_REPORT", &report);
    run.envs((job == Job::First).then_some(("PREHEAT_SYNC", "1")));

    rustix::fs::sync();
    let began = Instant::now();
    let output = run.output()?;
    let time = began.elapsed().as_secs_f64() * 1000.0;
    let text = String::from_utf8([output.stdout, output.stderr].concat())?;
    ensure!(output.status.success() && text.contains(row.expected), "{}: {text}", row.line);
    eventually(|| !has_fetcher(&store));
    if job == Job::Fetching {
        ensure!(sum_of(&report, "cached")? > 0, "{}: no module was cached", row.line);
        let served = sum_of(&report, "transforms_served")?;
        ensure!(!is_wrapped || served == TRANSFORMS, "{}: {served} were served", row.label);
    }
    Ok(time)
}

pub fn run(targets: &mut Targets) -> Result<()> {
    let service = checkout().join("../shared/ts-service");
    ensure!(service.is_dir(), "there is no {}", service.display());
    let installed = install(&service)?;
    let named = ROWS.iter().filter(|row| std::env::args().any(|word| word == row.name));
    let named = Vec::from_iter(named);

    let mut table = Table::new(1, &["Command", "With Preheat", "Without", "Faster by"]);
    for row in if named.is_empty() { Vec::from_iter(&ROWS) } else { named.clone() } {
        let (server, _data) = serve()?;
        let time = |job| time(row, job, [&service, &installed], &server.url);
        time(Job::First)?;
        let times @ [cached, plain] =
            measure::medians([Job::Fetching, Job::Plain], measure::rounds(row.rounds), time)?;
        table.row(&[row.label.into(), cells(times, 0, " ms"), cells([plain / cached], 2, "×")]);
        targets.at_least(row.target, plain / cached, row.label);
    }
    if named.is_empty() { table.publish("ci") } else { Ok(()) }
}
