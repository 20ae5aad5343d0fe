//! Puts the addon into the binary, so that `cargo build` and `cargo install` give one whole file.
//!
//! Stable Cargo does not tell a crate where a dependency's shared library is. It does tell the
//! compiler where that dependency's rlib is, and the shared library lies beside it.

use std::{env, fs, path::Path};

use proc_macro::TokenStream;

/// Expands to `(bytes, hash)` of the addon. The caller must depend on `preheat-node-addon`.
#[proc_macro]
pub fn addon(_: TokenStream) -> TokenStream {
    let rlib = env::args().find_map(|argument| {
        let path = argument.strip_prefix("preheat_node_addon=")?;
        path.ends_with(".rlib").then(|| path.to_owned())
    });
    let code = match rlib {
        Some(rlib) => {
            let library = Path::new(&rlib).with_extension(env::consts::DLL_EXTENSION);
            let library = library.canonicalize().expect("Cargo built the addon beside its rlib");
            let hash = blake3::hash(&fs::read(&library).expect("the addon can be read"));
            format!("(include_bytes!({library:?}), {:?})", hash.to_hex().as_str())
        }
        None if builds_no_code() => r#"(b"", "")"#.into(),
        None => r#"compile_error!("Cargo has not named the built `preheat-node-addon`")"#.into(),
    };
    code.parse().expect("this is an expression")
}

/// As under `cargo check`, Clippy and rustdoc: the addon exists only as metadata, and no binary
/// can come of this compilation.
fn builds_no_code() -> bool {
    let has =
        |start: &str, part: &str| env::args().any(|it| it.starts_with(start) && it.contains(part));
    has("preheat_node_addon=", ".rmeta") && !has("--emit=", "link")
}
