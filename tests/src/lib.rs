//! What the whole-system tests and the benchmarks share.

pub mod measure;
mod memory;
mod nodes;
pub mod stock;

use std::{
    path::{Path, PathBuf},
    process::Command,
};

pub use memory::{Memory, Paused};
pub use nodes::node_folder;

/// The folder of programs over real npm packages. Panics if the packages are not installed.
pub fn workloads() -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("workloads");
    assert!(folder.join("node_modules").is_dir(), "run `npm ci` in {}", folder.display());
    folder.canonicalize().expect("the folder exists")
}

/// A command that none of the caller's `PREHEAT_*` and `NODE_*` variables reach.
pub fn isolated(program: impl AsRef<Path>) -> Command {
    let mut command = Command::new(program.as_ref());
    for (name, _) in std::env::vars_os() {
        if ["PREHEAT_", "NODE_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}
