//! An image in one runtime: its strings as atoms, and its code where it lies.

#![allow(unsafe_code, reason = "calls into `atoms.c` and `relocate.c`")]

use std::cell::{OnceCell, RefCell};
use std::{ptr, sync::Arc};

use preheat_client::{Image, ModuleId, Ordinal, Variable};
use rquickjs::{Context, Ctx, Result, Runtime};
use rustc_hash::FxHashMap;

use super::code::{add_weight, keep_until_runtime_ends};
use super::{Atom, Executable, ffi};
use crate::format::section::{self, LinkRow, Placement, rows};

/// An image's code, in one runtime.
pub(crate) struct InPlace {
    image: Arc<Image>,
    /// `None` if the image's strings are the runtime's atoms, so that its code runs where it lies.
    relocated: Option<Relocated>,
    executables: Box<[OnceCell<Executable>]>,
    /// The code without direct links, for the modules whose records have needed it.
    without_links: RefCell<FxHashMap<ModuleId, Executable>>,
}

struct Relocated {
    /// A copy-on-write mapping of the code, which the runtime keeps.
    code: *mut u8,
    /// This runtime's atom for each ordinal.
    atoms: Vec<u32>,
}

/// Makes a runtime and its context. `image`'s identifiers become the runtime's atoms, so that its
/// code runs where it lies.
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

impl InPlace {
    fn new(image: &Arc<Image>, relocated: Option<Relocated>) -> Self {
        let executables = image.graph().modules().map(|_| OnceCell::new()).collect();
        Self { image: image.clone(), relocated, executables, without_links: RefCell::default() }
    }

    /// Prepares an image for a runtime that has other atoms, which needs a private copy of the code.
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

fn linked_atoms(image: &Image) -> &[u32] {
    rows(image, section::ATOMS)
}
