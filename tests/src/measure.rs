//! How the benchmarks measure and print.

use std::{process::Command, time::Instant};

use anyhow::{Result, ensure};

use crate::Paused;

/// `usual`, unless `BENCH_ROUNDS` asks for another number.
pub fn rounds(usual: usize) -> usize {
    std::env::var("BENCH_ROUNDS").map_or(usual, |text| text.parse().expect("a number of rounds"))
}

/// The median time of each kind of start in ms, from runs that take turns. Every run must succeed
/// and print `expected`. A start that has no command has no time.
pub fn median_times<Start: Copy, const N: usize>(
    starts: [Start; N],
    rounds: usize,
    expected: &[u8],
    command: impl Fn(Start) -> Result<Option<Command>>,
) -> Result<[f64; N]> {
    let mut times = starts.map(|_| Vec::new());
    for round in 0..rounds {
        for turn in (0..N).map(|turn| (turn + round) % N) {
            let Some(mut command) = command(starts[turn])? else { continue };
            let began = Instant::now();
            let output = command.output()?;
            times[turn].push(began.elapsed().as_secs_f64() * 1000.0);
            ensure!(output.status.success() && output.stdout == expected, "{output:?}");
        }
    }
    Ok(times.map(median))
}

/// Not a number, if there are no values.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The private memory in MiB of the second of two processes, which `command` must pause.
pub fn private_memory(command: &mut Command) -> Result<f64> {
    let _first = Paused::start(command)?;
    let second = Paused::start(command)?;
    Ok(second.memory(|_, _| true)?.private as f64 / 1024.0)
}

/// The geometric mean of each column.
pub fn geometric_means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| {
        (rows.iter().map(|row| row[column].ln()).sum::<f64>() / rows.len() as f64).exp()
    })
}

/// A workload's file name without its extension.
pub fn label(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// Neighbouring cells of a Markdown table.
pub fn cells<const N: usize>(values: [f64; N], decimals: usize, unit: &str) -> String {
    let cell = |value: f64| {
        if value.is_nan() { "–".into() } else { format!("{value:.decimals$}{unit}") }
    };
    values.map(cell).join(" | ")
}
