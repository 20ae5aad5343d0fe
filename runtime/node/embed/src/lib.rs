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
        // Only metadata was built, as under `cargo check`, so no binary will come of this.
        None => r#"(b"", "")"#.into(),
    };
    code.parse().expect("this is an expression")
}
