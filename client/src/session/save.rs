//! Merges what a program learned into its current image.

use std::sync::Arc;

use crate::{
    Graph, Image,
    program::{Assembly, Draft, Lesson, Part, assemble, link},
    program_cache::{Fault, ProgramCache},
    project::Root,
    store::{Day, Linked, Lock, Record},
    strings::DecodedStrings,
};

/// Saves `lessons`, and says whether that took a new image.
pub(super) fn save(cache: &ProgramCache, lock: &Lock, lessons: Vec<Lesson>) -> Result<bool, Fault> {
    // Another process may have linked since this one started, so begin from what is there now.
    let current = cache.folder.open().unwrap_or_default();
    let mut draft = current.as_ref().map_or_else(Draft::default, |linked| cache.draft_of(linked));
    let today = Day::today();
    for lesson in lessons {
        if let Lesson::Module { source, payload: Some(payload) } = &lesson
            && let Some(key) = source.key()
        {
            cache.store.put_payload(key, payload)?;
        }
        draft.learn(lesson, today);
    }
    draft.prune(today);

    let root = Root::of(&cache.entry);
    let assembly = assemble(&draft, cache.engine.id(), &root, &cache.entry)?;
    let strings = DecodedStrings::new(&assembly.strings)?;
    let graph = Graph::read(&assembly.graph, strings.table())?;

    let current = current.filter(|linked| is_image_of(&linked.image, &assembly, &graph));
    let is_new = current.is_none();
    let (image, digest, shared_with) = match current {
        Some(Linked { image, record }) => (image, record.image, record.shared_with),
        None => {
            let parts: Vec<_> = (assembly.modules.iter())
                .map(|module| Some(Part { text: &module.text, payload: module.payload.as_deref() }))
                .collect();
            let bytes = link(&*cache.engine, cache.resolver, (&graph, &assembly.graph), &parts)?;
            (Arc::new(cache.folder.add_image(lock, &bytes)?), bytes.digest(), None)
        }
    };
    let record = Record {
        image: digest,
        image_stamp: image.stamp(),
        root,
        last_used: assembly.modules.iter().map(|module| module.last_used).collect(),
        stamps: assembly.stamps,
        shared_with,
    };
    cache.folder.commit(lock, &Linked { image, record })?;
    Ok(is_new)
}

fn is_image_of(image: &Image, assembly: &Assembly, graph: &Graph) -> bool {
    image.graph_bytes() == &*assembly.graph
        && image.graph().strings.iter().eq(graph.strings.iter())
        && graph.modules().all(|module| image.has(module))
}
