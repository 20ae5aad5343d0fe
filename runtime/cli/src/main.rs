//! The `preheat` command.

fn main() -> std::process::ExitCode {
    preheat::signals::survive_size_limit();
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
        preheat::signals::survive_broken_pipes();
        preheat::signals::survive_size_limit();
        preheat::become_node_if_asked();
    }
    before_main
};
