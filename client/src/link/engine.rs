//! What the client needs from an engine.

use camino::Utf8Path;
use preheat_proto::EngineId;

use crate::{
    format::{Graph, Image, Malformed, ModuleId, Ordinal},
    report::{Rates, Setup},
};

/// An engine's linker. It runs on any thread, and never compiles.
pub trait Engine: Send + Sync {
    /// The id that its payloads and images are kept under.
    fn id(&self) -> EngineId;

    /// What to tell the user of it.
    fn setup(&self) -> Setup {
        Setup::default()
    }

    /// What an image saves, for the estimate in a report. Without rates, only costs are counted.
    fn rates(&self) -> Rates {
        Rates::default()
    }

    /// Whether the image's `module`, whose file is at `path`, will run without being compiled.
    fn has_code(&self, _image: &Image, _module: ModuleId, _path: &Utf8Path) -> bool {
        true
    }

    /// Tells apart images that are linked differently from the same payloads.
    fn variant(&self) -> &str {
        ""
    }

    /// Names this linker and the version of its sections, if a fetcher that has the same may link
    /// on its behalf.
    fn linker_name(&self) -> Option<String> {
        None
    }

    /// Makes the engine's sections of an image. `objects` has an item for each of the graph's
    /// modules: `None` for JSON, and for a module that the image will lack.
    fn link(&self, graph: &Graph, objects: &[Option<Object>]) -> Result<Vec<Vec<u8>>, Malformed>;
}

/// One payload, ready to be linked.
pub struct Object<'a> {
    /// The engine's part of the payload.
    pub code: &'a [u8],
    /// For each of the payload's strings, its number in the program's table.
    pub ordinals: Vec<Ordinal>,
    /// The source text that the image will hold.
    pub text: &'a str,
}
