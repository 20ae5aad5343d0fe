//! Seeded mutations of everything that is read from a server or a store.

use std::io::Write;

use fastrand::Rng;
use preheat_proto::{Digest, Manifest, PayloadRef, ResolverId, Verified};

use super::{ENGINE, Program, Update};
use crate::format::{DecodedStrings, Graph, Image, Interner, Mode, Payload, Seal};

const RESOLVER: ResolverId = ResolverId(Digest([2; 32]));

/// Changes one of the first `reach` bytes, and maybe what follows it.
fn mutated(whole: &[u8], reach: usize, random: &mut Rng) -> Vec<u8> {
    let mut bytes = whole.to_vec();
    // Counts and lengths lie at the start.
    let reach = if random.bool() { reach.min(160) } else { reach };
    let place = random.usize(..reach.min(bytes.len()));
    match random.u8(..8) {
        0 => bytes.truncate(place),
        1 => bytes[place..].iter_mut().take(4).for_each(|byte| *byte = 0xff),
        2 => bytes[place..].iter_mut().take(random.usize(1..12)).for_each(|b| *b = random.u8(..)),
        3 => drop(bytes.splice(place..place, [0xff, 0xff, 0xff, 0x7f])),
        _ => bytes[place] ^= 1 << random.u8(..8),
    }
    bytes
}

/// Gives `read` 3,000 mutations of what `write` makes. It says whether it accepted each.
#[track_caller]
fn assert_refused_or_harmless<T>(
    reach: usize,
    write: impl Fn(&Program, &mut Rng) -> (Vec<u8>, T),
    read: impl Fn(&[u8], &T) -> bool,
) {
    let mut refused = 0;
    for seed in 0..30 {
        let random = &mut Rng::with_seed(seed);
        let (whole, context) = write(&Program::random(random), random);
        assert!(read(&whole, &context), "seed {seed}");
        for _ in 0..100 {
            let bytes = mutated(&whole, reach, random);
            let memory =
                allocation_counter::measure(|| refused += u32::from(!read(&bytes, &context)));
            // serde trusts a declared length with up to 1 MiB.
            let allowed = (2 << 20) + 8 * bytes.len() as u64;
            assert!(memory.bytes_max <= allowed, "seed {seed}: {memory:?}");
        }
    }
    assert!(refused > 600, "only {refused} were refused");
}

/// Reads all that a start or a relink could.
fn read_everything(graph: &Graph) {
    graph.stays_within_root();
    (0..graph.fact_count()).for_each(|fact| drop(graph.fact(fact)));
    for module in graph.modules() {
        assert!(graph.interface(module).is_consistent());
        let _ = (graph.source_key(module), graph.edge(module, "./1", Mode::Import));
        let edges = graph.requests(module).iter().chain(graph.calls(module));
        let facts = edges.clone().flat_map(|edge| graph.edge_facts(edge));
        facts.chain(graph.format_facts(module)).for_each(|&fact| _ = graph.fact_path(fact));
        let properties = graph.namespace(module).unwrap_or_default();
        properties.iter().for_each(|property| _ = graph.strings.text(property.name));
        let slots =
            graph.imports(module).iter().map(|i| i.slot).chain(properties.iter().map(|p| p.slot));
        let targets =
            edges.filter_map(|edge| edge.target()).chain(slots.filter_map(|s| Some(s.get()?.0)));
        targets.chain(graph.entry()).for_each(|target| _ = graph.path(target));
    }
}

fn reads_program(graph: &[u8], strings: &[u8]) -> bool {
    let read = DecodedStrings::new(strings).and_then(|strings| {
        Interner::of(strings.table())?;
        Graph::read(graph, strings.table()).map(|graph| read_everything(&graph))
    });
    read.is_ok()
}

#[test]
fn a_mutated_graph() {
    let write = |program: &Program, random: &mut Rng| program.assemble(random).into();
    assert_refused_or_harmless(usize::MAX, write, |graph, strings: &Vec<u8>| {
        reads_program(graph, strings)
    });
}

#[test]
fn a_mutated_string_table() {
    let write = |program: &Program, random: &mut Rng| {
        let [graph, strings] = program.assemble(random);
        (strings, graph)
    };
    assert_refused_or_harmless(usize::MAX, write, |strings, graph| reads_program(graph, strings));
}

fn payload_of(program: &Program, module: usize) -> (PayloadRef, Vec<u8>) {
    let Update::Module { source, payload: Some(payload) } = program.module_update(module) else {
        unreachable!("every module has a payload")
    };
    (PayloadRef { source: source.key().unwrap(), payload: payload.digest() }, payload.to_vec())
}

#[test]
fn a_mutated_manifest() {
    let write = |program: &Program, random: &mut Rng| {
        let [graph, strings] = program.assemble(random).map(|blob| Digest::of(&blob));
        let payloads = (0..program.0.len()).map(|module| payload_of(program, module).0).collect();
        let key = preheat_proto::PublicKey([7; 32]);
        let signature = random.bool().then_some(preheat_proto::Signature { key, bytes: [8; 64] });
        (
            Manifest { engine: ENGINE, resolver: RESOLVER, graph, strings, payloads, signature }
                .encode(),
            (),
        )
    };
    assert_refused_or_harmless(usize::MAX, write, |bytes, ()| {
        Manifest::decode(bytes).inspect(|manifest| assert_eq!(manifest.encode(), bytes)).is_ok()
    });
}

#[test]
fn a_mutated_payload() {
    let write = |program: &Program, _: &mut Rng| {
        let (entry, bytes) = payload_of(program, 0);
        (bytes, entry.source)
    };
    assert_refused_or_harmless(usize::MAX, write, |bytes, &source| {
        Payload::decode(&Verified::made_here(bytes.to_vec()), ENGINE, source).is_ok()
    });
}

#[test]
fn a_mutated_image_header() {
    let write = |program: &Program, random: &mut Rng| {
        let [graph, strings] = program.assemble(random);
        let (strings, texts) =
            (DecodedStrings::new(&strings).unwrap(), vec![Some("text"); program.0.len()]);
        let image =
            Image::write((ENGINE, RESOLVER), strings.table(), &graph, &texts, &[vec![1; 9]]);
        let image = image.unwrap();
        (image.to_vec(), image)
    };
    // The framing of seven sections, and then the two ids.
    assert_refused_or_harmless(16 + 7 * 16 + 64, write, |bytes, image| {
        let open = |sealed: &Verified| {
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(bytes).unwrap();
            Image::open(file, (ENGINE, RESOLVER), Seal::new(None, sealed)).is_ok()
        };
        assert_eq!(open(image), bytes == &image[..]);
        // The reader is safe even where the seal was made to fit.
        open(&Verified::made_here(bytes.to_vec()))
    });
}
