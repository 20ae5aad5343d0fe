//! Gives the engine code that it did not compile: in place from an image, or copied from a payload.

#![allow(unsafe_code, reason = "calls into `atoms.c`, `functions.c` and `pacing.c`")]

use std::{any::Any, ffi::c_void, ptr, sync::Arc};

use preheat_client::{Image, ModuleId, Ordinal, Syntax};
use rquickjs::{Context, Ctx, Error, Result, Runtime, qjs};
use zerocopy::{FromBytes, IntoBytes};

use super::{
    Atom, Module,
    ffi::{self, owned, raw, succeeded},
    module::Wrapper,
};
use crate::{
    linker::{Placement, section},
    object::ObjectCode,
};

/// One module's code, in one context.
pub(crate) enum Executable<'js> {
    Module(Module),
    Wrapper(Wrapper<'js>),
}

/// An image whose strings are its runtime's atoms, so that its code can run where it lies.
#[derive(Clone)]
pub(crate) struct InPlace(Arc<Image>);

/// Makes a runtime and its context, with `image`'s strings pinned.
pub(crate) fn new_context(image: Option<&Arc<Image>>) -> Result<(Context, Option<InPlace>)> {
    let Some(image) = image else { return Ok((Context::full(&Runtime::new()?)?, None)) };
    let mut records = image.private_engine_section(section::STRING_RECORDS)?;
    // SAFETY: `ph_build_atoms` wrote both sections, in an image that was verified and is for this
    // engine id. They outlive the runtime: on failure it drops first, and else it keeps them.
    let runtime = unsafe {
        let table = image.engine_section(section::ATOM_TABLE);
        ffi::ph_pin_in_next_runtime(table.as_ptr(), records.as_mut_ptr());
        let runtime = Runtime::new();
        ffi::ph_pin_in_next_runtime(ptr::null(), ptr::null_mut());
        runtime
    };
    let context = Context::full(&runtime?)?;
    context.with(|ctx| keep_until_runtime_ends(&ctx, Box::new((image.clone(), records))))?;
    Ok((context, Some(InPlace(image.clone()))))
}

/// On failure, `value` is leaked, because the engine may refer to it already.
fn keep_until_runtime_ends(ctx: &Ctx<'_>, value: Box<dyn Any>) -> Result<()> {
    unsafe extern "C" fn release(_: *mut qjs::JSRuntime, value: *mut c_void) {
        // SAFETY: this is the box made below, and the engine calls each finalizer once.
        drop(unsafe { Box::from_raw(value.cast::<Box<dyn Any>>()) });
    }
    let value = Box::into_raw(Box::new(value)).cast();
    // SAFETY: finalizers run last, when the engine has freed its functions and atoms.
    let status =
        unsafe { qjs::JS_AddRuntimeFinalizer(qjs::JS_GetRuntime(raw(ctx)), Some(release), value) };
    succeeded(status).map_err(|_| Error::Allocation)
}

impl InPlace {
    pub fn image(&self) -> &Image {
        &self.0
    }

    /// The atom of a name that is exported.
    pub fn atom(&self, name: Ordinal) -> Atom {
        let atoms = <[u32]>::ref_from_bytes(self.0.engine_section(section::ATOMS));
        Atom(atoms.expect("the linker wrote whole atoms")[name.index()])
    }

    /// Makes the root function of a JavaScript module that the image has.
    pub fn load<'js>(
        &self,
        ctx: &Ctx<'js>,
        module: ModuleId,
        name: Atom,
    ) -> Result<Executable<'js>> {
        let placements = <[Placement]>::ref_from_bytes(self.0.engine_section(section::PLACEMENTS));
        let placement = &placements.expect("the linker wrote whole rows")[module.index()];
        assert!(placement.is_present != 0, "the image has no code for this module");
        let unit = ffi::Unit {
            code: self.0.engine_section(section::CODE)[placement.code as usize..].as_ptr(),
            lines: self.0.engine_section(section::LINES)[placement.lines as usize..].as_ptr(),
            text: self.0.text(module).as_ptr(),
        };
        let (root, awaits) = (placement.root, placement.awaits != 0);
        let root = Root { offset: root, awaits, weight: placement.weight };
        // SAFETY: the runtime keeps the image, and has the atoms that the linker put in this code.
        unsafe { root.load(ctx, &unit, self.0.graph().syntax(module), name) }
    }
}

/// Loads a verified payload's code from a copy that has this runtime's `atoms` in it. The object
/// must have passed [`ObjectCode::decode`] for these atoms and this text.
pub(crate) fn load_relocated<'js>(
    ctx: &Ctx<'js>,
    (object, syntax): (&ObjectCode, Syntax),
    atoms: &[Atom],
    text: Arc<str>,
    name: Atom,
) -> Result<Executable<'js>> {
    // The engine reads its tables in place, so the copy must be aligned.
    let mut code = vec![0u32; object.code.len() / 4];
    code.as_mut_bytes().copy_from_slice(object.code);
    object.relocate(code.as_mut_bytes(), |string| atoms[string].0);
    let lines = object.lines.to_vec();
    let unit = ffi::Unit { code: code.as_ptr().cast(), lines: lines.as_ptr(), text: text.as_ptr() };
    keep_until_runtime_ends(ctx, Box::new((code, lines, text)))?;

    let weight = object.weight.saturating_sub(object.code.len() as u64);
    let root = Root { offset: object.root, awaits: object.awaits, weight };
    // SAFETY: the runtime keeps all three buffers, and atoms are never released.
    unsafe { root.load(ctx, &unit, syntax, name) }
}

struct Root {
    offset: u32,
    awaits: bool,
    weight: u64,
}

impl Root {
    /// # Safety
    /// `unit` is what `write.c` wrote for a module of this syntax, with this runtime's atoms, and
    /// it outlives the runtime.
    unsafe fn load<'js>(
        self,
        ctx: &Ctx<'js>,
        unit: &ffi::Unit,
        syntax: Syntax,
        name: Atom,
    ) -> Result<Executable<'js>> {
        // SAFETY: the caller's promise.
        unsafe {
            ffi::ph_add_weight(qjs::JS_GetRuntime(raw(ctx)), self.weight as usize);
            let bytecode =
                owned(ctx, ffi::ph_decode_function(raw(ctx), unit, self.offset, name.0))?;
            if syntax != Syntax::Module {
                return Ok(Executable::Wrapper(Wrapper(bytecode)));
            }
            let module = ffi::ph_new_module(raw(ctx), name.0, bytecode.as_raw(), self.awaits);
            Module::made(module).map(Executable::Module)
        }
    }
}

/// How often the collector has run by itself.
pub(crate) fn collections(ctx: &Ctx<'_>) -> u64 {
    // SAFETY: a context's runtime is alive.
    unsafe { ffi::ph_collections(qjs::JS_GetRuntime(raw(ctx))) }
}

/// For a table whose identifiers are `Some`: each string's atom, the atom table and the string
/// records. `None` if memory runs out.
pub(crate) fn build_atoms(strings: &[Option<&[u8]>]) -> Option<(Vec<u32>, Vec<u8>, Vec<u8>)> {
    let bytes = |string: &Option<&[u8]>| ffi::Bytes {
        start: string.map_or(ptr::null(), <[u8]>::as_ptr),
        length: string.map_or(0, <[u8]>::len),
    };
    let inputs: Vec<_> = strings.iter().map(bytes).collect();
    let (mut atoms, mut table, mut records) = (vec![0; strings.len()], Vec::new(), Vec::new());
    let (count, atoms_out) = (u32::try_from(strings.len()).ok()?, atoms.as_mut_ptr());
    // SAFETY: both arrays have `count` items, and the vectors outlive the call.
    let status = unsafe {
        ffi::ph_build_atoms(
            inputs.as_ptr(),
            count,
            atoms_out,
            ffi::append,
            &mut table,
            &mut records,
        )
    };
    (status == 0).then_some((atoms, table, records))
}
