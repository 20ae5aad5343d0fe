//! Tables for the docs, and the targets that their figures are held to.

use std::fmt::Display;

use anyhow::{Context, Result, ensure};
use preheat_tests::checkout;

/// A Markdown table, which is printed as it grows.
pub struct Table(Vec<String>);

impl Table {
    /// The first `labels` columns hold words, and the rest figures.
    pub fn new(labels: usize, headings: &[&str]) -> Self {
        let mut table = Self(Vec::new());
        println!();
        table.row(headings);
        let rules = (0..headings.len()).map(|column| if column < labels { "---|" } else { "--:|" });
        table.0.push(format!("|{}", String::from_iter(rules)));
        table
    }

    pub fn row(&mut self, cells: &[impl AsRef<str>]) {
        let cells = Vec::from_iter(cells.iter().map(AsRef::as_ref));
        self.0.push(format!("| {} |", cells.join(" | ")));
        println!("{}", self.0[self.0.len() - 1]);
    }

    pub fn publish(self, name: &str) -> Result<()> {
        self.publish_in("docs/performance.md", name)
    }

    /// Replaces what `page` has between `<!-- name -->` and `<!-- end -->`.
    pub fn publish_in(self, page: &str, name: &str) -> Result<()> {
        let (text, mark) =
            (fs_err::read_to_string(checkout().join(page))?, format!("<!-- {name} -->\n"));
        let parts = text
            .split_once(&mark)
            .and_then(|(before, rest)| Some((before, rest.split_once("<!-- end -->")?.1)));
        let (before, after) = parts.with_context(|| format!("{page} has no place for {name}"))?;
        write(page, &format!("{before}{mark}{}\n<!-- end -->{after}", self.0.join("\n")))
    }
}

/// Figures from a shortened run are not fit for the docs.
pub fn write(file: &str, text: &str) -> Result<()> {
    if std::env::var_os("BENCH_ROUNDS").is_none() {
        fs_err::write(checkout().join(file), text)?;
    }
    Ok(())
}

/// Those that were missed.
#[derive(Default)]
pub struct Targets(Vec<String>);

impl Targets {
    pub fn at_least(&mut self, target: f64, reached: f64, what: impl Display) {
        if reached.is_nan() || reached < target {
            self.0.push(format!("{what}: {reached:.3}, and not at least {target}"));
        }
    }

    pub fn at_most(&mut self, target: f64, reached: f64, what: impl Display) {
        if reached.is_nan() || reached > target {
            self.0.push(format!("{what}: {reached:.3}, and not at most {target}"));
        }
    }

    pub fn check(self) -> Result<()> {
        ensure!(self.0.is_empty(), "targets were missed\n{}", self.0.join("\n"));
        Ok(())
    }
}
