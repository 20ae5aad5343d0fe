//! Generated programs of growing size: how the time and the memory for each module change.

use std::{
    fmt::Write,
    io::Read,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use preheat_tests::measure::{self, cells};
use wait4::Wait4;

use crate::{
    first_starts::serve,
    program::{Engine, PREHEAT, Program, output_of, scratch},
    results::{Table, Targets},
};

const SIZES: [usize; 3] = [1_000, 10_000, 50_000];
const ROUNDS: usize = 3;
const STEPS: [&str; 3] = ["Link", "Fetch and link", "Start"];
/// How much more a module may cost in the largest program than in the middle one.
const LINEAR_WITHIN: f64 = 1.5;

/// A tree in which each module imports up to eight others, and one that they all share.
fn generate(folder: &Path, count: usize) -> Result<()> {
    fs_err::write(folder.join("package-lock.json"), "{}")?;
    fs_err::write(folder.join("package.json"), format!(r#"{{ "name": "generated-{count}" }}"#))?;
    fs_err::write(folder.join("shared.mjs"), "export const add = (a, b) => a + b;")?;
    fs_err::write(
        folder.join("main.mjs"),
        "import { size0 } from './0/0.mjs'; console.log(size0);",
    )?;
    for n in 0..count - 2 {
        let (mut text, mut sizes) =
            (String::from("import { add } from '../shared.mjs';\n"), String::new());
        for child in (8 * n + 1..=8 * n + 8).filter(|&child| child < count - 2) {
            writeln!(text, "import {{ size{child} }} from '../{}/{child}.mjs';", child / 100)?;
            write!(sizes, "size{child}, ")?;
        }
        writeln!(text, "export function name{n}(word) {{ return `${{word}} of module {n}`; }}")?;
        writeln!(text, "export const size{n} = [{sizes}1].reduce(add);")?;
        fs_err::create_dir_all(folder.join((n / 100).to_string()))?;
        fs_err::write(folder.join(format!("{}/{n}.mjs", n / 100)), text)?;
    }
    Ok(())
}

/// The time in ms, and the most resident memory in MiB.
fn cost(mut command: Command, expected: &str) -> Result<[f64; 2]> {
    let (began, mut output) = (Instant::now(), String::new());
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    child.stdout.take().map(|mut pipe| pipe.read_to_string(&mut output)).transpose()?;
    let ended = child.wait4()?;
    ensure!(ended.status.success() && output.contains(expected), "{command:?}: {output}");
    Ok([began.elapsed().as_secs_f64() * 1000.0, ended.rusage.maxrss as f64 / f64::from(1 << 20)])
}

/// The time and the memory of each step.
fn costs(engine: Engine, folder: &Path, count: usize) -> Result<[[f64; 2]; 3]> {
    let ((server, _data), p) = (serve()?, Program::new(engine, vec![folder.join("main.mjs")])?);
    let preheat = |line: &str| {
        let mut command = p.command(PREHEAT);
        command.args(line.split(' ')).current_dir(folder).env("PREHEAT_SERVER", &server.url);
        command.env("PREHEAT_TIMEOUT_MS", "60000");
        command
    };
    output_of(&mut preheat("push --tag v1"))?;
    let (ready, sum) = (format!("{count} of {count} modules ready"), format!("{}\n", count - 2));
    let mut runs = STEPS.map(|_| Vec::new());
    for _ in 0..measure::rounds(ROUNDS) {
        let (empty, mut fetch) = (scratch()?, preheat("warm v1"));
        fetch.env("PREHEAT_DIR", empty.path());
        fs_err::remove_dir_all(p.path("store/v1/programs"))?;
        runs[0].push(cost(preheat("warm v1"), &ready)?);
        runs[1].push(cost(fetch, &ready)?);
        rustix::fs::sync();
        output_of(&mut p.warm())?;
        runs[2].push(cost(p.warm(), &sum)?);
    }
    p.ensure_warm(&|| Ok(p.warm()))?;
    Ok(runs.map(|runs| [0, 1].map(|n| measure::median(runs.iter().map(|run| run[n]).collect()))))
}

pub fn run(targets: &mut Targets) -> Result<()> {
    let mut measured = Engine::BOTH.map(|_| Vec::new());
    for count in SIZES {
        let folder = scratch()?;
        generate(folder.path(), count)?;
        for (engine, measured) in Engine::BOTH.into_iter().zip(&mut measured) {
            measured.push(costs(engine, folder.path(), count)?);
        }
    }
    let mut table = Table::new(
        3,
        &["Engine", "Step", "Of", "1,000", "10,000", "50,000", "Growth for each module"],
    );
    for (engine, measured) in Engine::BOTH.into_iter().zip(measured) {
        for (step, name) in STEPS.into_iter().enumerate() {
            for (n, (what, unit)) in
                [("Time", " ms"), ("Peak memory", " MiB")].into_iter().enumerate()
            {
                let values = [0, 1, 2].map(|size| measured[size][step][n]);
                let growth = (values[2] / SIZES[2] as f64) / (values[1] / SIZES[1] as f64);
                table.row(&[
                    engine.name(),
                    name,
                    what,
                    &cells(values, 0, unit),
                    &cells([growth], 2, "×"),
                ]);
                targets.at_most(
                    LINEAR_WITHIN,
                    growth,
                    format_args!("{}: {name}: {what}", engine.name()),
                );
            }
        }
    }
    table.publish("scale")
}
