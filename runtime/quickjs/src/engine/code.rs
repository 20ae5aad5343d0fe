//! Executables: code that lies outside the engine's heap, in an image or in a copy, and that any
//! number of records can run.

#![allow(unsafe_code, reason = "calls into `functions.c`, `links.c` and `pacing.c`")]

use std::{any::Any, ffi::c_void, sync::Arc};

use preheat_client::{Payload, Syntax};
use rquickjs::{Ctx, Error, Result, Value, qjs};
use zerocopy::IntoBytes;

use super::ffi::{self, owned, raw, succeeded};
use super::{Atom, FileName, Module};
use crate::format::object::{ObjectCode, Written};

/// The bytecode of the function that wraps a CommonJS module.
pub(crate) struct Wrapper<'js>(pub(super) Value<'js>);

/// The top-level code of one record. It must be passed to [`super::Owner::adopt`].
pub(crate) enum Instance<'js> {
    Module(Module),
    Wrapper(Wrapper<'js>),
}

/// One module's code. It is what `write.c` wrote, with the atoms of the runtime that it was made
/// for, and it lives as long as that runtime.
#[derive(Clone, Copy)]
pub(crate) struct Executable {
    pub(super) unit: ffi::Unit,
    pub(super) length: usize,
    pub(super) root: u32,
    pub(super) awaits: bool,
    pub(super) syntax: Syntax,
}

/// Tells executables apart. Code is never freed while its runtime lives, so its address will do.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct CodeId(usize);

/// If this fails, it leaks `value`, because the engine may refer to it already.
pub(super) fn keep_until_runtime_ends(ctx: &Ctx<'_>, value: Box<dyn Any>) -> Result<()> {
    unsafe extern "C" fn release(_: *mut qjs::JSRuntime, value: *mut c_void) {
        // SAFETY: this is the box made below, and the engine calls each finalizer once.
        drop(unsafe { Box::from_raw(value.cast::<Box<dyn Any>>()) });
    }
    let value = Box::into_raw(Box::new(value)).cast();
    // SAFETY: finalizers run last, when the engine has freed its functions and atoms.
    let status = unsafe { qjs::JS_AddRuntimeFinalizer(ffi::runtime(ctx), Some(release), value) };
    succeeded(status).map_err(|_| Error::Allocation)
}

/// The engine reads its tables in place, so a copy of code must be aligned.
pub(super) fn aligned(code: &[u8]) -> Vec<u32> {
    let mut copy = vec![0u32; code.len() / 4];
    copy.as_mut_bytes().copy_from_slice(code);
    copy
}

fn keep_unit(ctx: &Ctx<'_>, code: Vec<u32>, lines: Vec<u8>, text: Arc<str>) -> Result<ffi::Unit> {
    let unit = ffi::Unit::new(code.as_ptr().cast(), lines.as_ptr(), text.as_ptr());
    keep_until_runtime_ends(ctx, Box::new((code, lines, text)))?;
    Ok(unit)
}

impl Executable {
    /// Copies a verified payload's code, and puts this runtime's atoms in it. The object must
    /// have passed [`ObjectCode::decode`] for this payload and this text.
    pub fn of_payload(
        ctx: &Ctx<'_>,
        payload: &Payload,
        object: &ObjectCode,
        text: Arc<str>,
    ) -> Result<Self> {
        let atoms = payload.strings.iter().map(|string| Atom::new(ctx, string));
        let atoms = atoms.collect::<Result<Vec<_>>>()?;
        let mut code = aligned(object.code);
        object.relocate(code.as_mut_bytes(), |string| atoms[string].0);
        let unit = keep_unit(ctx, code, object.lines.to_vec(), text)?;
        add_weight(ctx, object.weight.saturating_sub(object.code.len() as u64));
        let ObjectCode { root, awaits, code, .. } = *object;
        Ok(Self { unit, length: code.len(), root, awaits, syntax: payload.interface.syntax })
    }

    /// Copies the code that was just compiled from `text`. The compiled form must still be alive.
    pub fn of_written(
        ctx: &Ctx<'_>,
        written: &Written,
        syntax: Syntax,
        text: Arc<str>,
    ) -> Result<Self> {
        for atom in written.atoms() {
            // SAFETY: the compiled form holds the atom. This reference is never given back.
            unsafe { qjs::JS_DupAtom(raw(ctx), atom) };
        }
        let unit = keep_unit(ctx, aligned(&written.code), written.lines.clone(), text)?;
        let Written { root, awaits, ref code, .. } = *written;
        Ok(Self { unit, length: code.len(), root, awaits, syntax })
    }

    pub fn id(&self) -> CodeId {
        CodeId(self.unit.code.addr())
    }

    /// The code, and the offset of its root function.
    pub fn code(&self) -> (&[u8], u32) {
        // SAFETY: see `Executable`. Its code is never written to.
        (unsafe { std::slice::from_raw_parts(self.unit.code, self.length) }, self.root)
    }

    /// The same module, with the code that a [`super::Rewriter`] has given direct links.
    pub fn with_code(&self, ctx: &Ctx<'_>, code: Vec<u32>) -> Result<Self> {
        let unit = ffi::Unit::new(code.as_ptr().cast(), self.unit.lines, self.unit.text);
        keep_until_runtime_ends(ctx, Box::new(code))?;
        Ok(Self { unit, ..*self })
    }

    /// Makes `module` run this code. It must be of the same source, and not prepared yet.
    pub fn replace_code_of(&self, ctx: &Ctx<'_>, module: Module) -> Result<()> {
        // SAFETY: see `Executable` and `Module`. C refuses a module that has variables.
        succeeded(unsafe {
            ffi::ph_replace_code(raw(ctx), module.0.as_ptr(), &self.unit, self.root)
        })
    }

    /// Makes a root function. The context must be of the runtime that this was made for.
    pub fn instantiate<'js>(&self, ctx: &Ctx<'js>, name: &FileName) -> Result<Instance<'js>> {
        // SAFETY: see `Executable`. A loader refuses a program of another runtime.
        unsafe {
            let bytecode = ffi::ph_decode_function(raw(ctx), &self.unit, self.root, name.atom);
            let bytecode = owned(ctx, bytecode)?;
            if self.syntax != Syntax::Module {
                return Ok(Instance::Wrapper(Wrapper(bytecode)));
            }
            let module = ffi::ph_new_module(raw(ctx), name.atom, bytecode.as_raw(), self.awaits);
            Module::made(module).map(Instance::Module)
        }
    }
}

/// Counts code outside the heap as if it were on it, so that the collector runs no more often
/// than it does with the cache off.
pub(super) fn add_weight(ctx: &Ctx<'_>, weight: u64) {
    // SAFETY: a context's runtime is alive.
    unsafe { ffi::ph_add_weight(ffi::runtime(ctx), weight as usize) }
}

/// Makes allocations fail once the engine's heap has this size.
pub(crate) fn limit_memory(ctx: &Ctx<'_>, bytes: usize) {
    // SAFETY: a context's runtime is alive. The engine takes 0 to mean no limit.
    unsafe { ffi::ph_limit_memory(ffi::runtime(ctx), bytes.max(1)) }
}

/// How often the collector has run by itself.
pub(crate) fn collections(ctx: &Ctx<'_>) -> u64 {
    // SAFETY: a context's runtime is alive.
    unsafe { ffi::ph_collections(ffi::runtime(ctx)) }
}
