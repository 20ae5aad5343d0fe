//! Warm starts on Node 24, beside Node's own cache, Bun and bundles.

use anyhow::{Result, ensure};
use preheat_tests::{
    disk_usage,
    measure::{self, cells, label},
};

use crate::{
    chart,
    peers::Peer,
    program::{Engine, Program, output_of},
    results::{self, Table, Targets},
};

const ROUNDS: usize = 15;

#[derive(Clone, Copy)]
enum Start {
    Warm,
    Plain,
    CompileCache,
    Other(Peer),
}

const STARTS: [(&str, Start); 6] = [
    ("Preheat", Start::Warm),
    ("Plain Node", Start::Plain),
    ("`NODE_COMPILE_CACHE`", Start::CompileCache),
    ("Bun from source", Start::Other(Peer::Bun)),
    ("An esbuild bundle on Node", Start::Other(Peer::EsbuildBundle)),
    ("`bun build --compile --bytecode`", Start::Other(Peer::BunExecutable)),
];

/// Also gives the time saved, as a warm start estimates it.
fn times(workload: &str) -> Result<([f64; 6], f64)> {
    let program = Program::workload(Engine::Node, workload)?;
    output_of(&mut program.with_compile_cache())?;
    ensure!(
        disk_usage(&program.path("compile-cache")) > 64 << 10,
        "Node has cached next to nothing"
    );
    let starts = STARTS.map(|(_, start)| match start {
        Start::Other(peer) => {
            let output = peer.prepare(&program);
            (
                start,
                output.inspect_err(|why| eprintln!("{workload}: {:.300}", why.to_string())).ok(),
            )
        }
        _ => (start, Some(program.output.clone())),
    });
    let times =
        measure::medians(starts.each_ref(), measure::rounds(ROUNDS), |(start, expected)| {
            let Some(expected) = expected else { return Ok(f64::NAN) };
            let mut command = match start {
                Start::Warm => program.warm(),
                Start::Plain => program.plain(),
                Start::CompileCache => program.with_compile_cache(),
                Start::Other(peer) => peer.command(&program),
            };
            measure::time(&mut command, expected)
        })?;
    program.ensure_warm(&|| Ok(program.warm()))?;
    Ok((times, program.report(&|| Ok(program.warm()))?["saved_ms"].as_f64().unwrap_or(f64::NAN)))
}

pub fn run(targets: &mut Targets) -> Result<()> {
    let names = STARTS.map(|(name, _)| name);
    let (mut table, mut rows) = (Table::new(1, &[&["Workload"][..], &names].concat()), Vec::new());
    let mut estimates = Vec::new();
    for workload in Engine::Node.workloads() {
        let (times, estimate) = times(workload)?;
        estimates.push(estimate / (times[1] - times[0]));
        table.row(&[label(workload), cells(times, 1, " ms")]);
        rows.push(times);
    }
    let all = Vec::from_iter(rows.iter().map(|times| times.map(|time| time / times[0])));
    let leads = measure::geometric_means(&all);
    table.row(&["Times Preheat's, as a geometric mean".into(), cells(leads, 2, "×")]);
    // Plain Node is unusually slow on this one, which flatters the mean.
    let others = all.iter().zip(Engine::Node.workloads()).filter(|(_, it)| **it != "esm-utils.mjs");
    let others = measure::geometric_means(&Vec::from_iter(others.map(|(leads, _)| *leads)));
    table.row(&["The same, without `esm-utils`".into(), cells(others, 2, "×")]);
    table.publish("node")?;

    estimates.sort_by(f64::total_cmp);
    let spread = [0, 1, estimates.len() / 2, estimates.len() - 1].map(|place| estimates[place]);
    let mut table = Table::new(0, &["Lowest", "Next lowest", "Median", "Highest"]);
    table.row(&[cells(spread, 2, "×")]);
    table.publish("estimates")?;

    let working = |column: usize| rows.iter().filter(|times| !times[column].is_nan()).count();
    let mut headline = Table::new(
        1,
        &["Beside a warm start on Node 24", "Takes as long as", "Workloads that work"],
    );
    for column in 1..names.len() {
        let share = format!("{} of {}", working(column), rows.len());
        headline.row(&[names[column].into(), cells([leads[column]], 2, "×"), share]);
    }
    headline.publish_in("README.md", "node")?;
    let bars = (0..names.len()).map(|column| {
        let name = names[column].replace('`', "");
        match working(column) {
            all if all == rows.len() => (name, leads[column]),
            some => (format!("{name}, on {some} of {}", rows.len()), leads[column]),
        }
    });
    let title =
        "Time to start and finish, as a multiple of Preheat's on Node 24. Shorter is faster.";
    results::write("docs/starts.svg", &chart::bars(title, &Vec::from_iter(bars)))?;

    targets.at_least(3.0, leads[1], "the lead over plain Node");
    targets.at_least(2.5, leads[2], "the lead over NODE_COMPILE_CACHE");
    targets.at_least(1.3, leads[3], "the lead over Bun from source");
    targets.at_least(1.25, leads[4], "the lead over an esbuild bundle");
    Ok(())
}
