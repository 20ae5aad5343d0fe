//! Starts Node again in the same process.

#![allow(unsafe_code, reason = "the descriptors are known only by their numbers")]

use std::{io, os::unix::process::CommandExt, process::Command};

/// Node marks every descriptor up to this one close-on-exec, and those after it up to the first gap.
const ALWAYS_MARKED: i32 = 15;

/// Returns only if it fails.
pub fn restart(file: &str, argv0: &str, arguments: &[String]) -> io::Error {
    // Node's own few cannot be told from those that it inherited. The next Node marks them again.
    for number in 0..i32::MAX {
        // SAFETY: the call changes one flag and closes nothing, and fails if the number is not open.
        if unsafe { libc::fcntl(number, libc::F_SETFD, 0) } < 0 && number > ALWAYS_MARKED {
            break;
        }
    }
    Command::new(file).arg0(argv0).args(arguments).exec()
}
