//! Seeded property tests of assembling, on random graphs with cycles and star exports.

mod mutations;

use std::sync::Arc;

use camino::Utf8PathBuf;
use fastrand::Rng;
use preheat_proto::{Digest, EngineId};

use super::{Answer, Day, Draft, Update, assemble};
use crate::{
    facts::{Observation, Source},
    format::{
        DecodedStrings, Entry, Export, Fact, Format, Graph, Import, Interface, Mode, Payload,
        Request,
    },
    project::Root,
};

const ENGINE: EngineId = EngineId(Digest([1; 32]));

/// For each module, the ones that it imports, and the ones that it calls for.
struct Program(Vec<(Vec<usize>, Calls)>);
type Calls = Vec<(usize, Mode)>;

fn path(module: usize) -> Utf8PathBuf {
    format!("/no-such-project/{module}.mjs").into()
}

impl Program {
    fn random(random: &mut Rng) -> Self {
        let count = random.usize(1..40);
        let has_cycles = random.bool();
        let module = |n: usize| {
            let first = if has_cycles { 0 } else { n + 1 };
            let mut others: Vec<usize> = (first..count).collect();
            random.shuffle(&mut others);
            let mut imports: Vec<usize> = others.into_iter().take(random.usize(..6)).collect();
            let calls = imports.split_off(imports.len() * 2 / 3).into_iter();
            let mode = |to: usize| if to.is_multiple_of(2) { Mode::Import } else { Mode::Require };
            (imports, calls.map(|to| (to, mode(to))).collect())
        };
        Self((0..count).map(module).collect())
    }

    fn needs(&self, module: usize) -> impl Iterator<Item = usize> {
        let (imports, calls) = &self.0[module];
        let required = calls.iter().filter(|(_, mode)| *mode == Mode::Require).map(|(to, _)| to);
        imports.iter().chain(required).copied()
    }

    fn reaches(&self, from: usize, to: usize) -> bool {
        let (mut seen, mut pending) = (vec![false; self.0.len()], vec![from]);
        while let Some(module) = pending.pop() {
            if !std::mem::replace(&mut seen[module], true) {
                pending.extend(self.needs(module));
            }
        }
        seen[to]
    }

    fn module_update(&self, module: usize) -> Update {
        let mut interface = Interface::default();
        interface.declare(&format!("v{module}"));
        for (request, to) in (0..).zip(&self.0[module].0) {
            interface
                .requests
                .push(Request { specifier: format!("./{to}"), attributes: String::new() });
            let name = (to % 3 != 0).then(|| format!("v{to}"));
            interface.exports.insert(format!("from{to}"), Export::Forward(request, name.clone()));
            interface.imports.push(Import { request, name, variable: request + 1 });
            interface.stars.extend((to % 2 == 0).then_some(request));
        }
        let fact = Fact::Content(Digest::of(&module.to_le_bytes()));
        let file = Arc::new(Observation { path: path(module), fact, stamp: None });
        let source = Source {
            format: Format::Module,
            text: "".into(),
            has_bom: false,
            file,
            format_facts: Some(vec![]),
        };
        let key = source.key().unwrap();
        let payload =
            Payload { engine: ENGINE, source: key, interface, strings: vec![], code: &[] };
        Update::Module { source, payload: Some(Arc::new(payload.encode())) }
    }

    /// The graph and the table, from updates that arrive in a random order.
    fn assemble(&self, random: &mut Rng) -> [Vec<u8>; 2] {
        let mut modules: Vec<_> = (0..self.0.len()).map(|n| self.module_update(n)).collect();
        let mut answers = Vec::new();
        for (from, (imports, calls)) in self.0.iter().enumerate() {
            for (to, mode) in imports.iter().map(|&to| (to, Mode::Import)).chain(calls.clone()) {
                let fact = Fact::Is(Entry::Link(format!("{to}.mjs")));
                let link = Observation { path: path(to).with_extension(""), fact, stamp: None };
                let answer = Answer { target: path(to), climb: 0, facts: vec![Arc::new(link)] };
                answers.push(Update::Answer {
                    importer: path(from),
                    specifier: format!("./{to}"),
                    mode,
                    answer,
                });
            }
        }
        random.shuffle(&mut modules);
        random.shuffle(&mut answers);
        let mut draft = Draft::default();
        modules.into_iter().chain(answers).for_each(|update| draft.apply(update, Day(0)));
        let assembly = assemble(&draft, ENGINE, &Root::of(&path(0)), &path(0)).unwrap();
        [assembly.graph.into_inner(), assembly.strings.into_inner()]
    }
}

#[test]
fn the_layout_is_a_deterministic_permutation_with_dependencies_first() {
    let (mut in_order, mut in_cycles) = (0, 0);
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let program = Program::random(random);
        let [graph, strings] = program.assemble(random);
        assert!([graph.clone(), strings.clone()] == program.assemble(random), "seed {seed}");

        let strings = DecodedStrings::new(&strings).unwrap();
        let graph = Graph::read(&graph, strings.table()).unwrap();
        let number = |module| graph.path(module).trim_end_matches(".mjs").parse().unwrap();
        let layout: Vec<usize> = graph.modules().map(number).collect();
        let mut sorted = layout.clone();
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(0..program.0.len()), "seed {seed}");

        let position = |module| layout.iter().position(|&placed| placed == module);
        for module in 0..program.0.len() {
            for needed in program.needs(module) {
                if position(needed) < position(module) {
                    in_order += 1;
                } else {
                    assert!(
                        program.reaches(needed, module),
                        "seed {seed}: {module} before {needed}"
                    );
                    in_cycles += 1;
                }
            }
            // All that the entry needs lies together, up to the entry itself.
            assert_eq!(position(module) <= position(0), program.reaches(0, module), "seed {seed}");
        }
    }
    assert!(in_order > 1000 && in_cycles > 100, "{in_order} and {in_cycles}");
}

#[test]
fn a_module_that_goes_unused_for_a_month_drops_out() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = Draft::default();
    let paths =
        ["used", "unused"].map(|name| Utf8PathBuf::try_from(folder.path().join(name)).unwrap());
    for path in paths.clone() {
        std::fs::write(&path, "1").unwrap();
        let file =
            Arc::new(Observation { path, fact: Fact::Content(Digest::of(b"1")), stamp: None });
        let source = Source {
            format: Format::Json,
            text: "1".into(),
            has_bom: false,
            file,
            format_facts: Some(vec![]),
        };
        draft.apply(Update::Module { source, payload: None }, Day(100));
    }
    draft.apply(Update::Used(paths[0].clone()), Day(120));
    draft.prune(Day(130));
    assert_eq!(draft.modules.len(), 2);
    draft.prune(Day(131));
    assert!(draft.modules.keys().eq([paths[0].as_str()]));
}
