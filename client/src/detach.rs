//! Processes that finish a job after the one that started them has ended.

use std::{
    io,
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

/// Starts `command` such that it holds none of the caller's pipes open, and outlives a Ctrl-C at
/// the terminal.
pub fn spawn_detached(command: &mut Command) -> io::Result<Child> {
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.process_group(0).spawn()
}
