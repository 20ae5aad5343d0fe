//! The folders in which runtimes put what they need in order to be loaded.
//!
//! A service's unit file may name a loader's preload, and Node cannot start without that file. So a
//! loader's small files stay for good. Only the large ones are removed, without which the preload
//! steps aside.

use std::{
    fs::File,
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use walkdir::WalkDir;

use super::{
    files::{age, create_private_folder, note_use},
    open_baked, open_own,
    usage::{Usage, on_disk},
};

/// A loader's file of up to this length is never removed.
pub const LASTING_LOADER_FILE: usize = 16 << 10;
/// A loader that a process has used within this time is left whole.
const IN_USE: Duration = Duration::from_secs(2 * 3600);

/// The folder of the loader `id`, whose files take about `bytes`, in the store at `store`.
pub fn loader_folder(store: &Path, id: &str, bytes: usize) -> io::Result<PathBuf> {
    let store = open_own(store)?;
    let folder = store.join("loaders").join(id);
    if !folder.metadata().is_ok_and(|found| age(&found) < IN_USE) {
        // It is new, or may have been evicted.
        create_private_folder(&folder)?;
        Usage::of(&store).add(on_disk(bytes));
    }
    note_loader_use(&folder);
    Ok(folder)
}

/// The same in a store that is only read.
pub fn baked_loader(store: &Path, id: &str) -> io::Result<PathBuf> {
    Ok(open_baked(store)?.join("loaders").join(id))
}

/// Keeps the loader that `path` is part of from being evicted, if it lies in a store.
pub fn note_loader_use(path: &Path) {
    let is_loader = |folder: &&Path| folder.parent().is_some_and(|all| all.ends_with("v1/loaders"));
    if let Some(Ok(folder)) = path.ancestors().find(is_loader).map(File::open)
        && let Ok(found) = folder.metadata()
    {
        note_use(&folder, &found);
    }
}

pub(super) fn evict(folder: &Path) {
    if !folder.metadata().is_ok_and(|found| age(&found) >= IN_USE) {
        return;
    }
    for entry in WalkDir::new(folder).into_iter().flatten() {
        if entry.metadata().is_ok_and(|found| found.len() > LASTING_LOADER_FILE as u64) {
            let _ = fs_err::remove_file(entry.path());
        }
    }
}
