//! `preheat compare`: times the user's own command with the cache and without.

use std::{
    ffi::OsString,
    num::NonZeroU16,
    process::{Command, ExitCode, Output, Stdio},
    time::Instant,
};

use anyhow::Context;
use preheat_node::Variables;
use serde::Serialize;

use crate::{
    launch,
    output::{Format, Progress, status_of_check},
    relay::withhold_secrets,
    workplace::Workplace,
};

/// The first fills the cache, and the second lets the loader keep its own bytecode.
const UNTIMED_RUNS: usize = 2;

/// Time a command with the cache and without; exit with 3 if its output or status differs
#[derive(clap::Args)]
#[command(
    after_help = "The command runs many times, with no input.\n\nExample:\n  preheat compare -- npx eslint src"
)]
pub struct Args {
    /// How often to time it each way
    #[arg(long, value_name = "COUNT", default_value = "7")]
    runs: NonZeroU16,

    #[command(flatten)]
    format: Format,

    /// The command, and then its arguments
    #[arg(value_name = "COMMAND", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

#[derive(Serialize)]
struct Comparison {
    runs: usize,
    without_ms: f64,
    with_ms: f64,
    speed_up: f64,
    /// `None` if it exits alike, but prints something else each time even without the cache.
    is_same: Option<bool>,
    /// The first lines that differ, without the cache and with it.
    difference: Option<[String; 2]>,
    status: Option<i32>,
}

pub fn run(Args { runs, format, command }: Args) -> anyhow::Result<ExitCode> {
    let (place, runs) = (Workplace::here()?, usize::from(runs.get()));
    place.catalog()?;
    launch::loader(&place.config).context("cannot put the loader into the store")?;
    let variables = Variables::of_process();
    let once = |is_cached: bool, is_timed: bool| {
        let mut run = Command::new(&command[0]);
        run.stdin(Stdio::null());
        withhold_secrets(&mut run, &place.config);
        if is_cached {
            run.envs((!is_timed).then_some(("PREHEAT_SYNC", "1")));
            let is_added = launch::add_preload(&mut run, &variables, &command[1..]);
            anyhow::ensure!(is_added, "the command would run without the cache: see `preheat why`");
        } else {
            launch::drop_preload(run.args(&command[1..]).env("PREHEAT_DISABLE", "1"));
        }
        let began = Instant::now();
        let output =
            run.output().with_context(|| format!("cannot run {}", command[0].display()))?;
        anyhow::Ok((began.elapsed().as_secs_f64() * 1e3, output))
    };

    let progress = Progress::of(UNTIMED_RUNS + runs);
    let (mut times, mut outputs) = ([Vec::new(), Vec::new()], [Vec::new(), Vec::new()]);
    for round in 0..UNTIMED_RUNS + runs {
        progress.show(round, "running", &command[0].to_string_lossy());
        for way in [round % 2, 1 - round % 2] {
            let (time, output) = once(way == 1, round >= UNTIMED_RUNS)?;
            times[way].extend((round >= UNTIMED_RUNS).then_some(time));
            outputs[way].push(output);
        }
    }
    drop(progress);

    let [without_ms, with_ms] = times.map(|mut times| {
        times.sort_by(f64::total_cmp);
        times[runs / 2]
    });
    let (is_same, status) = (is_same(&outputs), outputs[0][0].status.code());
    let difference = first_difference(&outputs).filter(|_| is_same == Some(false));
    let comparison = Comparison {
        runs,
        without_ms,
        with_ms,
        speed_up: without_ms / with_ms,
        is_same,
        difference,
        status,
    };
    format.print(&comparison, Comparison::lines)?;
    Ok(status_of_check(is_same != Some(false)))
}

fn is_same([plain, cached]: &[Vec<Output>; 2]) -> Option<bool> {
    if cached.iter().any(|run| plain.iter().all(|other| other.status != run.status)) {
        return Some(false);
    }
    let is_steady = plain.iter().all(|run| *run == plain[0]);
    is_steady.then(|| cached.iter().all(|run| *run == plain[0]))
}

fn first_difference([plain, cached]: &[Vec<Output>; 2]) -> Option<[String; 2]> {
    let text = |Output { status, stdout, stderr }: &Output| {
        format!("{}\n{status}", String::from_utf8_lossy(&[&stdout[..], stderr].concat()))
    };
    let [plain, cached] = [&plain[0], cached.iter().find(|run| **run != plain[0])?].map(text);
    let (one, other) = plain.lines().zip(cached.lines()).find(|(one, other)| one != other)?;
    Some([one, other].map(String::from))
}

impl Comparison {
    fn lines(&self) -> Vec<String> {
        let Self { runs, without_ms, with_ms, speed_up, .. } = self;
        let conclusion = match self.is_same {
            Some(true) => "The output and the status are the same.",
            Some(false) => "The output or the status DIFFERS with the cache.",
            None => "The status is the same. The output varies even without the cache.",
        };
        let mut lines = vec![
            format!("without the cache  {without_ms:.1} ms"),
            format!("with the cache     {with_ms:.1} ms"),
            format!("That is {speed_up:.2} times the speed, by the medians of {runs} runs each."),
            conclusion.into(),
        ];
        if let Some([without, with]) = &self.difference {
            lines.extend([format!("  without: {without}"), format!("  with:    {with}")]);
        }
        lines.extend(
            (self.status != Some(0)).then(|| "The command fails without the cache.".into()),
        );
        lines
    }
}
