//! Node's own state for a thread, through which the loader reaches Node's internal modules.
//!
//! The way there is not public, so each step is checked, and any surprise gives an error.

#![allow(unsafe_code, reason = "calls into Node's C++ classes")]

use std::ffi::c_void;

use libloading::os::unix::Library;
use napi::{
    Env, Error, Result,
    bindgen_prelude::{FromNapiValue, Function},
    sys::napi_value,
};

use crate::v8;

/// Among a context's embedder data, as `node_context_data.h` numbers them.
const ENVIRONMENT_SLOT: i32 = 32;
const REALM_SLOT: i32 = 38;
/// An object points this many bytes into its class's virtual table.
const TABLE_OFFSET: usize = 2 * size_of::<usize>();

unsafe extern "C" {
    #[link_name = "_ZN4node21GetCurrentEnvironmentEN2v85LocalINS0_7ContextEEE"]
    fn environment_of(context: napi_value) -> *mut c_void;
}

/// The `node::Environment` of the calling thread.
pub fn environment(env: &Env) -> *mut c_void {
    // SAFETY: the context is that of a call from JavaScript.
    unsafe { environment_of(v8::context(env)) }
}

/// The `require` of Node's built-in modules.
pub fn builtin_require(env: &Env) -> Result<Function<'_>> {
    function(env, "_ZNK4node14PrincipalRealm22builtin_module_requireEv")
}

/// What V8 calls for `import()`.
pub fn import_callback(env: &Env) -> Result<Function<'_>> {
    function(env, "_ZNK4node14PrincipalRealm39host_import_module_dynamically_callbackEv")
}

/// `getter` names a method of the realm that gives a function.
fn function<'env>(env: &'env Env, getter: &str) -> Result<Function<'env>> {
    let node = Library::this();
    // SAFETY: a mangled name spells out its parameters. Newer V8 also takes a type tag, which older
    // V8 never looks at. The realm is read only once its slot's neighbour shows the usual layout,
    // and is called only if it is of the getter's class.
    let value = (|| unsafe {
        type Slot = unsafe extern "C" fn(napi_value, i32, u16) -> *mut c_void;
        let name = "_ZN2v87Context37SlowGetAlignedPointerFromEmbedderDataEi";
        let slot = node.get::<Slot>(name).or_else(|_| node.get(format!("{name}t"))).ok()?;
        let table = *node.get::<*const u8>("_ZTVN4node14PrincipalRealmE").ok()?;
        let getter = node.get::<unsafe extern "C" fn(*mut c_void) -> napi_value>(getter).ok()?;

        let pointer = |index| slot(v8::context(env), index, v8::EMBEDDER_DATA_TAG);
        let realm = (pointer(ENVIRONMENT_SLOT) == environment(env)).then(|| pointer(REALM_SLOT))?;
        let is_principal = realm.cast::<*const u8>().as_ref() == Some(&table.add(TABLE_OFFSET));
        is_principal.then(|| getter(realm)).filter(|value| !value.is_null())
    })();
    let value = value.ok_or(Error::from_reason("this build of Node has other internals"))?;
    // SAFETY: it is a function's handle, which lives at least as long as this call.
    unsafe { Function::from_napi_value(env.raw(), value) }
}
