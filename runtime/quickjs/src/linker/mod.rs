//! Links payloads into this runtime's sections of an image.

mod direct;

use std::time::Duration;

use preheat_client::{Engine, Graph, Malformed, Object, Rates, Setup};
use preheat_proto::EngineId;
use zerocopy::{FromZeros, IntoBytes};

use self::direct::DirectLinker;
use crate::engine::build_atoms;
use crate::format::{engine_id, object::ObjectCode, section::Placement};

pub(crate) struct QuickJs {
    pub direct_link: bool,
    pub conditions: Vec<String>,
}

impl Engine for QuickJs {
    fn id(&self) -> EngineId {
        engine_id()
    }

    fn setup(&self) -> Setup {
        let conditions = self.conditions.iter().map(|name| format!("--conditions={name}"));
        let options = conditions.chain(self.direct_link.then(|| "--direct-link".into())).collect();
        Setup {
            runtime: concat!("the embedded runtime ", env!("CARGO_PKG_VERSION")).into(),
            options,
        }
    }

    /// Fitted to the workloads of the benchmarks.
    fn rates(&self) -> Rates {
        Rates { byte: Duration::from_nanos(25), ..Rates::default() }
    }

    fn variant(&self) -> &str {
        if self.direct_link { "direct" } else { "" }
    }

    fn link(&self, graph: &Graph, objects: &[Option<Object>]) -> Result<Vec<Vec<u8>>, Malformed> {
        let (atoms, atom_table, string_records) = build_atoms(&identifiers(graph, objects))
            .ok_or(Malformed { what: "string table", problem: "too large for the engine" })?;

        let mut placements = Vec::with_capacity(objects.len());
        let mut code = Vec::with_capacity(objects.iter().flatten().map(|o| o.code.len()).sum());
        let mut lines = Vec::new();
        let mut direct = DirectLinker::new(graph, &atoms);
        for (module, object) in graph.modules().zip(objects) {
            let Some(Object { code: bytes, ordinals, text }) = object else {
                placements.push(Placement::new_zeroed());
                continue;
            };
            let object = ObjectCode::decode(bytes, ordinals.len(), text.len())?;
            let start = code.len();
            code.extend_from_slice(object.code);
            let own = &mut code[start..];
            object.relocate(own, |string| atoms[ordinals[string].index()]);

            let linked = self.direct_link.then(|| direct.link(module, own, object.root));
            let (links, hidden) = linked.flatten().unwrap_or_default();
            placements.push(Placement {
                weight: object.weight,
                code: start as u32,
                code_without_links: start as u32,
                length: own.len() as u32,
                lines: lines.len() as u32,
                root: object.root,
                links,
                hidden,
                awaits: object.awaits.into(),
                is_present: 1,
            });
            lines.extend_from_slice(object.lines);
        }
        for (module, copy) in direct.without_links {
            placements[module.index()].code_without_links = code.len() as u32;
            code.extend(copy);
        }
        let (links, hidden) = (direct.links.as_bytes().to_vec(), direct.hidden.as_bytes().to_vec());
        let (placements, atoms) = (placements.as_bytes().to_vec(), atoms.as_bytes().to_vec());
        Ok(vec![placements, atoms, atom_table, string_records, links, hidden, code, lines])
    }
}

/// The strings that code or a namespace uses. Paths and specifiers never become atoms.
fn identifiers<'a>(graph: &Graph<'a>, objects: &[Option<Object>]) -> Vec<Option<&'a [u8]>> {
    let in_code = objects.iter().flatten().flat_map(|object| object.ordinals.iter().copied());
    let namespaces = graph.modules().filter_map(|module| graph.namespace(module));
    let mut is_identifier = vec![false; graph.strings.count()];
    for ordinal in in_code.chain(namespaces.flatten().map(|property| property.name)) {
        is_identifier[ordinal.index()] = true;
    }
    graph.strings.iter().zip(is_identifier).map(|(text, is)| is.then_some(text)).collect()
}
