//! The engine's internals behind safe functions. With `../c`, this is where the loader's `unsafe` is.

mod code;
mod compile;
mod ffi;
mod jobs;
mod links;
mod module;
mod owner;

#[cfg(feature = "tokio")]
pub(crate) use self::jobs::{culprit, has_jobs};
pub(crate) use self::{
    code::{Executable, InPlace, Instance, build_atoms, collections, limit_memory, new_context},
    compile::{Compiled, atom_bytes, check_script, compile_commonjs, compile_module, parse_json},
    jobs::{ContextId, JobScope, halt, halt_after, is_halted, lift_halt, mark_handled, retire},
    links::{LinkTarget, MAX_LINK_DEPTH, Rewriter},
    module::{Atom, FileName, Module, Target, fill_namespace, new_namespace},
    owner::Owner,
};
