//! Makes an image from a graph, its string table, payloads and local source text.

use preheat_proto::{ResolverId, Verified};

use super::{Engine, Object};
use crate::format::{Graph, Image, Interface, Interner, Malformed, ModuleId, Payload};

/// What one module brings to an image.
pub(crate) struct Part<'a> {
    pub text: &'a str,
    /// JSON has none.
    pub payload: Option<&'a Verified>,
}

/// Links `graph`, whose bytes are `graph_bytes`. `parts` has an item for each module; the image
/// lacks those that are `None`.
pub(crate) fn link_image<'a>(
    engine: &dyn Engine,
    resolver: ResolverId,
    (graph, graph_bytes): (&Graph, &[u8]),
    parts: &[Option<Part<'a>>],
) -> Result<Verified, Malformed> {
    let table = Interner::of(graph.strings)?;
    let malformed = |problem| Malformed { what: "program", problem };
    let object = |module: ModuleId, part: &Part<'a>| -> Result<Option<Object<'a>>, Malformed> {
        let payload = match (part.payload, graph.source_key(module)) {
            (Some(bytes), Some(key)) => Payload::decode(bytes, engine.id(), key)?,
            (None, None) if graph.interface(module) == Interface::json() => return Ok(None),
            _ => return Err(malformed("a module has no payload")),
        };
        if payload.interface != graph.interface(module) {
            return Err(malformed("the graph and a payload differ in imports or exports"));
        }
        let ordinals: Option<_> = payload.strings.iter().map(|string| table.find(string)).collect();
        let ordinals = ordinals.ok_or(malformed("the table lacks a payload's string"))?;
        Ok(Some(Object { code: payload.code, ordinals, text: part.text }))
    };
    let objects: Vec<Option<Object>> = (graph.modules().zip(parts))
        .map(|(module, part)| part.as_ref().map_or(Ok(None), |part| object(module, part)))
        .collect::<Result<_, _>>()?;

    let sections = engine.link(graph, &objects)?;
    let texts: Vec<_> = parts.iter().map(|part| part.as_ref().map(|part| part.text)).collect();
    Image::write((engine.id(), resolver), graph.strings, graph_bytes, &texts, &sections)
}
