//! Node as one of the client's engines, and the id that its bytecode is valid under.

use std::{
    env,
    fs::File,
    io,
    os::unix::fs::FileExt,
    sync::{Arc, OnceLock},
    time::Duration,
};

use camino::Utf8Path;
use preheat_client::{Engine, Graph, Image, Malformed, ModuleId, Object, Rates, Setup, Syntax};
use preheat_proto::{Digest, EngineId};
use zerocopy::IntoBytes;

use crate::sections::{self, Placed};

/// Changes whenever a payload's code or an image's sections change.
const FORMAT_VERSION: u32 = 4;
/// V8 checks these first bytes of a cache: its own version, flags and snapshot.
const CHECKED_HEADER: usize = 20;

/// The Node that this process runs.
pub struct Build<'a> {
    /// `process.versions`, as JSON.
    pub versions: &'a str,
    /// The cache of a fixed function.
    pub probe: &'a [u8],
    /// What depends on its version.
    pub release: Release,
}

impl Build<'_> {
    /// Such as "24.1.0".
    pub(crate) fn version(&self) -> Option<&str> {
        #[derive(serde::Deserialize)]
        struct Versions<'a> {
            node: &'a str,
        }
        serde_json::from_str(self.versions).ok().map(|Versions { node }| node)
    }

    /// `v8.cachedDataVersionTag()` would not do. Builds whose caches crash each other have shared
    /// one, and it differs between CPUs, which bytecode does not depend on.
    pub(crate) fn id(&self) -> io::Result<EngineId> {
        let header = self.probe.get(..CHECKED_HEADER).filter(|header| is_bytecode(header));
        let header = header.ok_or(io::Error::other("V8's code cache has an unknown format"))?;
        let format = FORMAT_VERSION.to_le_bytes();
        let executable = executable()?;
        let parts = [&format[..], self.versions.as_bytes(), header, executable.as_bytes()];
        Ok(EngineId(Digest::of_parts("preheat node engine", &parts)))
    }
}

/// Covers the executable's size and first page, which holds its architecture and its build id.
pub(crate) fn executable() -> io::Result<&'static Digest> {
    static DIGEST: OnceLock<Digest> = OnceLock::new();
    if let Some(digest) = DIGEST.get() {
        return Ok(digest);
    }
    let file = File::open(env::current_exe()?)?;
    let mut first_page = [0; 4096];
    file.read_exact_at(&mut first_page, 0)?;
    let size = file.metadata()?.len().to_le_bytes();
    Ok(DIGEST.get_or_init(|| Digest::of_parts("preheat node executable", &[&first_page, &size])))
}

/// How this release of Node differs from others, from the table in `loader/register.cjs`.
#[derive(Clone, Copy)]
pub struct Release {
    /// Whether V8 keeps the file name that bytecode was made under.
    pub has_old_v8: bool,
    /// Whether Node looks only once for a `package.json` that is not there.
    pub remembers_missing_packages: bool,
}

fn is_bytecode(bytes: &[u8]) -> bool {
    bytes.get(2..4) == Some(&0xc0de_u16.to_le_bytes())
}

/// V8's hash of its flags, which a program can change while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct V8Flags(pub [u8; 4]);

impl V8Flags {
    /// The flags that were in force when `bytecode` was written.
    pub fn of(bytecode: &[u8]) -> Option<Self> {
        Some(Self(bytecode.get(12..16).filter(|_| is_bytecode(bytecode))?.try_into().ok()?))
    }
}

/// The linker for the Node with this id. It needs no Node to run.
pub fn linker(id: EngineId, setup: Setup) -> Arc<dyn Engine> {
    Arc::new(Node(id, setup))
}

struct Node(EngineId, Setup);

impl Engine for Node {
    fn id(&self) -> EngineId {
        self.0
    }

    fn setup(&self) -> Setup {
        self.1.clone()
    }

    /// Fitted to the workloads of the benchmarks.
    fn rates(&self) -> Rates {
        let micros = Duration::from_micros;
        Rates { module: micros(60), byte: Duration::from_nanos(14), request: micros(40) }
    }

    fn linker_name(&self) -> Option<String> {
        Some(format!("node {FORMAT_VERSION}"))
    }

    fn has_code(&self, image: &Image, module: ModuleId, path: &Utf8Path) -> bool {
        let is_data = image.graph().syntax(module) == Syntax::Json;
        is_data || Placed::new(image, module).code().fits(path)
    }

    fn link(&self, graph: &Graph, objects: &[Option<Object>]) -> Result<Vec<Vec<u8>>, Malformed> {
        sections::link(graph, objects)
    }
}
