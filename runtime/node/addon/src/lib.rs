//! The native half of the loader: it joins the JavaScript to `preheat-node` and to V8's compiler.
//!
//! `loader/addon.d.ts` declares it for the JavaScript half.

#![allow(missing_docs, reason = "napi's generated items have none; see `addon.d.ts`")]

mod cache;
mod descriptors;
mod external;
mod own_code;
mod v8;

use napi::{Env, Result};
use napi_derive::napi;
use preheat_node::{Thread, flags::Flags};

use crate::{cache::Cache, own_code::OwnCode};

#[napi(object, object_to_js = false)]
pub struct Node {
    pub versions: String,
    pub node_options: String,
    pub exec_argv: Vec<String>,
}

/// The loader's function, and the cache unless this thread has to run without.
pub type Loaded<'env> = (v8::Compiled<'env>, Option<Cache>);

#[napi]
pub fn load(env: &Env, node: Node, folder: String) -> Result<Option<Loaded<'_>>> {
    let flags = Flags::new(&node.node_options, node.exec_argv);
    let Some((compiled, own)) = OwnCode::compile(env, node.versions, flags)? else {
        return Ok(None);
    };
    let thread = Thread::new(&own.build(), &own.flags, folder.into());
    Ok(Some((compiled, thread.map(|thread| Cache::new(thread, own)))))
}

#[napi]
pub fn keep_descriptors() {
    descriptors::keep_across_exec();
}
