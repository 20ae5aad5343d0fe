//! The engine's internals behind safe functions. With `../c`, this is where the loader's `unsafe` is.

mod code;
mod compile;
mod ffi;
mod module;

pub(crate) use self::{
    code::{Executable, InPlace, build_atoms, collections, load_relocated, new_context},
    compile::{Compiled, check_script, compile_commonjs, compile_module, parse_json},
    module::{
        Atom, Module, Target, fill_namespace, instantiate_wrapper, loader_object, new_namespace,
        set_loader_object,
    },
};
