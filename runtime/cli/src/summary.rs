//! The table that `preheat exec --summary` prints for a whole process tree.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    fmt::Write,
    path::Path,
};

use serde::Deserialize;

use crate::output::printable;

/// What the table needs of a report.
#[derive(Deserialize)]
struct Line {
    entry: String,
    modules: u64,
    cached: u64,
    compiled: u64,
    fetched_bytes: u64,
    pushed_bytes: u64,
    misses: Vec<Miss>,
    #[serde(default)]
    relayed: bool,
}

#[derive(Deserialize)]
struct Miss {
    reason: String,
}

const COLUMNS: [&str; 6] = ["starts", "modules", "cached", "compiled", "fetched", "pushed"];

#[derive(Default)]
struct Row {
    counts: [u64; COLUMNS.len()],
    reasons: BTreeSet<String>,
}

impl Row {
    fn add(&mut self, line: &Line) {
        let Line { modules, cached, compiled, fetched_bytes, pushed_bytes, .. } = *line;
        let counts =
            [u64::from(!line.relayed), modules, cached, compiled, fetched_bytes, pushed_bytes];
        self.counts.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    }
}

/// A row for each program in `reports`, which has a line of JSON for each process and worker.
pub fn table(reports: &str) -> String {
    let folder = env::current_dir().unwrap_or_default();
    let (mut rows, mut total) = (BTreeMap::<String, Row>::new(), Row::default());
    for line in reports.lines().filter_map(|line| serde_json::from_str::<Line>(line).ok()) {
        let row = rows.entry(label(&line.entry, &folder)).or_default();
        row.add(&line);
        total.add(&line);
        row.reasons.extend(line.misses.into_iter().map(|miss| miss.reason));
    }
    if rows.is_empty() {
        return "preheat: no Node process reported\n".into();
    }

    let rows: Vec<_> = rows.into_iter().chain([("total".into(), total)]).collect();
    let width =
        rows.iter().map(|(label, _)| label.chars().count()).fold("program".len(), usize::max);
    let mut table =
        format!("{:width$}{}  misses\n", "program", COLUMNS.map(|c| format!(" {c:>9}")).concat());
    for (label, Row { counts, reasons }) in rows {
        let counts = counts.map(|count| format!(" {count:>9}")).concat();
        let row = format!("{label:width$}{counts}  {}", Vec::from_iter(reasons).join(", "));
        writeln!(table, "{}", row.trim_end()).expect("a string takes any text");
    }
    table
}

/// A package's file by its package, and any other relative to `folder`. A name stays text.
fn label(entry: &str, folder: &Path) -> String {
    let short = match entry.rsplit_once("/node_modules/") {
        Some((_, in_package)) => in_package,
        None if entry.is_empty() => "(no file)",
        None => Path::new(entry).strip_prefix(folder).ok().and_then(Path::to_str).unwrap_or(entry),
    };
    printable(short)
}
