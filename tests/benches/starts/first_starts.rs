//! Starts on Node with an empty store: from a warm server at three distances, and with none.

use std::{cell::RefCell, path::PathBuf, process::Command, time::Duration};

use anyhow::{Result, ensure};
use preheat_tests::{
    Distant, Serving, eventually, has_fetcher, isolated,
    measure::{self, cells, label},
};

use crate::{
    program::{Engine, PREHEAT, Program, Way, scratch},
    results::{Table, Targets},
};

const ROUNDS: usize = 7;

/// A server on loopback, and its data.
pub fn serve() -> Result<(Serving, tempfile::TempDir)> {
    let (data, mut command) = (scratch()?, isolated(PREHEAT));
    command.args(["serve", "--listen", "127.0.0.1:0", "--data"]).arg(data.path());
    Ok((Serving::start(&mut command), data))
}

pub fn run(targets: &mut Targets) -> Result<()> {
    let (server, _data) = serve()?;
    let [near, far] = [20, 80].map(|ms| Distant::new(&server.url, Duration::from_millis(ms)));
    let headings = [
        "Workload",
        "Plain",
        "Fetched on loopback",
        "At 20 ms",
        "At 80 ms",
        "A full miss",
        "Faster on loopback by",
        "At 20 ms by",
        "At 80 ms by",
        "A miss takes",
    ];
    let (mut table, mut rows) = (Table::new(1, &headings), Vec::new());
    for workload in Engine::Node.workloads() {
        let p = Program::workload(Engine::Node, workload)?;
        p.report(&|| Ok(p.with("PREHEAT_SERVER", &server.url)))?;
        // Otherwise a start would pay for what the last one has left to be done or written.
        let last_store = RefCell::new(PathBuf::new());
        let settled = |command: Command| {
            let store =
                command.get_envs().find_map(|(name, it)| it.filter(|_| name == "PREHEAT_DIR"));
            let last = last_store.replace(store.unwrap_or_default().into());
            eventually(|| !has_fetcher(&last));
            rustix::fs::sync();
            Ok(command)
        };
        let fetched = |url: &str| {
            let mut command = p.cold()?;
            command.env("PREHEAT_SERVER", url);
            settled(command)
        };
        let report = p.report(&|| fetched(&server.url))?;
        ensure!(report["image"] == "fetched" && report["compiled"] == 0, "not fetched: {report}");
        let ways: [Way; 5] = [
            &|| settled(p.plain()),
            &|| fetched(&server.url),
            &|| fetched(&near.url),
            &|| fetched(&far.url),
            &|| settled(p.cold()?),
        ];
        let times @ [plain, loopback, near, far, miss] = p.times(ways, ROUNDS)?;
        let ratios = [plain / loopback, plain / near, plain / far, miss / plain];
        table.row(&[label(workload), cells(times, 0, " ms"), cells(ratios, 2, "×")]);
        rows.push(ratios);
    }
    let means @ [loopback, near, far, miss] = measure::geometric_means(&rows);
    table.row(&["Geometric mean", "", "", "", "", "", &cells(means, 2, "×")]);
    targets.at_least(1.9, loopback, "a first start's lead over plain Node, on loopback");
    targets.at_least(1.5, near, "a first start's lead over plain Node, at 20 ms");
    targets.at_least(1.0, far, "a first start's lead over plain Node, at 80 ms");
    targets.at_most(1.2, miss, "a full miss against plain Node");
    table.publish("first-starts")
}
