//! The engine's internals behind safe functions. With `../c`, this is where the loader's `unsafe` is.

mod code;
mod compile;
mod ffi;
mod in_place;
mod jobs;
mod links;
mod module;
mod owner;

#[cfg(feature = "tokio")]
pub(crate) use self::jobs::{culprit, has_jobs};
pub(crate) use self::{
    code::{Executable, Instance, collections, limit_memory},
    compile::{Compiled, atom_bytes, check_script, compile_commonjs, compile_module, parse_json},
    ffi::{owned, raw},
    in_place::{InPlace, build_atoms, new_context},
    jobs::{ContextId, JobScope, halt, halt_after, is_halted, lift_halt, mark_handled, retire},
    links::{LinkTarget, MAX_LINK_DEPTH, Rewriter},
    module::{Atom, FileName, Module, Target, fill_namespace, new_namespace},
    owner::Owner,
};
