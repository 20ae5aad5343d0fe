//! The loader's JavaScript, and its own bytecode: compiling it would be half of what it costs.
//!
//! From here it takes no file reads, and no other tool's hook sees it.

use std::sync::LazyLock;

use preheat_client::{Config, PayloadStore};
use preheat_proto::{Digest, EngineId, SourceKey, SourceKind, Verified};
use zerocopy::IntoBytes;

use crate::{
    engine::{V8Flags, executable},
    flags::Flags,
};

const KIND: SourceKind = SourceKind(17);

macro_rules! bundle {
    ($($file:literal),* $(,)?) => {
        concat!(
            "const parts = { __proto__: null,\n",
            $("'./", $file, "': (function (module, require) {", include_str!(concat!("../loader/", $file)), "}),\n",)*
            "}, module = {}; parts['./boot.cjs'](module); return module.exports.boot.bind(parts);",
        )
    };
}

/// The body of a function that takes `process`, which a program may replace, and gives
/// `boot` over a function for each file.
pub const LOADER: &str = bundle![
    "below-hooks.cjs",
    "boot.cjs",
    "builtins.cjs",
    "children.cjs",
    "compile-cache.cjs",
    "compiler.cjs",
    "exit.cjs",
    "foreign.cjs",
    "import-load.cjs",
    "import-resolve.cjs",
    "imports.cjs",
    "later.cjs",
    "link-async.cjs",
    "link-sync.cjs",
    "linker.cjs",
    "modules.cjs",
    "node-code.cjs",
    "old-v8.cjs",
    "require-load.cjs",
    "require-resolve.cjs",
    "run.cjs",
    "signals.cjs",
    "start.cjs",
    "trainer.cjs",
    "typescript.cjs",
    "units.cjs",
    "urls.cjs",
    "v8-state.cjs",
    "vm.cjs",
];

const _: () = assert!(LOADER.is_ascii(), "V8 reads it as Latin-1");

pub(crate) static LOADER_HASH: LazyLock<Digest> = LazyLock::new(|| Digest::of(LOADER.as_bytes()));

/// What a start can take from an earlier one of the same Node, if V8 accepts the bytecode.
pub struct LoaderBytecode {
    /// The bytecode of a probe, as in [`Build`](crate::Build).
    pub probe: Vec<u8>,
    /// The bytecode of [`LOADER`].
    pub bytecode: Vec<u8>,
}

impl LoaderBytecode {
    /// What was last saved for this executable, these `process.versions` and options of these names.
    pub fn load(config: &Config, versions: &str, flags: &Flags) -> Option<Self> {
        let (store, key) = place(config, versions, flags)?;
        let mut bytes = store.get(key)?.into_inner();
        let (probe, rest) = postcard::take_from_bytes(&bytes).ok()?;
        // The bytecode is the rest. A copy of it would have to fault in its own pages.
        bytes.drain(..bytes.len() - rest.len());
        Some(Self { probe, bytecode: bytes })
    }

    /// Saves it, unless V8's flags have changed since the probe.
    pub fn save(&self, config: &Config, versions: &str, flags: &Flags) {
        let is_coherent = V8Flags::of(&self.bytecode) == V8Flags::of(&self.probe);
        if let Some((store, key)) = place(config, versions, flags).filter(|_| is_coherent) {
            let mut bytes = postcard::to_stdvec(&self.probe).expect("a vector takes any value");
            bytes.extend_from_slice(&self.bytecode);
            // A store that cannot be written is reported when the program is saved.
            let _ = store.put(key, &Verified::made_here(bytes));
        }
    }
}

/// V8's flags are not known yet. The options' names stand in, so that most sets have their own place.
fn place(config: &Config, versions: &str, flags: &Flags) -> Option<(PayloadStore, SourceKey)> {
    let names = flags.names();
    let parts = [executable().ok()?.as_bytes(), versions.as_bytes(), names.as_bytes()];
    let id = EngineId(Digest::of_parts("preheat node loader bytecode", &parts));
    Some((PayloadStore::open(config, id)?, SourceKey { kind: KIND, hash: *LOADER_HASH }))
}
