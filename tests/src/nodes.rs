//! The releases of Node.js that `tests/nodes` installs.

use std::path::{Path, PathBuf};

/// The folder to put first on `PATH` for Node 18, 20, 22, 24 or 26. Panics if it is not installed.
pub fn node_folder(major: u32) -> PathBuf {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let nodes = Path::new(env!("CARGO_MANIFEST_DIR")).join("nodes");
    let folder = nodes.join(format!("node_modules/node-{major}-linux-{processor}/bin"));
    assert!(folder.join("node").is_file(), "no Node {major} in {}: run tests/run", nodes.display());
    folder
}
