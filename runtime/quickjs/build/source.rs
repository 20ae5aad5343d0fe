//! Finds the engine's source, which `rquickjs-sys` unpacks but does not announce.

use std::{
    env, fs,
    path::{Path, PathBuf},
};

/// The BLAKE3 of the one `quickjs.c` that the hooks and the C files are written against.
const ENGINE_HASH: &str = "12bc1943d7686e72d9e2ef7759c2b982edfa841e66740c1f88b2ddaa94ab73ac";

/// `rquickjs-sys` is a build dependency, so its `OUT_DIR` lies beside this script's own folder.
/// Other versions may have left theirs there too, and another build of it may be under way.
pub fn folder() -> std::io::Result<PathBuf> {
    let script = env::current_exe()?;
    let builds = script.ancestors().nth(2).expect("a build script runs from the build folder");
    for build in fs::read_dir(builds)? {
        let unpacked = build?.path().join("out");
        if holds_the_engine(&unpacked) {
            return Ok(unpacked);
        }
    }
    panic!("no folder in {} holds the source of QuickJS-ng 0.18.0", builds.display())
}

fn holds_the_engine(folder: &Path) -> bool {
    // The library is made last, so every source file is whole by then.
    folder.join("libquickjs.a").exists()
        && fs::read(folder.join("quickjs.c"))
            .is_ok_and(|text| blake3::hash(&text).to_hex().as_str() == ENGINE_HASH)
}
