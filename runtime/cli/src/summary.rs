//! The reports of a whole process tree, and the table that `preheat exec --summary` makes of them.

use std::{
    collections::{BTreeMap, BTreeSet},
    env,
    fmt::Write as _,
    io::{self, Write as _},
    path::{Path, PathBuf},
};

use preheat_client::{Config, Miss};
use serde::Deserialize;
use tempfile::NamedTempFile;

use crate::output::{complain, printable, time_saved, transforms};

/// The file to name in a command's `PREHEAT_REPORT`.
pub struct Reports {
    file: NamedTempFile,
    /// The one that the user had named there.
    users_file: Option<PathBuf>,
}

/// A line for each process and worker.
pub struct Summary(Vec<Line>);

impl Reports {
    pub fn new(config: &Config) -> io::Result<Self> {
        Ok(Self { file: NamedTempFile::new()?, users_file: config.report.clone() })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// Reads them, and adds them to the user's own file.
    pub fn finish(self) -> Summary {
        let lines = fs_err::read_to_string(self.path()).unwrap_or_default();
        let append = |file| fs_err::File::options().create(true).append(true).open(file);
        if let Some(Err(error)) = self.users_file.map(|it| append(it)?.write_all(lines.as_bytes()))
        {
            complain(format_args!("PREHEAT_REPORT: {error}"));
        }
        Summary(lines.lines().filter_map(|line| serde_json::from_str(line).ok()).collect())
    }
}

/// What the commands need of a report.
#[derive(Deserialize)]
pub struct Line {
    pub entry: String,
    #[serde(default)]
    pub engine_id: String,
    #[serde(default)]
    pub resolver_id: String,
    modules: u64,
    cached: u64,
    compiled: u64,
    fetched_bytes: u64,
    pushed_bytes: u64,
    pub misses: Vec<Miss>,
    #[serde(default)]
    saved_ms: i64,
    #[serde(default)]
    transforms_served: u64,
    #[serde(default)]
    transforms_made: u64,
    #[serde(default)]
    relayed: bool,
    #[serde(default)]
    continued: bool,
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
        let counts = [
            u64::from(!line.relayed && !line.continued),
            modules,
            cached,
            compiled,
            fetched_bytes,
            pushed_bytes,
        ];
        self.counts.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
    }
}

impl Summary {
    pub fn lines(&self) -> &[Line] {
        &self.0
    }

    pub fn modules_and_cached(&self) -> (u64, u64) {
        (self.0.iter().map(|line| line.modules).sum(), self.0.iter().map(|line| line.cached).sum())
    }

    /// A row for each program.
    pub fn table(self) -> String {
        let folder = env::current_dir().unwrap_or_default();
        let saved = time_saved(self.0.iter().map(|line| line.saved_ms).sum());
        let served = self.0.iter().map(|line| line.transforms_served).sum();
        let jest = transforms(served, self.0.iter().map(|line| line.transforms_made).sum());
        let jest = jest.map(|text| format!("In jest, {text}.\n")).unwrap_or_default();
        let (mut rows, mut total) = (BTreeMap::<String, Row>::new(), Row::default());
        for line in self.0 {
            let row = rows.entry(label(&line.entry, &folder)).or_default();
            row.add(&line);
            total.add(&line);
            row.reasons.extend(line.misses.into_iter().map(|miss| miss.reason.to_string()));
        }
        if rows.is_empty() {
            return "preheat: no Node process reported\n".into();
        }

        let rows: Vec<_> = rows.into_iter().chain([("total".into(), total)]).collect();
        let width =
            rows.iter().map(|(label, _)| label.chars().count()).fold("program".len(), usize::max);
        let headings = COLUMNS.map(|column| format!(" {column:>9}")).concat();
        let mut table = format!("{:width$}{headings}  misses\n", "program");
        for (label, Row { counts, reasons }) in rows {
            let counts = counts.map(|count| format!(" {count:>9}")).concat();
            let row = format!("{label:width$}{counts}  {}", Vec::from_iter(reasons).join(", "));
            writeln!(table, "{}", row.trim_end()).expect("a string takes any text");
        }
        format!("{table}{jest}Over all these processes, {saved}.\n")
    }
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
