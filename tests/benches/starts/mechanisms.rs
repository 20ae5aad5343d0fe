//! What each mechanism is worth to a warm start, by a build that can switch it off.

use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use anyhow::{Result, anyhow, ensure};
use preheat_client::{Catalog, Config, StoredProgram};
use preheat_tests::{
    measure::{self, cells},
    switches,
};

use crate::{
    program::{Engine, Program, Way, app},
    results::{Table, Targets},
};

/// Each with its switch on Node and on the embedded runtime.
const MECHANISMS: [(&str, [Option<&str>; 2]); 5] = [
    ("The prelinked graph", [Some("WITHOUT_GRAPH"); 2]),
    ("Bytecode", [Some("WITHOUT_V8_BYTECODE"), Some("WITHOUT_QUICKJS_BYTECODE")]),
    ("Running in place", [Some("WITHOUT_EXTERNAL_STRINGS"), Some("WITHOUT_IN_PLACE")]),
    ("That, and the string table with its hashes", [None, Some("WITHOUT_STRING_TABLE")]),
    ("Dependency order", [Some(ORDER); 2]),
];
const ORDER: &str = "WITHOUT_ORDER";
const ON_NODE: [&str; 6] =
    ["effect.mjs", "eslint.cjs", "nest.cjs", "three.mjs", "typescript.cjs", "webpack.cjs"];

/// The workloads that a part with several builds of each has time for.
pub fn sample(engine: Engine) -> &'static [&'static str] {
    if engine == Engine::Node { &ON_NODE } else { engine.workloads() }
}

/// A workload under the build with switches, and a second store whose image is in path order.
pub fn with_switches(engine: Engine, workload: &str) -> Result<(Program, PathBuf)> {
    static BUILT: LazyLock<Result<PathBuf>> =
        LazyLock::new(|| switches::build(env!("CARGO_TARGET_TMPDIR").as_ref()));
    let preheat = BUILT.as_ref().map_err(|error| anyhow!("cannot build the copy: {error}"))?;
    let program = Program::under(preheat, engine, vec![app(workload)])?;
    let by_path = program.path("by-path");
    program.fill(&|| {
        let mut command = program.with("PREHEAT_DIR", &by_path);
        command.env(ORDER, "1");
        Ok(command)
    })?;
    let layouts = [program.path("store"), by_path.clone()].map(|store| layout(&store));
    ensure!(
        layouts[0] != layouts[1] && layouts[0].len() == layouts[1].len(),
        "the order is the same"
    );
    Ok((program, by_path))
}

/// The paths of the modules in a store's one image, in its order.
fn layout(store: &Path) -> Vec<String> {
    let mut config = Config::default();
    config.store = Some(store.into());
    let programs = Catalog::open(&config).map(|catalog| catalog.programs()).unwrap_or_default();
    let Some(Ok(image)) = programs.first().map(StoredProgram::image) else { return Vec::new() };
    image.graph().modules().map(|module| image.graph().path(module).into()).collect()
}

/// How many times as long a start takes without each mechanism.
fn slowdowns(column: usize, engine: Engine, workload: &str) -> Result<[f64; 5]> {
    let (p, by_path) = with_switches(engine, workload)?;
    // With the store only read, no start spends time on mending what seems to be missing.
    let start = |switch: Option<&str>| {
        let mut command = p.with("PREHEAT_READ_ONLY", "1");
        command.envs(switch.map(|switch| (switch, "1")));
        command.envs((switch == Some(ORDER)).then_some(("PREHEAT_DIR", &by_path)));
        Ok(command)
    };
    let [a, b, c, d, e] = MECHANISMS.map(|(_, switches)| move || start(switches[column]));
    ensure!(p.report(&a)?["replayed"] == 0, "the graph is still in use");
    ensure!(p.report(&b)?["cached"] == 0, "bytecode is still in use");
    let ways: [Way; 6] = [&|| start(None), &a, &b, &c, &d, &e];
    let [whole, times @ ..] = p.times(ways, if engine == Engine::Node { 11 } else { 31 })?;
    Ok(std::array::from_fn(|n| MECHANISMS[n].1[column].map_or(f64::NAN, |_| times[n] / whole)))
}

pub fn run(_: &mut Targets) -> Result<()> {
    let mut means = Vec::new();
    for (column, engine) in Engine::BOTH.into_iter().enumerate() {
        let rows = sample(engine).iter().map(|workload| slowdowns(column, engine, workload));
        means.push(measure::geometric_means(&rows.collect::<Result<Vec<_>>>()?));
    }
    let mut table = Table::new(1, &["Without", "Node", "Embedded"]);
    for (n, (name, _)) in MECHANISMS.into_iter().enumerate() {
        table.row(&[name, &cells([means[0][n], means[1][n]], 2, "×")]);
    }
    table.publish("mechanisms")
}
