//! The embedded runtime's sections of an image, and the id that they are valid under.

mod direct;

use std::sync::LazyLock;

use preheat_client::{Engine, Graph, Malformed, Object, Setup, Span};
use preheat_proto::{Digest, EngineId};
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout};

use self::direct::DirectLinker;
pub(crate) use self::direct::LinkRow;
use crate::{engine::build_atoms, object::ObjectCode};

/// Changes whenever the Rust side changes what a payload or a section holds. The build hash
/// covers the C side.
const FORMAT_VERSION: u32 = 1;

/// The sections, in order.
pub(crate) mod section {
    /// A [`super::Placement`] for each module.
    pub const PLACEMENTS: usize = 0;
    /// The atom of each ordinal, as `u32`, or 0 for a string that is no identifier.
    pub const ATOMS: usize = 1;
    /// Drawn in `c/atoms.c`, as is the next.
    pub const ATOM_TABLE: usize = 2;
    pub const STRING_RECORDS: usize = 3;
    /// A [`super::LinkRow`] for each direct link.
    pub const LINKS: usize = 4;
    /// The variables that only direct links refer to, as `u32`.
    pub const HIDDEN: usize = 5;
    /// Each module's code, drawn in `c/code.h`. Then, for those with direct links, a copy without.
    pub const CODE: usize = 6;
    /// Each module's line tables, which only stack traces read.
    pub const LINES: usize = 7;
}

/// Where a module's code lies.
#[derive(FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub(crate) struct Placement {
    pub weight: u64,
    pub code: u32,
    /// The same as `code`, unless that has direct links.
    pub code_without_links: u32,
    pub length: u32,
    pub lines: u32,
    pub root: u32,
    pub links: Span,
    pub hidden: Span,
    pub awaits: u16,
    pub is_present: u16,
}

/// Covers the engine's source, Preheat's C, the defines, the target and this crate's version.
pub(crate) fn engine_id() -> EngineId {
    static ID: LazyLock<EngineId> = LazyLock::new(|| {
        let (build, version) = (env!("PREHEAT_ENGINE_BUILD"), env!("CARGO_PKG_VERSION"));
        let parts = [build.as_bytes(), version.as_bytes(), &FORMAT_VERSION.to_le_bytes()];
        EngineId(Digest::of_parts("preheat quickjs engine", &parts))
    });
    *ID
}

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
        let mut without_links = Vec::new();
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

            let linked =
                self.direct_link.then(|| direct.link(module, (own, object.root))).flatten();
            if let Some(linked) = &linked {
                without_links.push((module, own.to_vec()));
                own.copy_from_slice(linked.code.as_bytes());
            }
            let (links, hidden) = linked.map(|it| (it.links, it.hidden)).unwrap_or_default();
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
        for (module, copy) in without_links {
            placements[module.index()].code_without_links = code.len() as u32;
            code.extend(copy);
        }
        let (links, hidden) = direct.into_sections();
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
