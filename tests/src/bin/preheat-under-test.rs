//! The `preheat` command. Cargo only builds a package's own binaries for its tests.

fn main() -> std::process::ExitCode {
    preheat::main()
}
