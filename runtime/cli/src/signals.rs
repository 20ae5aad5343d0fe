//! Keeps a failed write from ending this process, and hides that from the programs that it runs.
//!
//! `exec` resets a signal that has a handler to its default, and leaves an ignored one ignored.

#![allow(unsafe_code, reason = "signal dispositions")]

use std::{
    ffi::c_int,
    mem,
    os::unix::process::CommandExt,
    process::Command,
    ptr,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

use libc::{SIG_IGN, SIGPIPE, SIGXFSZ};

static CALLER_IGNORES_SIGPIPE: AtomicBool = AtomicBool::new(false);

/// Rust's start-up ignores SIGPIPE and forgets what the caller had set, which a command of
/// `preheat exec` has to inherit. Only a constructor can still see it.
// SAFETY: this section holds pointers to C functions, and this one only reads and stores a flag.
#[cfg(target_os = "linux")]
#[unsafe(link_section = ".init_array")]
#[used]
static NOTE_SIGPIPE: extern "C" fn() = {
    extern "C" fn note() {
        CALLER_IGNORES_SIGPIPE.store(is_ignored(SIGPIPE), Relaxed);
    }
    note
};

/// Makes a write beyond `ulimit -f` fail with an error, as one to a full disk does.
pub fn survive_size_limit() {
    extern "C" fn carry_on(_: c_int) {}
    if !is_ignored(SIGXFSZ) {
        // SAFETY: the handler does nothing.
        unsafe { libc::signal(SIGXFSZ, carry_on as *const () as libc::sighandler_t) };
    }
}

/// Has `command` ignore SIGPIPE, and each of `others`, if this process's caller did. Call it before
/// handling those. `Command` by itself always resets SIGPIPE.
pub fn keep_ignored(command: &mut Command, others: &[c_int]) {
    let mut ignored: Vec<_> = others.iter().copied().filter(|&signal| is_ignored(signal)).collect();
    ignored.extend(CALLER_IGNORES_SIGPIPE.load(Relaxed).then_some(SIGPIPE));
    // SAFETY: the closure allocates nothing, and `signal` may be called between `fork` and `exec`.
    unsafe {
        command.pre_exec(move || {
            for &signal in &ignored {
                libc::signal(signal, SIG_IGN);
            }
            Ok(())
        })
    };
}

pub fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only fills that in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == SIG_IGN
    }
}
