//! Writes under a limit on the size of files, as `ulimit -f` sets one.
//!
//! The kernel answers a write beyond the limit with SIGXFSZ, which ends a process by default. That
//! process may be a host's, so its signal handlers are not ours to change.

#![allow(unsafe_code, reason = "blocking a signal on one thread")]

use std::{
    fs::File,
    io::{self, Write},
    mem::MaybeUninit,
    panic::resume_unwind,
    ptr, thread,
};

use rustix::{
    io::Errno,
    process::{Resource, getrlimit},
};

fn limit() -> Option<u64> {
    getrlimit(Resource::Fsize).current
}

/// Fails as the write would, if this process may not make a file of this length.
pub(crate) fn check(length: u64) -> io::Result<()> {
    if limit().is_some_and(|limit| length > limit) { Err(Errno::FBIG.into()) } else { Ok(()) }
}

/// Writes to a file that was opened for appending, unless `bytes` would not fit as a whole.
pub(crate) fn append(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    if limit().is_none() {
        return file.write_all(bytes);
    }
    let found = file.metadata()?;
    if found.is_file() {
        check(found.len() + bytes.len() as u64)?;
    }
    // Another process may still append first. The signal then goes to the thread that writes, and
    // if that has it blocked, it ends with that thread.
    thread::scope(|scope| {
        let writer = thread::Builder::new().spawn_scoped(scope, || {
            block_the_signal();
            file.write_all(bytes)
        })?;
        writer.join().unwrap_or_else(|panic| resume_unwind(panic))
    })
}

fn block_the_signal() {
    let mut signals = MaybeUninit::uninit();
    // SAFETY: the first call initialises the set, and the last changes only this thread's mask.
    unsafe {
        libc::sigemptyset(signals.as_mut_ptr());
        libc::sigaddset(signals.as_mut_ptr(), libc::SIGXFSZ);
        libc::pthread_sigmask(libc::SIG_BLOCK, signals.as_ptr(), ptr::null_mut());
    }
}
