//! Declarations of what `../../c` exports. The C files document each one.

#![allow(unsafe_code, reason = "the boundary to C")]

use std::ffi::{c_char, c_int, c_void};

use rquickjs::{
    Ctx, Error, Result, Value,
    qjs::{JSAtom, JSContext, JSModuleDef, JSRuntime, JSValue},
};

#[repr(C)]
pub struct Bytes {
    pub start: *const u8,
    pub length: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Unit {
    pub code: *const u8,
    pub lines: *const u8,
    pub text: *const u8,
    /// C fills this in for each record.
    links: *const c_void,
}

impl Unit {
    pub fn new(code: *const u8, lines: *const u8, text: *const u8) -> Self {
        Self { code, lines, text, links: std::ptr::null() }
    }
}

#[repr(C)]
pub struct Link {
    pub holder: *mut JSModuleDef,
    pub exporter: *mut JSModuleDef,
    pub variable: u32,
}

#[repr(C)]
pub struct Row {
    pub attributes: JSValue,
    pub name: JSAtom,
    pub imported_name: JSAtom,
    pub request: i32,
    pub variable: u32,
}

#[repr(C)]
pub struct Written {
    pub code: *mut Vec<u8>,
    pub lines: *mut Vec<u8>,
    pub atom_sites: *mut Vec<u8>,
    pub weight: u64,
    pub root: u32,
}

#[repr(C)]
pub struct Binding {
    pub module: *mut JSModuleDef,
    pub variable: u32,
    pub constant: JSValue,
}

#[repr(C)]
pub struct Property {
    pub name: JSAtom,
    pub binding: Binding,
}

type Append = unsafe extern "C" fn(*mut c_void, *const u8, usize);
pub type Parser<T> = unsafe extern "C" fn(Js, *const u8, usize, *const c_char) -> T;
pub type ReadRow = unsafe extern "C" fn(*const JSModuleDef, c_int, *mut Row) -> bool;
type Js = *mut JSContext;
type Def = *mut JSModuleDef;

#[allow(improper_ctypes, reason = "C only hands the vectors back to `append`")]
unsafe extern "C" {
    // atoms.c
    pub fn ph_build_atoms(
        strings: *const Bytes,
        count: u32,
        atoms: *mut JSAtom,
        append: Append,
        table: *mut Vec<u8>,
        records: *mut Vec<u8>,
    ) -> c_int;
    pub fn ph_pin_in_next_runtime(table: *const u8, records: *mut u8);

    // compile.c and write.c
    pub fn ph_compile_module(ctx: Js, text: *const u8, length: usize, name: *const c_char) -> Def;
    pub fn ph_check_script(ctx: Js, text: *const u8, len: usize, name: *const c_char) -> c_int;
    pub fn ph_compile_wrapper(ctx: Js, text: *const u8, len: usize, name: *const c_char)
    -> JSValue;
    pub fn ph_request_row(module: *const JSModuleDef, index: c_int, row: *mut Row) -> bool;
    pub fn ph_import_row(module: *const JSModuleDef, index: c_int, row: *mut Row) -> bool;
    pub fn ph_export_row(module: *const JSModuleDef, index: c_int, row: *mut Row) -> bool;
    pub fn ph_star_row(module: *const JSModuleDef, index: c_int, row: *mut Row) -> bool;
    pub fn ph_write(ctx: Js, root: JSValue, start: u32, append: Append, out: *mut Written)
    -> c_int;

    // functions.c
    pub fn ph_decode_function(ctx: Js, unit: *const Unit, offset: u32, file: JSAtom) -> JSValue;

    // relocate.c and reads.c
    pub fn ph_relocate(code: *mut u8, offset: u32, atoms: *const JSAtom);
    pub fn ph_reads(module: Def, variable: u32) -> bool;

    // accesses.c and links.c
    pub fn ph_find_accesses(
        code: *const u8,
        root: u32,
        variables: *const u32,
        count: u32,
        append: Append,
        out: *mut Vec<u8>,
    ) -> c_int;
    pub fn ph_write_link(site: *mut u8, link: u32, depth: u32) -> bool;
    pub fn ph_replace_code(ctx: Js, module: Def, unit: *const Unit, root: u32) -> c_int;
    pub fn ph_set_links(ctx: Js, module: Def, rows: *const Link, count: u32) -> c_int;

    // owners.c
    pub fn ph_new_owner(ctx: Js) -> JSValue;
    pub fn ph_owner_context(ctx: Js, value: JSValue) -> Js;
    pub fn ph_adopt_module(owner: JSValue, record: u32, module: Def);
    pub fn ph_adopt_wrapper(ctx: Js, owner: JSValue, record: u32, bytecode: JSValue) -> JSValue;
    pub fn ph_caller(ctx: Js, record: *mut u32) -> JSValue;

    // modules.c and reentry.c
    pub fn ph_new_module(ctx: Js, name: JSAtom, bytecode: JSValue, awaits: bool) -> Def;
    pub fn ph_set_requests(ctx: Js, module: Def, targets: *const Def, count: c_int) -> c_int;
    pub fn ph_create_variables(ctx: Js, module: Def, synthetic_count: c_int) -> c_int;
    pub fn ph_bind_import(ctx: Js, module: Def, variable: u32, to: *const Binding) -> c_int;
    pub fn ph_finish_linking(ctx: Js, module: Def) -> c_int;
    pub fn ph_set_variable(ctx: Js, module: Def, variable: u32, value: JSValue) -> c_int;
    pub fn ph_namespace(ctx: Js, module: Def) -> JSValue;
    pub fn ph_fill_namespace(ctx: Js, object: JSValue, rows: *const Property, count: u32) -> c_int;
    pub fn ph_evaluate(ctx: Js, module: Def) -> JSValue;
    pub fn ph_evaluate_now(ctx: Js, module: Def) -> c_int;
    pub fn ph_awaits(module: Def) -> bool;
    pub fn ph_is_evaluating(module: Def) -> bool;
    pub fn ph_module_value(ctx: Js, module: Def) -> JSValue;

    // loader.c
    pub fn ph_import(
        ctx: Js,
        owner: JSValue,
        from: JSValue,
        name: JSValue,
        with: JSValue,
    ) -> JSValue;

    // scopes.c
    pub fn ph_begin_scope(ctx: Js, runs_loader_jobs: bool) -> u64;
    pub fn ph_end_scope(runtime: *mut JSRuntime, number: u64);
    pub fn ph_retire_context(ctx: Js, successor: Js);

    // halt.c
    pub fn ph_halt(ctx: Js);
    pub fn ph_halt_after(runtime: *mut JSRuntime, nanoseconds: u64);
    pub fn ph_is_halted(runtime: *const JSRuntime) -> bool;
    pub fn ph_lift_halt(runtime: *mut JSRuntime);
    #[cfg(feature = "tokio")]
    pub fn ph_culprit(runtime: *const JSRuntime) -> *const JSContext;

    // pacing.c
    pub fn ph_limit_memory(runtime: *mut JSRuntime, bytes: usize);
    pub fn ph_add_weight(runtime: *mut JSRuntime, weight: usize);
    pub fn ph_collections(runtime: *const JSRuntime) -> u64;
}

/// # Safety
/// `vector` is a `Vec<u8>` that nothing else refers to, and `bytes` has `length` of them.
pub unsafe extern "C" fn append(vector: *mut c_void, bytes: *const u8, length: usize) {
    if length > 0 {
        // SAFETY: the caller's promise.
        unsafe { (*vector.cast::<Vec<u8>>()).extend(std::slice::from_raw_parts(bytes, length)) }
    }
}

pub fn raw(ctx: &Ctx<'_>) -> Js {
    ctx.as_raw().as_ptr()
}

pub fn runtime(ctx: &Ctx<'_>) -> *mut JSRuntime {
    // SAFETY: the context is live.
    unsafe { rquickjs::qjs::JS_GetRuntime(raw(ctx)) }
}

pub fn succeeded(status: c_int) -> Result<()> {
    if status < 0 { Err(Error::Exception) } else { Ok(()) }
}

/// # Safety
/// `value` is a new reference that belongs to `ctx`, or the mark of an exception.
pub unsafe fn owned<'js>(ctx: &Ctx<'js>, value: JSValue) -> Result<Value<'js>> {
    // SAFETY: the caller's promise.
    let value = unsafe { Value::from_raw(ctx.clone(), value) };
    if value.is_exception() { Err(Error::Exception) } else { Ok(value) }
}
