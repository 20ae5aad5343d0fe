//! Orders a draft's modules, and writes its graph and string table.

use camino::Utf8Path;
use preheat_proto::{EngineId, Verified};
use rustc_hash::FxHashMap;

use super::{
    Draft, DraftModule,
    write_graph::{Node, write_graph},
};
use crate::{
    format::{Interface, Interner, Malformed, Mode, Payload, dependency_order},
    os::Stamp,
    project::Root,
};

/// A draft, ready to be linked or published. The same draft always gives the same bytes.
pub(crate) struct Assembly<'a> {
    pub graph: Verified,
    pub strings: Verified,
    /// In the graph's order.
    pub modules: Vec<&'a DraftModule>,
    /// For each of the graph's facts.
    pub stamps: Vec<Option<Stamp>>,
}

pub(crate) fn assemble<'a>(
    draft: &'a Draft,
    engine: EngineId,
    root: &Root,
    entry: &Utf8Path,
) -> Result<Assembly<'a>, Malformed> {
    let json = Interface::json();
    let payloads: Vec<Option<Payload>> = (draft.modules.values())
        .map(|module| {
            let payload = module.payload.as_ref().zip(module.key());
            payload.map(|(bytes, key)| Payload::decode(bytes, engine, key)).transpose()
        })
        .collect::<Result<_, _>>()?;

    let numbers: FxHashMap<&str, u32> = draft.modules.keys().map(String::as_str).zip(0..).collect();
    let nodes: Vec<Node> = (draft.modules.values().zip(&payloads))
        .map(|(module, payload)| {
            let answers = module.answers.iter().filter_map(|((specifier, mode), answer)| {
                let target = *numbers.get(answer.target.as_str())?;
                Some(((specifier.as_str(), *mode), (answer, target)))
            });
            let interface = payload.as_ref().map_or(&json, |payload| &payload.interface);
            Node { module, interface, answers: answers.collect() }
        })
        .collect();

    let entry = numbers.get(entry.as_str()).copied();
    let order = layout(&nodes, entry);
    let mut positions = vec![0; order.len()];
    for (position, &number) in (0u32..).zip(&order) {
        positions[number as usize] = position;
    }
    let mut nodes: Vec<(u32, Node)> = positions.iter().copied().zip(nodes).collect();
    nodes.sort_unstable_by_key(|(position, _)| *position);
    let mut nodes: Vec<Node> = nodes.into_iter().map(|(_, node)| node).collect();
    for (_, target) in nodes.iter_mut().flat_map(|node| node.answers.values_mut()) {
        *target = positions[*target as usize];
    }

    // The graph's strings come first, so that a start reads only the front of the table.
    let mut strings = Interner::default();
    let entry = entry.map(|number| positions[number as usize]);
    let (graph, stamps) = write_graph(&nodes, entry, root, &mut strings);
    for payload in order.iter().filter_map(|&number| payloads[number as usize].as_ref()) {
        for &string in &payload.strings {
            strings.intern(string);
        }
    }
    Ok(Assembly {
        graph: Verified::made_here(graph),
        strings: Verified::made_here(strings.encode()),
        modules: {
            let by_number: Vec<&DraftModule> = draft.modules.values().collect();
            order.iter().map(|&number| by_number[number as usize]).collect()
        },
        stamps,
    })
}

fn layout(nodes: &[Node], entry: Option<u32>) -> Vec<u32> {
    let called = |node: &Node, how: Mode| -> Vec<u32> {
        node.calls().filter(|(_, mode, ..)| *mode == how).map(|(.., target)| target).collect()
    };
    let needs = |node: &Node| node.targets().flatten().chain(called(node, Mode::Require)).collect();
    let needs: Vec<Vec<u32>> = nodes.iter().map(needs).collect();
    let may_need: Vec<Vec<u32>> = nodes.iter().map(|node| called(node, Mode::Import)).collect();
    dependency_order(entry, &needs, &may_need)
}
