//! The private memory of one of eight Node processes that have run the same workload.

use anyhow::Result;
use preheat_tests::{
    Paused,
    measure::{self, cells, label},
};

use crate::{
    program::{Engine, Program, app, output_of, scratch},
    results::{Table, Targets},
};

const WORKLOADS: [&str; 4] = ["effect.mjs", "nest.cjs", "typescript.cjs", "webpack.cjs"];

pub fn run(targets: &mut Targets) -> Result<()> {
    let folder = scratch()?;
    let preload = folder.path().join("pause.cjs");
    // The runs that fill the caches load it too, and must end. Output may lack its last newline.
    let pause = format!("() => {{ console.log(); {} }}", Paused::SCRIPT);
    fs_err::write(
        &preload,
        format!("if (process.env.PAUSE) process.once('beforeExit', {pause});"),
    )?;

    let headings = ["Workload", "Preheat", "Plain", "`NODE_COMPILE_CACHE`", "Share of plain"];
    let (mut table, mut rows) = (Table::new(1, &headings), Vec::new());
    for workload in WORKLOADS {
        let p =
            Program::new(Engine::Node, vec!["--require".into(), preload.clone(), app(workload)])?;
        output_of(&mut p.with_compile_cache())?;
        let ways = [Program::warm, Program::plain, Program::with_compile_cache];
        let sizes = measure::medians(ways, 1, |way| {
            measure::private_memory(way(&p).env("PAUSE", "1"), &p.output)
        })?;
        let share = [sizes[0] / sizes[1]];
        table.row(&[label(workload), cells(sizes, 1, " MiB"), cells(share, 2, "")]);
        rows.push(share);
    }
    let mean = measure::geometric_means(&rows);
    table.row(&["Geometric mean", "", "", "", &cells(mean, 2, "")]);
    targets.at_most(0.65, mean[0], "private memory against plain Node");
    table.publish("memory")
}
