//! The static requests of a compiled ES module, as V8 itself lists them.
//!
//! Node links a module by the positions in this list, so the image must have exactly the same one.

#![allow(unsafe_code, reason = "calls into V8's C++ interface")]

use std::sync::OnceLock;

use libloading::os::unix::Library;
use napi::{Env, bindgen_prelude::FromNapiValue, sys::napi_value as Local};

type Getter = unsafe extern "C" fn(Local) -> Local;
type Number = unsafe extern "C" fn(Local) -> i32;

/// These differ between releases of V8, so they are looked up and not linked.
struct Calls {
    requests: Getter,
    specifier: Getter,
    attributes: Getter,
    /// Older releases have only one phase.
    phase: Option<Number>,
    length: Number,
    item: Item,
}

enum Item {
    InContext(unsafe extern "C" fn(Local, Local, i32) -> Local),
    Plain(unsafe extern "C" fn(Local, i32) -> Local),
}

fn calls() -> Option<&'static Calls> {
    static CALLS: OnceLock<Option<Calls>> = OnceLock::new();
    let node = Library::this();
    // SAFETY: a mangled name spells out its parameters, and each gives a handle or an `int`.
    let look_up = || unsafe {
        let plain = node.get("_ZNK2v810FixedArray3GetEi").map(|call| Item::Plain(*call));
        let in_context = || node.get("_ZNK2v810FixedArray3GetENS_5LocalINS_7ContextEEEi");
        Some(Calls {
            requests: *node.get("_ZNK2v86Module17GetModuleRequestsEv").ok()?,
            specifier: *node.get("_ZNK2v813ModuleRequest12GetSpecifierEv").ok()?,
            attributes: *node.get("_ZNK2v813ModuleRequest19GetImportAttributesEv").ok()?,
            phase: node.get("_ZNK2v813ModuleRequest8GetPhaseEv").ok().map(|call| *call),
            length: *node.get("_ZNK2v810FixedArray6LengthEv").ok()?,
            item: plain.or_else(|_| in_context().map(|call| Item::InContext(*call))).ok()?,
        })
    };
    CALLS.get_or_init(look_up).as_ref()
}

/// One `import` or `export … from`.
pub struct Request {
    pub specifier: String,
    pub has_attributes: bool,
    /// V8's number for plain `import`, `import source` and so on. Releases number them differently.
    pub phase: i32,
}

/// `None` under a V8 with other calls.
///
/// # Safety
/// `module` is a `v8::Module` of `context`, in a scope that is still open.
pub unsafe fn of_module(env: &Env, context: Local, module: Local) -> Option<Vec<Request>> {
    let calls = calls()?;
    // SAFETY: each handle comes from the call before it, and each index is below the length.
    unsafe {
        let all = (calls.requests)(module);
        let describe = |index| {
            let request = match calls.item {
                Item::InContext(item) => item(all, context, index),
                Item::Plain(item) => item(all, index),
            };
            let specifier = String::from_napi_value(env.raw(), (calls.specifier)(request)).ok()?;
            let has_attributes = (calls.length)((calls.attributes)(request)) > 0;
            let phase = calls.phase.map_or(0, |phase| phase(request));
            Some(Request { specifier, has_attributes, phase })
        };
        (0..(calls.length)(all)).map(describe).collect()
    }
}
