//! The releases of Node.js that `tests/nodes` installs.

use std::{
    fmt::Display,
    path::{Path, PathBuf},
};

/// The folder to put first on `PATH` for the newest release of a line, such as 24, or for the first
/// with some behaviour, such as "24.12". Panics if it is not installed.
pub fn node_folder(release: impl Display) -> PathBuf {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    let nodes = Path::new(env!("CARGO_MANIFEST_DIR")).join("nodes");
    let folder = nodes.join(format!("node_modules/node-{release}-linux-{processor}/bin"));
    assert!(
        folder.join("node").is_file(),
        "no Node {release} in {}: run tests/run",
        nodes.display()
    );
    folder
}
