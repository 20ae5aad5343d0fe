//! Starts on Node with an empty store: from a warm server, and with none.

use anyhow::{Result, ensure};
use preheat_tests::{
    Serving, isolated,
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
    let headings =
        ["Workload", "Plain", "Fetched", "A full miss", "Fetched is faster by", "A miss takes"];
    let (mut table, mut rows) = (Table::new(1, &headings), Vec::new());
    for workload in Engine::Node.workloads() {
        let p = Program::workload(Engine::Node, workload)?;
        p.report(&|| Ok(p.with("PREHEAT_SERVER", &server.url)))?;
        let fetched = || {
            let mut command = p.cold()?;
            command.env("PREHEAT_SERVER", &server.url);
            Ok(command)
        };
        // Otherwise a start would pay for what the last one has left to be written.
        let synced = |way: Way| way().inspect(|_| rustix::fs::sync());
        let times @ [plain, fetch, miss] = p.times(
            [&|| synced(&|| Ok(p.plain())), &|| synced(&fetched), &|| synced(&|| p.cold())],
            ROUNDS,
        )?;
        let report = p.report(&fetched)?;
        ensure!(report["image"] == "fetched" && report["compiled"] == 0, "not fetched: {report}");
        let ratios = [plain / fetch, miss / plain];
        table.row(&[label(workload), cells(times, 0, " ms"), cells(ratios, 2, "×")]);
        rows.push(ratios);
    }
    let means @ [fetch, miss] = measure::geometric_means(&rows);
    table.row(&["Geometric mean", "", "", "", &cells(means, 2, "×")]);
    targets.at_least(1.4, fetch, "a fetched start's lead over plain Node");
    targets.at_most(1.2, miss, "a full miss against plain Node");
    table.publish("first-starts")
}
