//! Programs so short that the loader's own cost decides.

use std::{collections::BTreeMap, process::Command};

use anyhow::Result;
use preheat_tests::{measure::cells, workloads};

use crate::{
    program::{Engine, PREHEAT, Program, app, output_of, scratch},
    results::{Table, Targets},
};

const ROUNDS: usize = 501;
const FILES: [(&str, &str); 4] = [
    ("package.json", r#"{ "name": "app", "type": "module" }"#),
    ("package-lock.json", "{}"),
    ("alone.ts", "const sizes: number[] = [1, 2];\nconsole.log(sizes.length as number);\n"),
    (
        "with-zod.ts",
        "import { z } from 'zod';\nconst size: number = z.number().parse(2);\nconsole.log(size);\n",
    ),
];

pub fn run(targets: &mut Targets) -> Result<()> {
    let project = scratch()?;
    let path = |name: &str| project.path().join(name);
    FILES.iter().try_for_each(|(name, text)| fs_err::write(path(name), text))?;
    fs_err::create_dir(path("node_modules"))?;
    let zod = workloads().join("node_modules/zod");
    output_of(Command::new("cp").arg("-R").args([zod, path("node_modules")]))?;

    let headings = [
        "Program",
        "Preheat",
        "Preloaded",
        "Plain",
        "`NODE_COMPILE_CACHE`",
        "Times plain",
        "Times that cache",
    ];
    let mut table = Table::new(1, &headings);
    for (name, entry, rounds) in [
        ("empty.cjs", app("empty.cjs"), ROUNDS),
        ("alone.ts", path("alone.ts"), ROUNDS / 5),
        ("with-zod.ts", path("with-zod.ts"), ROUNDS / 5),
    ] {
        let p = Program::new(Engine::Node, vec![entry])?;
        let variables: BTreeMap<String, String> =
            serde_json::from_slice(&output_of(p.command(PREHEAT).args(["env", "--json"]))?)?;
        let preloaded = || {
            let mut command = p.plain();
            command.envs(&variables);
            Ok(command)
        };
        p.ensure_warm(&preloaded)?;
        let times @ [warm, _, plain, compile_cache] = p.times(
            [&|| Ok(p.warm()), &preloaded, &|| Ok(p.plain()), &|| Ok(p.with_compile_cache())],
            rounds,
        )?;
        let ratios = [warm / plain, warm / compile_cache];
        table.row(&[format!("`{name}`"), cells(times, 1, " ms"), cells(ratios, 3, "×")]);
        match name {
            "empty.cjs" => targets.at_most(1.15, ratios[0], "an empty program against plain Node"),
            _ => targets.at_most(1.0, ratios[1], format_args!("{name} against NODE_COMPILE_CACHE")),
        }
    }
    table.publish("small")
}
