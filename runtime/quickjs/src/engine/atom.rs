//! Atoms: the numbers by which the engine refers to names.

#![allow(unsafe_code, reason = "calls into the engine and `atoms.c`")]

use std::ptr;

use rquickjs::{Ctx, Error, Result, qjs, qjs::JSAtom};

use super::ffi::{self, raw};

/// A name that lives as long as its runtime.
#[derive(Clone, Copy)]
pub(crate) struct Atom(pub(super) JSAtom);

impl Atom {
    pub fn number(self) -> u32 {
        self.0
    }

    /// The atom must be of `ctx`'s runtime. `None` if it is not Unicode, or memory has run out.
    pub fn text(self, ctx: &Ctx<'_>) -> Option<String> {
        String::from_utf8(atom_bytes(ctx, self.0).map_err(|_| ctx.catch()).ok()?).ok()
    }

    /// `text` is UTF-8, and may hold lone surrogates.
    pub fn new(ctx: &Ctx<'_>, text: impl AsRef<[u8]>) -> Result<Self> {
        let text = text.as_ref();
        // SAFETY: the pointer and length describe `text`. The reference is never given back.
        match unsafe { qjs::JS_NewAtomLen(raw(ctx), text.as_ptr().cast(), text.len() as _) } {
            0 => Err(Error::Exception),
            atom => Ok(Self(atom)),
        }
    }
}

/// A file's name, which its functions keep alive for as long as they need it.
pub(crate) struct FileName<'a, 'js> {
    ctx: &'a Ctx<'js>,
    pub text: &'a str,
    pub(super) atom: JSAtom,
}

impl<'a, 'js> FileName<'a, 'js> {
    pub fn new(ctx: &'a Ctx<'js>, text: &'a str) -> Result<Self> {
        Ok(Self { ctx, text, atom: Atom::new(ctx, text)?.0 })
    }
}

impl Drop for FileName<'_, '_> {
    fn drop(&mut self) {
        // SAFETY: this is the reference that `new` took.
        unsafe { qjs::JS_FreeAtom(raw(self.ctx), self.atom) }
    }
}

/// An atom's text, as UTF-8 that may hold lone surrogates.
pub(crate) fn atom_bytes(ctx: &Ctx<'_>, atom: JSAtom) -> Result<Vec<u8>> {
    let mut length = 0;
    // SAFETY: every caller's atom belongs to code that is alive. The text is copied, then freed.
    unsafe {
        let text = qjs::JS_AtomToCStringLen(raw(ctx), &mut length, atom);
        if text.is_null() {
            return Err(Error::Exception);
        }
        let bytes = std::slice::from_raw_parts(text.cast(), length as usize).to_vec();
        qjs::JS_FreeCString(raw(ctx), text);
        Ok(bytes)
    }
}

/// Builds an image's sections `ATOMS`, `ATOM_TABLE` and `STRING_RECORDS`. In `strings`, only the
/// identifiers are `Some`. It gives `None` if memory runs out.
pub(crate) fn build_atoms(strings: &[Option<&[u8]>]) -> Option<(Vec<u32>, Vec<u8>, Vec<u8>)> {
    let bytes = |string: &Option<&[u8]>| ffi::Bytes {
        start: string.map_or(ptr::null(), <[u8]>::as_ptr),
        length: string.map_or(0, <[u8]>::len),
    };
    let inputs: Vec<_> = strings.iter().map(bytes).collect();
    let (mut atoms, mut table, mut records) = (vec![0; strings.len()], Vec::new(), Vec::new());
    let (inputs, out) = (inputs.as_ptr(), atoms.as_mut_ptr());
    let count = u32::try_from(strings.len()).ok()?;
    // SAFETY: both arrays have `count` items, and the vectors outlive the call.
    let status =
        unsafe { ffi::ph_build_atoms(inputs, count, out, ffi::append, &mut table, &mut records) };
    (status == 0).then_some((atoms, table, records))
}
