//! Starts with the program's files and its store dropped from the page cache.

use std::{
    fs::File,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use preheat_tests::{
    measure::{self, cells},
    workloads,
};
use rustix::fs::{Advice, fadvise};
use walkdir::WalkDir;

use crate::{
    program::{Engine, Program, Way, output_of},
    results::{Table, Targets},
};

const ROUNDS: usize = 5;
const ON_NODE: [&str; 6] =
    ["effect.mjs", "eslint.cjs", "nest.cjs", "three.mjs", "typescript.cjs", "webpack.cjs"];

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect()
}

fn evict(files: &[PathBuf]) -> Result<()> {
    files.iter().try_for_each(|file| Ok(fadvise(File::open(file)?, 0, None, Advice::DontNeed)?))
}

/// Each file's pages in memory, by `mincore`, through util-linux's `fincore`.
fn resident_pages(files: &[PathBuf]) -> Result<Vec<u64>> {
    let mut pages = Vec::new();
    for files in files.chunks(2000) {
        let lines = output_of(Command::new("fincore").args(["-n", "-o", "PAGES"]).args(files))?;
        for number in String::from_utf8(lines)?.split_whitespace() {
            pages.push(number.parse()?);
        }
    }
    Ok(pages)
}

/// The times, and then the pages, of a warm start and of one with no cache.
fn compare(engine: Engine, workload: &str, packages: &[PathBuf]) -> Result<[[f64; 2]; 2]> {
    let p = Program::workload(engine, workload)?;
    rustix::fs::sync();
    evict(packages)?;
    output_of(&mut p.plain())?;
    let read = packages.iter().zip(resident_pages(packages)?).filter(|(_, pages)| *pages > 0);
    let mut files = Vec::from_iter(read.map(|(file, _)| file.clone()));
    files.extend(files_in(&p.path("store/v1/programs")));

    let ways: [Way; 2] = [&|| Ok(p.warm()), &|| Ok(p.plain())];
    evict(&files)?;
    ensure!(resident_pages(&files)?.iter().all(|&pages| pages == 0), "the files stay in memory");
    let time = |way: Way| evict(&files).and_then(|()| measure::time(&mut way()?, &p.output));
    let pages =
        |way: Way| time(way).and_then(|_| Ok(resident_pages(&files)?.iter().sum::<u64>() as f64));
    Ok([measure::medians(ways, measure::rounds(ROUNDS), time)?, measure::medians(ways, 1, pages)?])
}

pub fn run(targets: &mut Targets) -> Result<()> {
    let packages = files_in(&workloads());
    let headings = ["Engine", "Warm", "No cache", "Pages, warm", "Pages, no cache"];
    let mut table = Table::new(1, &headings);
    for engine in Engine::BOTH {
        let (mut times, mut pages) = (Vec::new(), Vec::new());
        for workload in if engine == Engine::Node { &ON_NODE } else { engine.workloads() } {
            let [time, resident] = compare(engine, workload, &packages)?;
            println!("  {workload}: {} | {}", cells(time, 0, " ms"), cells(resident, 0, ""));
            times.push(time);
            pages.push(resident);
        }
        let [times, pages @ [ours, plain]] =
            [times, pages].map(|rows| measure::geometric_means(&rows));
        table.row(&[engine.name(), &cells(times, 0, " ms"), &cells(pages, 0, "")]);
        if engine == Engine::Node {
            targets.at_most(1.0, ours / plain, "pages against plain Node");
        }
    }
    table.publish("page-cache")
}
