//! On random graphs with cycles and star exports, prelinked slots agree with the engine's linker.

use std::{collections::BTreeMap, fmt::Write};

use fastrand::Rng;
use preheat_quickjs::{Ending, Options, Report, Runtime};
use preheat_tests::stock;
use rquickjs::{Context, Module};

use crate::support::Machine;

const NAMES: [&str; 7] = ["a", "b", "c", "d", "e", "length", "default"];

/// Once all modules have run, each import and each namespace says what it is bound to.
const DESCRIBE: &str = "
    const spaces = [...modules.entries()];
    const describe = (value) => typeof value === 'string' ? value : 'namespace ' + spaces.find(([, space]) => space === value)[0];
    globalThis.keys = spaces.map(([, space]) => Object.keys(space));
    globalThis.bindings = [
        ...spaces.map(([n, space]) => `${n}: ${Object.entries(space).map(([key, value]) => key + '=' + describe(value))}`),
        ...globalThis.probes.map((probe) => probe().map(describe).join()),
    ].join('\\n');";

/// Modules that export, without imports. Every variable holds its own name.
fn exporters(random: &mut Rng) -> Vec<String> {
    let count = random.usize(2..9);
    let locals: Vec<Vec<&str>> =
        (0..count).map(|_| NAMES.into_iter().filter(|_| random.u8(..4) == 0).collect()).collect();
    let module = |n: usize| {
        let mut text = String::new();
        for name in &locals[n] {
            let keyword = random.choice(["var", "let", "const"]).unwrap();
            writeln!(
                text,
                "{keyword} own_{name} = '{n}.{name}'; export {{ own_{name} as {name} }};"
            )
            .unwrap();
        }
        for name in NAMES.iter().filter(|name| !locals[n].contains(name)) {
            let from = random.usize(..count);
            if let (0, Some(original)) = (random.u8(..5), random.choice(&locals[from])) {
                writeln!(text, "export {{ {original} as {name} }} from './{from}.mjs';").unwrap();
            }
        }
        for _ in 0..random.u8(..3) {
            writeln!(text, "export * from './{}.mjs';", random.usize(..count)).unwrap();
        }
        if random.bool() {
            writeln!(text, "export * as space{n} from './{}.mjs';", random.usize(..count)).unwrap();
        }
        text
    };
    (0..count).map(module).collect()
}

/// Adds imports and re-exports of names that exist, and sometimes of one that may not.
fn add_imports(modules: &mut [String], keys: &[Vec<String>], random: &mut Rng) {
    for (n, text) in modules.iter_mut().enumerate() {
        let mut imported = Vec::new();
        for slot in 0..random.u8(..5) {
            let from = random.usize(..keys.len());
            let name = match random.u8(..40) {
                0 => random.choice(NAMES),
                1..8 => None,
                _ => random.choice(&keys[from]).map(String::as_str),
            };
            let clause =
                name.map_or(format!("* as i{slot}"), |name| format!("{{ {name} as i{slot} }}"));
            text.insert_str(0, &format!("import {clause} from './{from}.mjs';\n"));
            if let (Some(name), true) = (name, random.bool()) {
                writeln!(text, "export {{ {name} as again{n}_{slot} }} from './{from}.mjs';")
                    .unwrap();
            }
            imported.push(format!("i{slot}"));
        }
        writeln!(text, "globalThis.probes.push(() => [{}]);", imported.join(",")).unwrap();
    }
}

fn write_program(machine: &Machine, modules: &[String]) {
    let mut main = String::from("import './setup.mjs';\n");
    for (n, text) in modules.iter().enumerate() {
        machine.write(&format!("{n}.mjs"), text);
        writeln!(main, "import * as m{n} from './{n}.mjs';").unwrap();
    }
    let all: Vec<String> = (0..modules.len()).map(|n| format!("m{n}")).collect();
    machine.write("main.mjs", format!("{main}const modules = [{}];{DESCRIBE}", all.join(",")));
}

/// `None` for a link error.
fn on_the_engines_linker(machine: &Machine) -> Option<(Vec<Vec<String>>, String)> {
    let context = Context::full(&rquickjs::Runtime::new().unwrap()).unwrap();
    stock::load_from_source(&context);
    context.with(|ctx| {
        let start = format!("import {:?};", machine.root.join("main.mjs"));
        let Ok(evaluation) = Module::evaluate(ctx.clone(), "/start", start) else {
            assert_eq!(
                ctx.catch().as_object().unwrap().get::<_, String>("name").unwrap(),
                "SyntaxError"
            );
            return None;
        };
        evaluation.finish::<()>().unwrap();
        Some((ctx.globals().get("keys").unwrap(), ctx.globals().get("bindings").unwrap()))
    })
}

fn on_preheat(machine: &Machine) -> (Option<String>, Report) {
    let mut options = Options::default();
    options.cache.store = Some(machine.store());
    let mut runtime = Runtime::load(machine.root.join("main.mjs"), options).unwrap();
    match runtime.run() {
        Ending::Uncaught(error) => assert!(error.starts_with("SyntaxError"), "{error}"),
        ending => assert_eq!(ending, Ending::Exited(0)),
    }
    (runtime.context().with(|ctx| ctx.globals().get("bindings").unwrap()), runtime.finish())
}

#[test]
fn prelinked_slots_agree_with_the_engines_own_linker() {
    let mut outcomes = BTreeMap::<&str, u32>::new();
    for seed in 0..120 {
        let random = &mut Rng::with_seed(seed);
        let machine = Machine::new(&[("setup.mjs", "globalThis.probes = [];")]);
        let mut modules = exporters(random);
        write_program(&machine, &modules);
        let (keys, _) = on_the_engines_linker(&machine).expect("exporters alone always link");
        add_imports(&mut modules, &keys, random);
        write_program(&machine, &modules);
        let expected = on_the_engines_linker(&machine).map(|(_, bindings)| bindings);

        let ((by_name, _), (by_slot, warm)) = (on_preheat(&machine), on_preheat(&machine));
        assert_eq!((&by_name, &by_slot), (&expected, &expected), "seed {seed}: {modules:#?}");
        assert_eq!((warm.in_place, warm.engine["bound_by_name"]), (warm.modules, 0), "seed {seed}");
        *outcomes.entry(if expected.is_some() { "linked" } else { "refused" }).or_default() += 1;

        // One changed module must not leave a stale slot anywhere.
        let changed = random.usize(..modules.len());
        modules[changed]
            .insert_str(0, "import './setup.mjs'; let shift = 'shift'; export { shift };\n");
        write_program(&machine, &modules);
        let expected = on_the_engines_linker(&machine).map(|(_, bindings)| bindings);
        assert_eq!(on_preheat(&machine).0, expected, "seed {seed}, edited: {modules:#?}");
    }
    assert!(outcomes["linked"] > 60 && outcomes["refused"] > 5, "{outcomes:?}");
}
