//! Warm starts on the newest release of each other line of Node.

use anyhow::Result;
use preheat_tests::measure::{self, cells, label};

use crate::{
    program::{Engine, Program, app},
    results::{Table, Targets},
};

const ROUNDS: usize = 9;
const RELEASES: [u32; 2] = [22, 26];

pub fn run(_: &mut Targets) -> Result<()> {
    let headings = ["Workload", "Node 22", "Plain", "Faster by", "Node 26", "Plain", "Faster by"];
    let (mut table, mut rows) = (Table::new(1, &headings), Vec::new());
    for workload in Engine::Node.workloads() {
        let (mut row, mut leads) = (vec![label(workload)], [0.0; 2]);
        for (release, lead) in RELEASES.into_iter().zip(&mut leads) {
            let p = Program::on_release(release, Engine::Node, vec![app(workload)])?;
            let times @ [warm, plain] = p.times([&|| Ok(p.warm()), &|| Ok(p.plain())], ROUNDS)?;
            *lead = plain / warm;
            row.extend([cells(times, 0, " ms"), cells([*lead], 2, "×")]);
        }
        table.row(&row);
        rows.push(leads);
    }
    let [old, new] = measure::geometric_means(&rows).map(|mean| cells([mean], 2, "×"));
    table.row(&["Geometric mean", "", "", &old, "", "", &new]);
    table.publish("releases")
}
