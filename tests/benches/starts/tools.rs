//! Real tools in a pnpm workspace, under `preheat exec` and without.

use std::{path::Path, process::Command, time::Instant};

use anyhow::{Result, ensure};
use preheat_tests::{
    checkout, isolated,
    measure::{self, cells},
    node_folder,
};
use serde_json::Value;

use crate::{
    program::{PREHEAT, output_of, scratch},
    results::{Table, Targets},
};

const ROUNDS: usize = 9;
/// The package, the command, and what it prints if it has done its work.
const TOOLS: [(&str, &str, &str); 7] = [
    ("prices", "eslint --format json .", "format.js"),
    ("service", "jest --maxWorkers 2", "2 passed, 2 total"),
    ("prices", "vitest run", "2 passed"),
    ("prices", "tsc --listFiles", "total.ts"),
    ("service", "node --test", "fail 0"),
    ("service", "node --require ./traced/setup.cjs traced/main.cjs", "request handler, under GET"),
    ("service", "node --import ./traced/setup.mjs traced/main.mjs", "request handler, under GET"),
];

pub fn sum_of(reports: &Path, name: &str) -> Result<u64> {
    let count = |line| Ok(serde_json::from_str::<Value>(line)?[name].as_u64().unwrap_or(0));
    fs_err::read_to_string(reports)?.lines().map(count).sum()
}

pub fn run(targets: &mut Targets) -> Result<()> {
    let (home, tools) = (scratch()?, checkout().join("tests/tools"));
    let workspace = home.path().join("workspace");
    output_of(Command::new("cp").arg("-R").args([&tools.join("workspace"), &workspace]))?;
    let shell = |package: &str, line: &str, is_cached: bool| {
        let folder = workspace.join("packages").join(package);
        let path =
            [folder.join("node_modules/.bin"), tools.join("node_modules/.bin"), node_folder(24)];
        let path = path.into_iter().chain(["/usr/bin".into(), "/bin".into()]);
        let mut command = isolated(if is_cached { PREHEAT } else { "sh" });
        command.args(["exec", "--", "sh"].iter().filter(|_| is_cached));
        command.args(["-c", &format!("{line} 2>&1")]).current_dir(folder);
        command.env("PATH", std::env::join_paths(path)?).env("NO_COLOR", "1").env("CI", "1");
        command.env("HOME", home.path()).env("TMPDIR", home.path());
        command.env("PREHEAT_DIR", home.path().join("store"));
        anyhow::Ok(command)
    };
    let install = r#"pnpm install --offline --frozen-lockfile --package-import-method copy --store-dir "$STORE""#;
    output_of(shell("prices", install, false)?.env("STORE", tools.join("node_modules/.store")))?;

    let mut table = Table::new(1, &["Command", "Under `preheat exec`", "Without", "Faster by"]);
    for (package, line, expected) in TOOLS {
        let time = |is_cached| {
            let (mut command, began) = (shell(package, line, is_cached)?, Instant::now());
            let output = String::from_utf8(output_of(&mut command)?)?;
            ensure!(output.contains(expected), "{line}: {output}");
            Ok(began.elapsed().as_secs_f64() * 1000.0)
        };
        // Most of these fill Node's own cache by themselves, and some keep caches of their own.
        measure::medians([true, false], 3, time)?;
        let times @ [cached, plain] =
            measure::medians([true, false], measure::rounds(ROUNDS), time)?;
        let report = tempfile::NamedTempFile::new()?;
        output_of(shell(package, line, true)?.env("PREHEAT_REPORT", report.path()))?;
        let sum = |name| sum_of(report.path(), name);
        let (hits, modules) = (sum("cached")?, sum("modules")? - sum("through_vm")?);
        ensure!(hits * 10 > modules * 9, "{line}: only {hits} of {modules} modules were cached");
        table.row(&[format!("`{line}`"), cells(times, 0, " ms"), cells([plain / cached], 2, "×")]);
        targets.at_least(1.0, plain / cached, line);
    }
    table.publish("tools")
}
