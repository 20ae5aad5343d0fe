//! Starts from a baked store: another user, another path, new inodes and zeroed times.

use anyhow::Result;
use preheat_tests::{
    Container,
    measure::{self, cells},
    node_folder, workloads,
};

use crate::{
    program::{Engine, PREHEAT, Program},
    results::{Table, Targets},
};

pub fn run(targets: &mut Targets) -> Result<()> {
    let (node, tree) = (node_folder(24).join("node"), workloads());
    let container =
        Container::of(&[("bin/preheat", PREHEAT.as_ref()), ("bin/node", &node), ("app", &tree)])?;
    let mut table = Table::new(1, &["Engine", "`PREHEAT_READ_ONLY=1`", "`PREHEAT_FROZEN=1`"]);
    for engine in Engine::BOTH {
        let mut rows = Vec::new();
        for workload in engine.workloads() {
            let [warm, read_only, frozen] = times(&container, engine, workload)?;
            let kept = [warm / read_only, warm / frozen];
            println!("  {workload}: {}", percents(kept));
            rows.push(kept);
        }
        let means @ [read_only, frozen] = measure::geometric_means(&rows);
        table.row(&[engine.name(), &percents(means)]);
        targets.at_least(0.8, read_only, format_args!("{}: what read-only keeps", engine.name()));
        targets.at_least(1.0, frozen, format_args!("{}: what frozen keeps", engine.name()));
    }
    table.publish("read-only")
}

fn percents(shares: [f64; 2]) -> String {
    cells(shares.map(|share| share * 100.0), 0, "%")
}

fn times(container: &Container, engine: Engine, workload: &str) -> Result<[f64; 3]> {
    let p = Program::workload(engine, workload)?;
    let baked = Container::of(&[("store", &p.path("store"))])?;
    let start = |mode: &str| {
        let mut command = container.command("preheat");
        command.arg(engine.subcommand()).arg(container.path("app/apps").join(workload));
        command.env("PREHEAT_DIR", baked.path("store")).env(mode, "1");
        Ok(command)
    };
    let [read_only, frozen] =
        ["PREHEAT_READ_ONLY", "PREHEAT_FROZEN"].map(|mode| move || start(mode));
    p.ensure_warm(&read_only)?;
    p.ensure_warm(&frozen)?;
    // Another user takes a slower way to spawn, which the warm start has to pay for as well.
    let warm = || Ok(Container::spawned_alike(p.warm()));
    let rounds = if engine == Engine::Node { 41 } else { 201 };
    p.times([&warm, &read_only, &frozen], rounds)
}
