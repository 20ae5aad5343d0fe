//! Executables: code that lies outside the engine's heap, in an image or in a copy, and that any
//! number of records can run.

#![allow(unsafe_code, reason = "calls into `atoms.c`, `functions.c`, `relocate.c` and `pacing.c`")]

use std::{any::Any, cell::OnceCell, ffi::c_void, ptr, sync::Arc};

use preheat_client::{Image, ModuleId, Ordinal, Syntax};
use rquickjs::{Context, Ctx, Error, Result, Runtime, qjs};
use zerocopy::{FromBytes, IntoBytes};

use super::{
    Atom, FileName, Module,
    ffi::{self, owned, raw, succeeded},
    module::Wrapper,
};
use crate::{
    linker::{Placement, section},
    object::{ObjectCode, Written},
};

/// A root function for one record, which must go on to [`super::Owner::adopt`].
pub(crate) enum Instance<'js> {
    Module(Module),
    Wrapper(Wrapper<'js>),
}

/// One module's code. It is what `write.c` wrote, with the atoms of the runtime that it was made
/// for, and it lives as long as that runtime.
pub(crate) struct Executable {
    unit: ffi::Unit,
    root: u32,
    awaits: bool,
    syntax: Syntax,
}

/// An image's code, in one runtime.
pub(crate) struct InPlace {
    image: Arc<Image>,
    /// `None` if the image's strings are the runtime's atoms, so that its code runs where it lies.
    relocated: Option<Relocated>,
    executables: Box<[OnceCell<Executable>]>,
}

struct Relocated {
    /// A copy-on-write mapping of the code, which the runtime keeps.
    code: *mut u8,
    /// This runtime's atom for each ordinal.
    atoms: Vec<u32>,
}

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
    Ok((context, Some(InPlace::new(image, None))))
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
    fn new(image: &Arc<Image>, relocated: Option<Relocated>) -> Self {
        let executables = image.graph().modules().map(|_| OnceCell::new()).collect();
        Self { image: image.clone(), relocated, executables }
    }

    /// Takes an image into a runtime that was not made for it.
    pub fn relocated(ctx: &Ctx<'_>, image: &Arc<Image>) -> Result<Self> {
        let atom = |(text, &atom)| if atom == 0 { Ok(0) } else { Ok(Atom::new(ctx, text)?.0) };
        let atoms = image.graph().strings.iter().zip(linked_atoms(image)).map(atom);
        let atoms = atoms.collect::<Result<_>>()?;
        let mut copy = image.private_engine_section(section::CODE)?;
        let code = copy.as_mut_ptr();
        keep_until_runtime_ends(ctx, Box::new((image.clone(), copy)))?;
        Ok(Self::new(image, Some(Relocated { code, atoms })))
    }

    pub fn image(&self) -> &Image {
        &self.image
    }

    /// The atom of a name that is exported.
    pub fn atom(&self, name: Ordinal) -> Atom {
        let atoms = self.relocated.as_ref().map_or(linked_atoms(&self.image), |it| &it.atoms);
        Atom(atoms[name.index()])
    }

    pub fn has_loaded(&self, module: ModuleId) -> bool {
        self.executables[module.index()].get().is_some()
    }

    /// The code of a JavaScript module that the image has.
    pub fn executable(&self, ctx: &Ctx<'_>, module: ModuleId) -> &Executable {
        self.executables[module.index()].get_or_init(|| self.load(ctx, module))
    }

    fn load(&self, ctx: &Ctx<'_>, module: ModuleId) -> Executable {
        let image = &self.image;
        let placements = <[Placement]>::ref_from_bytes(image.engine_section(section::PLACEMENTS));
        let placement = &placements.expect("the linker wrote whole rows")[module.index()];
        assert!(placement.is_present != 0, "the image has no code for this module");
        let mut code = image.engine_section(section::CODE)[placement.code as usize..].as_ptr();
        if let Some(copy) = &self.relocated {
            // SAFETY: the copy is as long as the section, and each module is relocated only once,
            // before any of it runs. The linker put only the atoms of ordinals in it.
            unsafe {
                let start = copy.code.add(placement.code as usize);
                ffi::ph_relocate(start, placement.root, copy.atoms.as_ptr());
                code = start;
            }
        }
        add_weight(ctx, placement.weight);
        let lines = image.engine_section(section::LINES)[placement.lines as usize..].as_ptr();
        Executable {
            unit: ffi::Unit { code, lines, text: image.text(module).as_ptr() },
            root: placement.root,
            awaits: placement.awaits != 0,
            syntax: image.graph().syntax(module),
        }
    }
}

fn linked_atoms(image: &Image) -> &[u32] {
    <[u32]>::ref_from_bytes(image.engine_section(section::ATOMS)).expect("whole atoms were linked")
}

/// The engine reads its tables in place, so a copy of code must be aligned.
fn aligned(code: &[u8]) -> Vec<u32> {
    let mut copy = vec![0u32; code.len() / 4];
    copy.as_mut_bytes().copy_from_slice(code);
    copy
}

fn keep_unit(ctx: &Ctx<'_>, code: Vec<u32>, lines: Vec<u8>, text: Arc<str>) -> Result<ffi::Unit> {
    let unit = ffi::Unit { code: code.as_ptr().cast(), lines: lines.as_ptr(), text: text.as_ptr() };
    keep_until_runtime_ends(ctx, Box::new((code, lines, text)))?;
    Ok(unit)
}

impl Executable {
    /// Copies a verified payload's code, and puts this runtime's `atoms` in it. The object must
    /// have passed [`ObjectCode::decode`] for these atoms and this text.
    pub fn of_payload(
        ctx: &Ctx<'_>,
        (object, syntax): (&ObjectCode, Syntax),
        atoms: &[Atom],
        text: Arc<str>,
    ) -> Result<Self> {
        let mut code = aligned(object.code);
        object.relocate(code.as_mut_bytes(), |string| atoms[string].0);
        let unit = keep_unit(ctx, code, object.lines.to_vec(), text)?;
        add_weight(ctx, object.weight.saturating_sub(object.code.len() as u64));
        Ok(Self { unit, root: object.root, awaits: object.awaits, syntax })
    }

    /// Copies what was written of `text` just now, while its compiled form is still alive.
    pub fn of_written(
        ctx: &Ctx<'_>,
        (written, syntax): (&Written, Syntax),
        text: Arc<str>,
    ) -> Result<Self> {
        for atom in written.atoms() {
            // SAFETY: the compiled form holds the atom. This reference is never given back.
            unsafe { qjs::JS_DupAtom(raw(ctx), atom) };
        }
        let unit = keep_unit(ctx, aligned(&written.code), written.lines.clone(), text)?;
        Ok(Self { unit, root: written.root, awaits: written.awaits, syntax })
    }

    /// Makes a root function. The context must be of the runtime that this was made for.
    pub fn instantiate<'js>(&self, ctx: &Ctx<'js>, name: &FileName) -> Result<Instance<'js>> {
        // SAFETY: see `Executable`. A loader refuses a program of another runtime.
        unsafe {
            let bytecode = ffi::ph_decode_function(raw(ctx), &self.unit, self.root, name.1);
            let bytecode = owned(ctx, bytecode)?;
            if self.syntax != Syntax::Module {
                return Ok(Instance::Wrapper(Wrapper(bytecode)));
            }
            let module = ffi::ph_new_module(raw(ctx), name.1, bytecode.as_raw(), self.awaits);
            Module::made(module).map(Instance::Module)
        }
    }
}

fn add_weight(ctx: &Ctx<'_>, weight: u64) {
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
