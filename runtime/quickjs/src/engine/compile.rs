//! Compiles one source, and takes its interface and its code from the result.

#![allow(unsafe_code, reason = "calls into `compile.c` and `write.c`")]

use std::ffi::CString;

use preheat_client::{Export, Import, Interface, Request, Variable, scan};
use rquickjs::{Ctx, Error, Object, Result, Value, qjs};
use rustc_hash::FxHashMap;

use super::ffi::{self, owned, raw};
use super::{Instance, Module, atom_bytes, code::Wrapper};
use crate::format::object::Written;

/// The compiler counts this as line 0, so that errors give the file's own lines and columns.
const WRAPPER_START: &str = "(function (exports, require, module, __filename, __dirname) {\n";
const WRAPPER_END: &str = "\n})";

/// A source that has just been compiled, and not linked yet.
pub(crate) struct Compiled<'js> {
    pub instance: Instance<'js>,
    pub interface: Interface,
}

/// Calls one of the parsers in `compile.c`, on a text that is given in parts.
fn parse<T>(ctx: &Ctx<'_>, parser: ffi::Parser<T>, name: &str, text: &[&str]) -> Result<T> {
    let (name, bytes) = (CString::new(name)?, [text, &["\0"]].concat().concat());
    // SAFETY: both end in a zero, which the length leaves out.
    Ok(unsafe { parser(raw(ctx), bytes.as_ptr(), bytes.len() - 1, name.as_ptr()) })
}

pub(crate) fn compile_module<'js>(ctx: &Ctx<'js>, name: &str, text: &str) -> Result<Compiled<'js>> {
    let module = Module::made(parse(ctx, ffi::ph_compile_module, name, &[text])?)?;
    Ok(Compiled { instance: Instance::Module(module), interface: interface(ctx, module)? })
}

pub(crate) fn compile_commonjs<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    text: &str,
) -> Result<Compiled<'js>> {
    // A hashbang is only allowed at the very start, where the wrapper is.
    let (comment, rest) = text.strip_prefix("#!").map_or(("", text), |rest| ("//", rest));
    let wrapped = [WRAPPER_START, comment, rest, WRAPPER_END];
    // SAFETY: the result is a new reference.
    let bytecode = unsafe { owned(ctx, parse(ctx, ffi::ph_compile_wrapper, name, &wrapped)?) }?;
    let interface = Interface::from(scan::commonjs_exports(text));
    Ok(Compiled { instance: Instance::Wrapper(Wrapper(bytecode)), interface })
}

/// Throws what is wrong with `text` as a script. Nothing runs.
pub(crate) fn check_script(ctx: &Ctx<'_>, name: &str, text: &str) -> Result<()> {
    ffi::succeeded(parse(ctx, ffi::ph_check_script, name, &[text])?)
}

/// Unlike `JSON.parse`, this names the file in a syntax error.
pub(crate) fn parse_json<'js>(ctx: &Ctx<'js>, name: &str, text: &[u8]) -> Result<Value<'js>> {
    let (name, bytes) = (CString::new(name)?, [text, b"\0"].concat());
    let (start, length) = (bytes.as_ptr().cast(), text.len() as _);
    // SAFETY: as in `parse`. The result is a new reference.
    unsafe { owned(ctx, qjs::JS_ParseJSON(raw(ctx), start, length, name.as_ptr())) }
}

/// Import attributes in the form that a [`Request`] holds.
pub(crate) fn attributes_text(attributes: Option<Object<'_>>) -> Result<String> {
    let pairs = attributes.iter().flat_map(Object::props::<rquickjs::Atom, rquickjs::String>);
    let pairs = pairs.map(|pair| {
        let (key, value) = pair?;
        Ok(format!("{}={}", key.to_string_lossy()?, value.to_string_lossy()?))
    });
    let mut pairs = pairs.collect::<Result<Vec<_>>>()?;
    pairs.sort_unstable();
    Ok(pairs.join(", "))
}

fn rows(module: Module, read: ffi::ReadRow) -> impl Iterator<Item = ffi::Row> {
    (0..).map_while(move |index| {
        let attributes = qjs::JS_UNDEFINED;
        let mut row = ffi::Row { attributes, name: 0, imported_name: 0, request: 0, variable: 0 };
        // SAFETY: see `Module`. C checks the index.
        unsafe { read(module.0.as_ptr(), index, &mut row) }.then_some(row)
    })
}

fn interface(ctx: &Ctx<'_>, module: Module) -> Result<Interface> {
    let text = |atom| Ok::<_, Error>(String::from_utf8_lossy(&atom_bytes(ctx, atom)?).into_owned());
    let name = |atom| (atom != 0).then(|| text(atom)).transpose();
    let mut interface = Interface::default();
    for row in rows(module, ffi::ph_request_row) {
        // SAFETY: the module owns the value, so this takes a reference of its own.
        let attributes = unsafe { owned(ctx, qjs::JS_DupValue(raw(ctx), row.attributes)) }?;
        let attributes = attributes_text(attributes.get::<Option<Object>>()?)?;
        interface.requests.push(Request { specifier: text(row.name)?, attributes });
    }
    for row in rows(module, ffi::ph_import_row) {
        let (request, variable) = (row.request as u32, row.variable);
        interface.imports.push(Import { request, name: name(row.imported_name)?, variable });
    }
    let imported: FxHashMap<Variable, &Import> =
        interface.imports.iter().map(|import| (import.variable, import)).collect();
    for row in rows(module, ffi::ph_export_row) {
        let export = match (u32::try_from(row.request), imported.get(&row.variable)) {
            (Ok(request), _) => Export::Forward(request, name(row.imported_name)?),
            // As in the specification, exporting an import is the same as re-exporting it.
            (Err(_), Some(import)) => Export::Forward(import.request, import.name.clone()),
            (Err(_), None) => Export::Local(row.variable),
        };
        interface.exports.insert(text(row.name)?, export);
    }
    interface.stars = rows(module, ffi::ph_star_row).map(|row| row.request as u32).collect();
    Ok(interface)
}

impl<'js> Compiled<'js> {
    /// The code, with this runtime's atoms in it. `None` if it cannot be stored, or memory ran out.
    pub fn write(&self, ctx: &Ctx<'js>) -> Option<Written> {
        let (root, text_start, awaits) = match &self.instance {
            Instance::Module(module) => (module.value(ctx).ok()?, 0, module.awaits()),
            Instance::Wrapper(wrapper) => (wrapper.0.clone(), WRAPPER_START.len() as u32, false),
        };
        let (mut code, mut lines, mut atom_sites) = (Vec::new(), Vec::new(), Vec::new());
        let mut out = ffi::Written {
            code: &mut code,
            lines: &mut lines,
            atom_sites: &mut atom_sites,
            weight: 0,
            root: 0,
        };
        // SAFETY: `Compiled` holds code straight from the compiler, and the vectors outlive the call.
        let status =
            unsafe { ffi::ph_write(raw(ctx), root.as_raw(), text_start, ffi::append, &mut out) };
        let (root, weight) = (out.root, out.weight);
        let atom_sites = atom_sites.as_chunks().0.iter().copied().map(u32::from_ne_bytes).collect();
        (status == 0).then_some(Written { code, lines, atom_sites, root, weight, awaits })
    }
}
