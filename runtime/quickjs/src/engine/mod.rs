//! The engine's internals, behind safe functions. All of the crate's `unsafe` is in this folder.

mod atom;
mod code;
mod compile;
mod ffi;
mod in_place;
mod jobs;
mod links;
mod module;
mod owner;
mod value;

#[cfg(feature = "tokio")]
pub(crate) use self::jobs::{failed_context, has_jobs};
pub(crate) use self::{
    atom::{Atom, FileName, atom_bytes, build_atoms},
    code::{CodeId, Executable, Instance, collections, limit_memory},
    compile::{
        Compiled, attributes_text, check_script, compile_commonjs, compile_module, parse_json,
    },
    in_place::{InPlace, new_context},
    jobs::{
        ContextId, JobScope, free_context, halt, halt_after, is_halted, lift_halt, mark_handled,
    },
    links::{LinkTarget, Rewriter},
    module::{Module, Target, fill_namespace, new_namespace},
    owner::Owner,
    value::*,
};
