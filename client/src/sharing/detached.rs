//! Leaves publishing to a process of its own, so that one which has ended need not wait for it.

use std::{
    collections::HashSet, env, ffi::OsStr, io, path::Path, process::Command, time::Duration,
};

use crate::{os::run_detached, program::ProgramId, report::log};

/// The hidden subcommand of `preheat` that takes [`ProgramId`]s as JSON, and publishes each.
pub const PUBLISH_COMMAND: &str = "internal-publish";

/// The `preheat` command at `preheat`, with no other settings than `variables`.
pub(super) fn own_command<'a>(
    preheat: &Path,
    variables: impl Iterator<Item = (&'a str, &'a OsStr)>,
) -> Command {
    let mut command = Command::new(preheat);
    command.env_clear().envs(variables);
    // It may need this in order to start at all.
    command.envs(env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH", path)));
    command
}

/// Has the `preheat` command at `preheat` publish `programs`, with no other variables than these.
/// Where a detached process would stay a zombie, this waits for it, for at most `timeout`.
pub fn publish_detached<'a>(
    preheat: &Path,
    programs: impl IntoIterator<Item = ProgramId>,
    variables: impl Iterator<Item = (&'a str, &'a OsStr)>,
    timeout: Duration,
) -> io::Result<()> {
    let mut command = own_command(preheat, variables);
    command.arg(PUBLISH_COMMAND);
    for program in HashSet::<_>::from_iter(programs) {
        log(format_args!("leaving {} to a detached publisher", program.entry));
        command.arg(serde_json::to_string(&program)?);
    }
    run_detached(&mut command, timeout)
}
