//! Executables: code that lies outside the engine's heap, in an image or in a copy, and that any
//! number of records can run.

#![allow(
    unsafe_code,
    reason = "calls into `atoms.c`, `functions.c`, `links.c`, `relocate.c` and `pacing.c`"
)]

use std::{
    any::Any,
    cell::{OnceCell, RefCell},
    ffi::c_void,
    ptr,
    sync::Arc,
};

use preheat_client::{Image, ModuleId, Ordinal, Syntax, Variable};
use rquickjs::{Context, Ctx, Error, Result, Runtime, qjs};
use rustc_hash::FxHashMap;
use zerocopy::{FromBytes, Immutable, IntoBytes};

use super::{
    Atom, FileName, Module,
    ffi::{self, owned, raw, succeeded},
    module::Wrapper,
};
use crate::{
    linker::{LinkRow, Placement, section},
    object::{ObjectCode, Written},
};

/// A root function for one record, which must go on to [`super::Owner::adopt`].
pub(crate) enum Instance<'js> {
    Module(Module),
    Wrapper(Wrapper<'js>),
}

/// One module's code. It is what `write.c` wrote, with the atoms of the runtime that it was made
/// for, and it lives as long as that runtime.
#[derive(Clone, Copy)]
pub(crate) struct Executable {
    unit: ffi::Unit,
    length: usize,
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
    /// For modules that have direct links, as some record has needed them.
    without_links: RefCell<FxHashMap<ModuleId, Executable>>,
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
        Self { image: image.clone(), relocated, executables, without_links: RefCell::default() }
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

    fn placement(&self, module: ModuleId) -> &Placement {
        let placement = &rows::<Placement>(&self.image, section::PLACEMENTS)[module.index()];
        assert!(placement.is_present != 0, "the image has no code for this module");
        placement
    }

    /// The code of a JavaScript module that the image has.
    pub fn executable(&self, ctx: &Ctx<'_>, module: ModuleId) -> &Executable {
        self.executables[module.index()].get_or_init(|| {
            let placement = self.placement(module);
            add_weight(ctx, placement.weight);
            self.load(module, placement.code)
        })
    }

    /// The direct links in that code, and the variables that only they refer to.
    pub fn links(&self, module: ModuleId) -> (&[LinkRow], &[Variable]) {
        let Placement { links, hidden, .. } = self.placement(module);
        let image = &self.image;
        (&rows(image, section::LINKS)[links.range()], &rows(image, section::HIDDEN)[hidden.range()])
    }

    /// The other copy of the code of a module that has links.
    pub fn without_links(&self, module: ModuleId) -> Executable {
        let Placement { code, code_without_links, .. } = *self.placement(module);
        assert_ne!(code, code_without_links, "this module has no links");
        let load = || self.load(module, code_without_links);
        *self.without_links.borrow_mut().entry(module).or_insert_with(load)
    }

    fn load(&self, module: ModuleId, offset: u32) -> Executable {
        let (image, placement) = (&self.image, self.placement(module));
        let mut code = image.engine_section(section::CODE)[offset as usize..].as_ptr();
        if let Some(copy) = &self.relocated {
            // SAFETY: the copy is as long as the section, and each part of it is relocated only once,
            // before any of it runs. The linker put only the atoms of ordinals in it.
            unsafe {
                let start = copy.code.add(offset as usize);
                ffi::ph_relocate(start, placement.root, copy.atoms.as_ptr());
                code = start;
            }
        }
        let lines = image.engine_section(section::LINES)[placement.lines as usize..].as_ptr();
        Executable {
            unit: ffi::Unit::new(code, lines, image.text(module).as_ptr()),
            length: placement.length as usize,
            root: placement.root,
            awaits: placement.awaits != 0,
            syntax: image.graph().syntax(module),
        }
    }
}

fn rows<Row: FromBytes + Immutable>(image: &Image, section: usize) -> &[Row] {
    <[Row]>::ref_from_bytes(image.engine_section(section)).expect("the linker wrote whole rows")
}

fn linked_atoms(image: &Image) -> &[u32] {
    rows(image, section::ATOMS)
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
        Ok(Self {
            unit,
            length: object.code.len(),
            root: object.root,
            awaits: object.awaits,
            syntax,
        })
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
        Ok(Self {
            unit,
            length: written.code.len(),
            root: written.root,
            awaits: written.awaits,
            syntax,
        })
    }

    /// The code, and the offset of its root function.
    pub fn code(&self) -> (&[u8], u32) {
        // SAFETY: see `Executable`. Nothing writes to code once it is one.
        (unsafe { std::slice::from_raw_parts(self.unit.code, self.length) }, self.root)
    }

    /// The same module, with what a [`super::Rewriter`] has made of its code.
    pub fn with_code(&self, ctx: &Ctx<'_>, code: Vec<u32>) -> Result<Self> {
        let unit = ffi::Unit::new(code.as_ptr().cast(), self.unit.lines, self.unit.text);
        keep_until_runtime_ends(ctx, Box::new(code))?;
        Ok(Self { unit, ..*self })
    }

    /// Makes a record of the same source, which has not been prepared, run this code.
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
