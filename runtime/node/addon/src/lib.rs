//! The native half of the loader: a thin bridge from JavaScript to `preheat-node`.
//!
//! `loader/addon.d.ts` declares it for the JavaScript half.

#![allow(missing_docs, reason = "napi's generated items have none; see `addon.d.ts`")]

mod external;
mod program;

use napi::bindgen_prelude::Uint8ArraySlice;
use napi_derive::napi;
use preheat_node::{Build, Thread, flags::Flags};

use crate::program::Cache;

/// The loader's JavaScript. From here it costs no file reads, and no other tool's hook sees it.
#[napi]
pub fn part(name: String) -> Option<&'static str> {
    macro_rules! parts {
        ($($file:literal),*) => {
            match name.strip_prefix("./")? {
                $($file => Some(include_str!(concat!("../../loader/", $file))),)*
                _ => None,
            }
        };
    }
    parts!(
        "start.cjs",
        "builtins.cjs",
        "preload-guard.cjs",
        "run.cjs",
        "v8-state.cjs",
        "foreign.cjs",
        "compile-cache.cjs",
        "require-resolve.cjs",
        "require-load.cjs",
        "require-function.cjs",
        "import-hooks.cjs",
        "import-switch.cjs",
        "urls.cjs"
    )
}

#[napi(object, object_to_js = false)]
pub struct Host {
    pub versions: String,
    pub node_options: String,
    pub exec_argv: Vec<String>,
    pub conditions: Vec<String>,
    pub knows_conditions: bool,
    pub folder: String,
}

#[napi]
pub fn attach(host: Host, probe: Uint8ArraySlice<'_>) -> Option<Cache> {
    let Host { versions, node_options, exec_argv, mut conditions, knows_conditions, folder } = host;
    let flags = Flags::new(&node_options, exec_argv);
    if !knows_conditions {
        conditions.extend(flags.conditions());
    }
    let build = Build { versions: &versions, probe: &probe };
    Thread::new(&build, &flags, conditions, folder.into()).map(Cache::new)
}
