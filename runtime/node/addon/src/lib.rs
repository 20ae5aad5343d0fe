//! The native half of the loader: a thin bridge from JavaScript to `preheat-node`.
//!
//! `loader/addon.d.ts` declares it for the JavaScript half.

#![allow(missing_docs, reason = "napi's generated items have none; see `addon.d.ts`")]

mod cache;
mod descriptors;
mod external;
mod loading;

use napi::bindgen_prelude::{Buffer, Uint8ArraySlice};
use napi_derive::napi;
use preheat_node::{Build, Compiled, LOADER, Thread, flags::Flags};

use crate::cache::Cache;

#[napi(object, object_to_js = false)]
pub struct Node {
    pub versions: String,
    pub node_options: String,
    pub exec_argv: Vec<String>,
}

impl Node {
    fn flags(&self) -> Flags {
        Flags::new(&self.node_options, self.exec_argv.clone())
    }
}

#[napi(object, object_from_js = false)]
pub struct Loader {
    pub text: &'static str,
    pub bytecode: Option<Buffer>,
    pub probe: Option<Buffer>,
}

#[napi]
pub fn recall_loader(node: Node) -> Loader {
    let kept = Compiled::recall(&node.versions, &node.flags());
    let (bytecode, probe) = kept.map(|kept| (kept.bytecode.into(), kept.probe.into())).unzip();
    Loader { text: LOADER, bytecode, probe }
}

#[napi]
pub fn keep_loader(node: Node, probe: Uint8ArraySlice<'_>, bytecode: Uint8ArraySlice<'_>) {
    Compiled { probe: probe.to_vec(), bytecode: bytecode.to_vec() }
        .keep(&node.versions, &node.flags());
}

#[napi]
pub fn attach(node: Node, probe: Uint8ArraySlice<'_>, folder: String) -> Option<Cache> {
    let build = Build { versions: &node.versions, probe: &probe };
    Thread::new(&build, &node.flags(), folder.into()).map(Cache::new)
}

#[napi]
pub fn keep_descriptors() {
    descriptors::keep_across_exec();
}
