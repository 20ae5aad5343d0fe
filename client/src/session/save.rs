//! Merges what a program learned into its current image.

use std::{panic::resume_unwind, sync::Arc, thread};

use crate::{
    Graph, Image,
    config::Exclusions,
    facts::Verdict,
    program::{Assembly, Draft, Lesson, Part, assemble, link},
    program_cache::{Fault, ProgramCache},
    project::Root,
    store::{Day, Linked, Lock, Record},
    strings::DecodedStrings,
};

/// Saves `lessons`, and says whether that took a new image.
pub(super) fn save(
    cache: &ProgramCache,
    lock: &Lock,
    mut lessons: Vec<Lesson>,
) -> Result<bool, Fault> {
    // Another process may have linked since this one started, so begin from what is there now.
    let current = cache.folder.open().unwrap_or_default();
    let draft_of = |linked| Draft::of(linked, |key| cache.sound_payload(key));
    let mut draft = current.as_ref().map_or_else(Draft::default, draft_of);
    let today = Day::today();
    let mut with_new_payloads = Vec::new();
    let mut has_other_code = false;
    // An answer needs its importer, which may have been learned after it.
    lessons.sort_by_key(|lesson| matches!(lesson, Lesson::Answer { .. }));
    for lesson in lessons {
        match &lesson {
            Lesson::Module { source, .. } => with_new_payloads.push(source.path().to_owned()),
            Lesson::Better { path, .. } => {
                has_other_code = true;
                with_new_payloads.push(path.clone());
            }
            Lesson::Answer { .. } | Lesson::Used(_) => {}
        }
        draft.learn(lesson, today);
    }
    note_evicted(cache, lock, current.as_ref(), &draft)?;
    let exclusions = Exclusions::new(&cache.config);
    draft.modules.retain(|path, _| !exclusions.cover(path.as_ref()));
    draft.prune(today);
    // Only now, so that a temporary file leaves nothing behind.
    let store_payloads = || {
        let modules = with_new_payloads.iter().filter_map(|path| draft.modules.get(path.as_str()));
        let mut payloads = modules.filter_map(|module| module.key().zip(module.payload.as_ref()));
        payloads.try_for_each(|(key, payload)| cache.store.put_payload(key, payload))
    };
    // A program that has ended waits for this, and each half takes about as long as the other.
    let (linked, is_new) = thread::scope(|scope| {
        let storing = thread::Builder::new().spawn_scoped(scope, store_payloads)?;
        let linked = link_draft(cache, lock, &draft, current.filter(|_| !has_other_code));
        storing.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        linked
    })?;
    cache.folder.commit(lock, &linked)?;
    Ok(is_new)
}

/// Keeps track of the modules that drop out only for want of a payload, so that no tag is made of
/// the rest as if that were all.
fn note_evicted(
    cache: &ProgramCache,
    lock: &Lock,
    current: Option<&Linked>,
    draft: &Draft,
) -> Result<(), Fault> {
    let noted = cache.folder.evicted().ok();
    let mut evicted = noted.clone().unwrap_or_default();
    if let Some(Linked { image, record }) = current {
        let graph = image.graph();
        for module in graph.modules().filter(|&module| image.has(module)) {
            let (path, fact) =
                (record.root.absolute(graph.path(module)), graph.source_fact(module));
            if !draft.modules.contains_key(path.as_str())
                && graph.fact(fact).check(path.as_str(), None) != Verdict::Fails
            {
                evicted.insert(path, record.last_used[module.index()]);
            }
        }
    }
    let today = Day::today();
    evicted.retain(|path, used| {
        !draft.modules.contains_key(path.as_str()) && !used.is_forgotten(today)
    });
    if noted.as_ref() != Some(&evicted) {
        cache.folder.put_evicted(lock, &evicted)?;
    }
    Ok(())
}

/// Gives the image of `draft`, and whether that is another than `current`.
fn link_draft(
    cache: &ProgramCache,
    lock: &Lock,
    draft: &Draft,
    current: Option<Linked>,
) -> Result<(Linked, bool), Fault> {
    let root = Root::of(&cache.entry);
    let assembly = assemble(draft, cache.engine.id(), &root, &cache.entry)?;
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
        about: cache.about(),
        image: digest,
        seal: image.seal(),
        root,
        last_used: assembly.modules.iter().map(|module| module.last_used).collect(),
        stamps: assembly.stamps,
        shared_with,
    };
    Ok((Linked { image, record }, is_new))
}

/// For a process that cannot wait to link: the next start at least compiles nothing.
pub(super) fn save_payloads(cache: &ProgramCache, lessons: &[Lesson]) -> Result<(), Fault> {
    for lesson in lessons {
        if let Lesson::Module { source, payload: Some(payload) } = lesson
            && let Some(key) = source.key().filter(|&key| !cache.store.has_payload(key))
        {
            cache.store.put_payload(key, payload)?;
        }
    }
    Ok(())
}

fn is_image_of(image: &Image, assembly: &Assembly, graph: &Graph) -> bool {
    image.graph_bytes() == &*assembly.graph
        && image.graph().strings.iter().eq(graph.strings.iter())
        && graph.modules().all(|module| image.has(module))
}
