//! The `preheat` command.

fn main() -> std::process::ExitCode {
    preheat::main()
}

/// `preheat node` can do without Rust's own start-up, which reads `/proc` to guard the stack.
// SAFETY: this section holds pointers to C functions. The one that gives Rust the arguments runs
// first, and without them this one leaves the work to `main`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code, reason = "running before `main`")]
#[unsafe(link_section = ".init_array")]
#[used]
static BEFORE_MAIN: extern "C" fn() = {
    extern "C" fn before_main() {
        // SAFETY: this installs no handler. Rust's start-up does the same, so that a warning which
        // nobody reads does not end the process.
        unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
        preheat::become_node_if_asked();
    }
    before_main
};
