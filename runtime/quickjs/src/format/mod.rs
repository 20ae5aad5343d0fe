//! What this runtime stores in a payload and in an image, and the id under which that is valid.

pub(crate) mod object;
pub(crate) mod section;

use std::sync::LazyLock;

use preheat_proto::{Digest, EngineId};

/// Raise this when the Rust changes what a payload or a section holds. A change to the C needs no
/// new version, because the build's hash covers it.
const FORMAT_VERSION: u32 = 1;

/// Covers the engine's source, Preheat's C, the defines, the target and this crate's version.
pub(crate) fn engine_id() -> EngineId {
    static ID: LazyLock<EngineId> = LazyLock::new(|| {
        let (build, version) = (env!("PREHEAT_ENGINE_BUILD"), env!("CARGO_PKG_VERSION"));
        let parts = [build.as_bytes(), version.as_bytes(), &FORMAT_VERSION.to_le_bytes()];
        EngineId(Digest::of_parts("preheat quickjs engine", &parts))
    });
    *ID
}
