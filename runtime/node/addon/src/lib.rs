//! The native half of the loader: a thin bridge from JavaScript to `preheat-node`.
//!
//! `loader/addon.d.ts` declares it for the JavaScript half.

#![allow(missing_docs, reason = "napi's generated items have none; see `addon.d.ts`")]

mod cache;
mod descriptors;
mod external;
mod loading;

use napi::bindgen_prelude::Uint8ArraySlice;
use napi_derive::napi;
use preheat_node::{Build, Thread, flags::Flags};

use crate::cache::Cache;

#[napi]
pub fn attach(
    versions: String,
    probe: Uint8ArraySlice<'_>,
    node_options: String,
    exec_argv: Vec<String>,
    folder: String,
) -> Option<Cache> {
    let build = Build { versions: &versions, probe: &probe };
    Thread::new(&build, &Flags::new(&node_options, exec_argv), folder.into()).map(Cache::new)
}

#[napi]
pub fn keep_descriptors() {
    descriptors::keep_across_exec();
}
