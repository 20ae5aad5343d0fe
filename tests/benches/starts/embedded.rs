//! Starts on the embedded runtime, beside its sources and the engine's own bytecode.

use std::process::Command;

use anyhow::{Result, ensure};
use preheat_tests::{
    Paused, eventually,
    measure::{self, cells, label},
};

use crate::{
    program::{Engine, PREHEAT, Program, app, output_of},
    results::{Table, Targets},
};

const ROUNDS: usize = 41;
/// The stock loader knows no CommonJS, which these need.
const WITH_COMMONJS: [&str; 2] = ["mathjs.mjs", "typescript.cjs"];

fn stock(program: &Program) -> Command {
    let mut command = program.command(env!("CARGO_BIN_EXE_stock-bytecode"));
    command.args(&program.arguments).arg(program.path("bundle"));
    command
}

pub fn run(targets: &mut Targets) -> Result<()> {
    let headings = [
        "Workload",
        "Warm",
        "From source",
        "Stock bytecode",
        "A full miss",
        "Against source",
        "Against stock",
    ];
    let (mut table, mut rows) = (Table::new(1, &headings), Vec::new());
    let mut compare = |workload: &str, has_stock: bool| -> Result<[f64; 2]> {
        let p = Program::workload(Engine::Embedded, workload)?;
        let (warm, source) = (|| Ok(p.warm()), || Ok(p.plain()));
        let [warm, source, stock] = if has_stock {
            p.times([&warm, &source, &|| Ok(stock(&p))], ROUNDS)?
        } else {
            p.times([&warm, &source], 7).map(|[warm, source]| [warm, source, f64::NAN])?
        };
        // Apart from the others, because its writes would slow whatever ran next.
        let [cold] = p.times([&|| p.cold()], 3)?;
        let ratios = [source / warm, stock / warm];
        table.row(&[
            label(workload),
            cells([warm, source, stock, cold], 1, " ms"),
            cells(ratios, 1, "×"),
        ]);
        Ok(ratios)
    };
    for workload in Engine::Embedded.workloads() {
        rows.push(compare(workload, true)?);
    }
    let means @ [source, stock] = measure::geometric_means(&rows);
    for workload in WITH_COMMONJS {
        rows.push(compare(workload, false)?);
    }
    let [all, _] = measure::geometric_means(&rows);
    table.row(&["Geometric mean of the first four", "", "", "", "", &cells(means, 2, "×")]);
    table.row(&["Of all six", "", "", "", "", &cells([all, f64::NAN], 2, "×")]);
    table.publish("embedded")?;

    let mut headline = Table::new(
        1,
        &["Beside a warm start on the embedded runtime", "Takes as long as", "Workloads that work"],
    );
    headline.row(&["Running from source", &cells([all], 1, "×"), "6 of 6"]);
    headline.row(&["QuickJS's own bytecode", &cells([stock], 1, "×"), "4 of 6"]);
    headline.publish_in("README.md", "embedded")?;
    targets.at_least(7.0, source, "the embedded lead over source");
    targets.at_least(2.5, stock, "the embedded lead over stock bytecode");
    compare_memory()
}

fn compare_memory() -> Result<()> {
    let mut table = Table::new(1, &["Workload", "Warm", "From source", "Stock bytecode"]);
    for workload in Engine::Embedded.workloads() {
        let mut p = Program::workload(Engine::Embedded, workload)?;
        p.arguments = vec![p.path("paused.mjs")];
        fs_err::write(&p.arguments[0], format!("import {:?};\n{}", app(workload), Paused::SCRIPT))?;
        output_of(p.command(PREHEAT).arg("build").args(&p.arguments))?;
        let paused = Paused::start(&mut p.warm())?;
        ensure!(
            paused.memory(|_, path| path.ends_with(".image"))?.private > 0,
            "no image is in use"
        );
        drop(paused);
        let recorder = Paused::start(&mut stock(&p))?;
        eventually(|| p.path("bundle").exists());
        drop(recorder);

        let ways = [Program::warm, Program::plain, stock];
        let sizes =
            measure::medians(ways, 1, |way| measure::private_memory(&mut way(&p), &p.output))?;
        table.row(&[label(workload), cells(sizes, 1, " MiB")]);
    }
    table.publish("embedded-memory")
}
