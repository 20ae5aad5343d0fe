//! `preheat inspect`: shows what an image holds.

use std::{cmp::Reverse, collections::BTreeMap, process::ExitCode};

use bytesize::ByteSize;
use camino::Utf8PathBuf;
use preheat_client::{Image, StoredProgram};
use serde::Serialize;

use crate::{
    output::{Format, count, printable},
    workplace::Workplace,
};

const BAR: u64 = 30;

/// Show what a program's image holds, by package
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat inspect --dot dist/server.js | dot -Tsvg > graph.svg")]
pub struct Args {
    /// The programs that start at these files [default: all that have run in this project]
    #[arg(value_name = "ENTRY")]
    entries: Vec<Utf8PathBuf>,

    /// Print the graph of modules in Graphviz's language
    #[arg(long, conflicts_with = "json")]
    dot: bool,

    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Inspected {
    entry: String,
    runtime: String,
    modules: usize,
    image_bytes: u64,
    /// The largest first.
    packages: Vec<Package>,
}

#[derive(Default, Serialize)]
struct Package {
    name: String,
    modules: usize,
    source_bytes: u64,
}

pub fn run(Args { entries, dot, format }: Args) -> anyhow::Result<ExitCode> {
    let place = Workplace::here()?;
    let programs = place.programs(&entries)?;
    let images = programs.iter().map(StoredProgram::image).collect::<Result<Vec<_>, _>>()?;
    let inspected: Vec<_> =
        programs.iter().zip(&images).map(|(p, image)| inspect(&place, p, image)).collect();
    format.print(&inspected, |all| match dot {
        true => {
            all.iter().zip(&images).flat_map(|(one, image)| as_dot(&one.entry, image)).collect()
        }
        false => Vec::from_iter(all.iter().map(Inspected::lines)).join(&String::new()),
    })?;
    Ok(ExitCode::SUCCESS)
}

fn package_of(path: &str) -> &str {
    let Some((_, inside)) = path.rsplit_once("node_modules/") else { return "(the project)" };
    let mut ends = inside.match_indices('/').map(|(end, _)| end);
    ends.nth(usize::from(inside.starts_with('@'))).map_or(inside, |end| &inside[..end])
}

fn inspect(place: &Workplace, program: &StoredProgram, image: &Image) -> Inspected {
    let (graph, mut packages) = (image.graph(), BTreeMap::<_, Package>::new());
    for module in graph.modules() {
        let package = packages.entry(package_of(graph.path(module))).or_default();
        package.modules += 1;
        package.source_bytes += image.text(module).len() as u64;
    }
    let named =
        packages.into_iter().map(|(name, package)| Package { name: name.into(), ..package });
    let mut packages: Vec<_> = named.collect();
    packages.sort_by_key(|package| Reverse(package.source_bytes));
    Inspected {
        entry: place.short(program.entry().as_str()).into(),
        runtime: program.runtime().into(),
        modules: graph.modules().len(),
        image_bytes: image.size(),
        packages,
    }
}

impl Inspected {
    fn lines(&self) -> Vec<String> {
        let Self { entry, runtime, packages, .. } = self;
        let (modules, size) = (count(self.modules, "module"), ByteSize(self.image_bytes));
        let width = packages.iter().map(|package| package.name.chars().count()).fold(7, usize::max);
        let largest = packages.first().map_or(1, |package| package.source_bytes.max(1));
        let rows = packages.iter().map(|Package { name, modules, source_bytes }| {
            let bar = "█".repeat((source_bytes * BAR).div_ceil(largest) as usize);
            format!(
                "  {name:width$} {modules:>7} {:>10} {bar}",
                ByteSize(*source_bytes).to_string()
            )
        });
        let title = format!("{entry} on {runtime}: {modules} in an image of {size}");
        [title, format!("  {:width$} modules     source", "package")]
            .into_iter()
            .chain(rows)
            .collect()
    }
}

/// Modules are numbered, so that a path is only ever a label.
fn as_dot(entry: &str, image: &Image) -> Vec<String> {
    let quoted = |text: &str| {
        format!(
            "\"{}\"",
            printable(text).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
        )
    };
    let (graph, mut lines) = (image.graph(), vec![format!("digraph {} {{", quoted(entry))]);
    for module in graph.modules() {
        lines.push(format!("  {} [label={}];", module.index(), quoted(graph.path(module))));
        let edges = graph.requests(module).iter().chain(graph.calls(module));
        let mut targets: Vec<_> = edges.filter_map(|edge| Some(edge.target()?.index())).collect();
        targets.sort_unstable();
        targets.dedup();
        lines.extend(targets.iter().map(|target| format!("  {} -> {target};", module.index())));
    }
    lines.push("}".into());
    lines
}
