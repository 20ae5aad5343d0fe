//! Compiles QuickJS-ng with Preheat's additions.
//!
//! The public API cannot run code in place or pin atoms, so `c/engine.c` includes the engine's
//! source and adds to it. It defines every engine symbol, and is linked whole, so the copy that
//! `rquickjs-sys` compiles is never pulled in.

mod hooks;
mod source;

use std::{env, fs, path::PathBuf};

const OTHER_ENGINE_FILES: [&str; 3] = ["libregexp.c", "libunicode.c", "dtoa.c"];
/// These change struct layouts, so they are part of the engine id.
const DEFINES: [&str; 2] = ["NDEBUG", "_GNU_SOURCE"];

fn main() -> std::io::Result<()> {
    println!("cargo:rerun-if-changed=c");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let engine = source::folder()?;
    let hooked = hooks::apply(fs::read_to_string(engine.join("quickjs.c"))?);
    fs::write(out.join("quickjs-hooked.c"), &hooked)?;

    let mut ours: Vec<_> =
        fs::read_dir("c")?.map(|file| Ok(file?.path())).collect::<Result<_, std::io::Error>>()?;
    ours.sort();
    let mut build_hash = blake3::Hasher::new();
    build_hash.update(hooked.as_bytes()).update(DEFINES.concat().as_bytes());
    build_hash.update(env::var("TARGET").expect("Cargo sets TARGET").as_bytes());
    for file in ours.into_iter().chain(OTHER_ENGINE_FILES.map(|name| engine.join(name))) {
        build_hash.update(&fs::read(file)?);
    }
    println!("cargo:rustc-env=PREHEAT_ENGINE_BUILD={}", build_hash.finalize());

    let mut build = cc::Build::new();
    for name in DEFINES {
        build.define(name, None);
    }
    // Unoptimised, the interpreter is too slow for real packages, and its frames too large.
    if env::var("OPT_LEVEL").as_deref() == Ok("0") {
        build.opt_level(1).debug(false).define("PH_CHECKABLE", None);
    }
    build
        .includes([&out, &engine])
        .extra_warnings(false)
        // The engine has variables that only its assertions read.
        .flag("-Wno-unused-but-set-variable")
        // Position-independent code may otherwise not inline the engine's public functions.
        .flag_if_supported("-fno-semantic-interposition")
        .file("c/engine.c")
        .files(OTHER_ENGINE_FILES.map(|name| engine.join(name)))
        .link_lib_modifier("+whole-archive")
        .compile("preheat_engine");
    Ok(())
}
