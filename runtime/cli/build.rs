//! Links the unwinder into the command, so that each start loads one shared library fewer.

fn main() {
    let target = std::env::var("TARGET").expect("Cargo names the target");
    if target.ends_with("-linux-gnu") {
        println!("cargo::rustc-link-lib=static:-bundle=gcc_eh");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
