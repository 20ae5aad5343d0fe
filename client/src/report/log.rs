//! `PREHEAT_LOG`: a line for each decision of the client.

use std::{
    fmt::Arguments,
    io::{self, Write},
    path::{self, Path, PathBuf},
    sync::OnceLock,
    time::Instant,
};

use crate::os::size_limit;

/// When the log began, and its file. Without a file, it goes to standard error.
static LOG: OnceLock<(Instant, Option<PathBuf>)> = OnceLock::new();

/// Logs to `target` for the rest of the process, unless there is a log already.
pub(crate) fn start_log(target: &Path) -> io::Result<()> {
    let file = (target != "-").then(|| path::absolute(target)).transpose()?;
    file.iter().try_for_each(|file| append_line(file, b""))?;
    LOG.get_or_init(|| (Instant::now(), file));
    Ok(())
}

pub(crate) fn log(decision: Arguments) {
    let Some((began, file)) = LOG.get() else { return };
    let decision = decision.to_string().replace(char::is_control, " ");
    let (process, ms) = (std::process::id(), began.elapsed().as_secs_f64() * 1000.0);
    let line = format!("preheat[{process}] {ms:.1} ms: {decision}\n");
    // The log only explains, so no start depends on it.
    let _ = match file {
        Some(file) => append_line(file, line.as_bytes()),
        None => io::stderr().write_all(line.as_bytes()),
    };
}

/// It takes one write, so that processes can share the file.
pub(super) fn append_line(file: &Path, line: &[u8]) -> io::Result<()> {
    let file = fs_err::OpenOptions::new().create(true).append(true).open(file)?;
    size_limit::append(file.file(), line)
}
