//! Writes the files that Node loads, so that it never finds one half written.

use std::{
    fs::File,
    io::{self, Write},
    os::unix::fs::PermissionsExt,
    path::Path,
    time::{Duration, SystemTime},
};

use tempfile::NamedTempFile;

/// A file is given this time once it is known to be on the disk. Any later write replaces the time,
/// so it vouches for the content.
const INSTALLED: Duration = Duration::from_secs(1_000_000_000);

/// Writes a file whose name stands for its content, unless it is there and whole.
pub(crate) fn install(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if holds(path, bytes) { Ok(()) } else { replace(path, bytes, 0o644) }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let Some(found) = path.metadata().ok().filter(|found| found.len() == bytes.len() as u64) else {
        return false;
    };
    let vouching = SystemTime::UNIX_EPOCH + INSTALLED;
    if found.modified().is_ok_and(|time| time == vouching) {
        return true;
    }
    let is_same = fs_err::read(path).is_ok_and(|content| content == bytes);
    if is_same && let Ok(file) = File::open(path) {
        // Only now, since many stores are used once. If this fails, the next start compares again.
        let _ = file.sync_data().and_then(|()| file.set_modified(vouching));
    }
    is_same
}

pub(crate) fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let folder = path.parent().expect("a file's path has a folder");
    fs_err::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(PermissionsExt::from_mode(mode))?;
    file.persist(path)?;
    Ok(())
}
