//! The loader's JavaScript, and its own bytecode: compiling it would be half of what it costs.
//!
//! From here it takes no file reads, and no other tool's hook sees it.

use preheat_client::Shelf;
use preheat_proto::{Digest, SourceKey, SourceKind, Verified};

use crate::Thread;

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
    "boot.cjs",
    "builtins.cjs",
    "compile-cache.cjs",
    "exit.cjs",
    "foreign.cjs",
    "import-hooks.cjs",
    "import-switch.cjs",
    "import-training.cjs",
    "preload-guard.cjs",
    "require-function.cjs",
    "require-load.cjs",
    "require-resolve.cjs",
    "run.cjs",
    "start.cjs",
    "urls.cjs",
    "v8-state.cjs",
];

fn key() -> SourceKey {
    SourceKey { kind: KIND, hash: Digest::of(LOADER.as_bytes()) }
}

impl Thread {
    /// The bytecode of [`LOADER`], if an earlier run has kept it.
    pub fn loader_bytecode(&self) -> Option<Vec<u8>> {
        Some(Shelf::open(self.config, self.engine)?.get(key())?.into_inner())
    }

    /// Keeps the bytecode of [`LOADER`], if it is right for this thread's start.
    pub fn keep_loader_bytecode(&self, bytecode: &[u8]) {
        let shelf = Shelf::open(self.config, self.engine);
        if let Some(shelf) =
            shelf.filter(|_| crate::engine::V8Flags::of(bytecode) == Some(self.v8_flags))
        {
            // A store that cannot be written is reported when the program is saved.
            let _ = shelf.put(key(), &Verified::made_here(bytecode.to_vec()));
        }
    }
}
