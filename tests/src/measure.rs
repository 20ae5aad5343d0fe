//! How the benchmarks measure and print.

use std::{process::Command, time::Instant};

use anyhow::{Result, ensure};

use crate::Paused;

/// `usual`, unless `BENCH_ROUNDS` asks for another number.
pub fn rounds(usual: usize) -> usize {
    std::env::var("BENCH_ROUNDS").map_or(usual, |text| text.parse().expect("a number of rounds"))
}

/// The median of what `measure` gives for each kind of run, from runs that take turns.
pub fn medians<Kind: Copy, const N: usize>(
    kinds: [Kind; N],
    rounds: usize,
    mut measure: impl FnMut(Kind) -> Result<f64>,
) -> Result<[f64; N]> {
    let (mut values, mut turns) = (kinds.map(|_| Vec::new()), Vec::from_iter(0..N));
    // A run is slowed by what the last one left, so none always follows the same one.
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..rounds {
        random.shuffle(&mut turns);
        for &turn in &turns {
            values[turn].push(measure(kinds[turn])?);
        }
    }
    Ok(values.map(median))
}

/// The time of one run in ms. It must succeed and print `expected`.
pub fn time(command: &mut Command, expected: &[u8]) -> Result<f64> {
    let began = Instant::now();
    let output = command.output()?;
    let time = began.elapsed().as_secs_f64() * 1000.0;
    ensure!(output.status.success() && output.stdout == expected, "{command:?}: {output:?}");
    Ok(time)
}

/// The [`medians`] of the [`time`] of each kind of start.
pub fn median_times<Start: Copy, const N: usize>(
    starts: [Start; N],
    rounds: usize,
    expected: &[u8],
    command: impl Fn(Start) -> Result<Command>,
) -> Result<[f64; N]> {
    medians(starts, rounds, |start| time(&mut command(start)?, expected))
}

/// Not a number, if there are no values.
pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}

/// The private memory in MiB of the last of eight processes, which must print `expected` and pause.
pub fn private_memory(command: &mut Command, expected: &[u8]) -> Result<f64> {
    let processes = (0..8).map(|_| Paused::start(command)).collect::<Result<Vec<_>>>()?;
    for Paused { output, .. } in &processes {
        let is_right = output.as_bytes().trim_ascii_end() == expected.trim_ascii_end();
        ensure!(is_right, "{command:?} printed {output:?}");
    }
    Ok(processes[7].memory(|_, _| true)?.private as f64 / 1024.0)
}

/// The geometric mean of the numbers in each column.
pub fn geometric_means<const N: usize>(rows: &[[f64; N]]) -> [f64; N] {
    std::array::from_fn(|column| {
        let logs = rows.iter().map(|row| row[column].ln()).filter(|log| !log.is_nan());
        (logs.clone().sum::<f64>() / logs.count() as f64).exp()
    })
}

/// A workload's name, for a table.
pub fn label(workload: &str) -> String {
    format!("`{}`", workload.split('.').next().unwrap_or(workload))
}

/// Neighbouring cells of a Markdown table.
pub fn cells<const N: usize>(values: [f64; N], decimals: usize, unit: &str) -> String {
    let cell = |value: f64| {
        if value.is_nan() { "–".into() } else { format!("{value:.decimals$}{unit}") }
    };
    values.map(cell).join(" | ")
}
