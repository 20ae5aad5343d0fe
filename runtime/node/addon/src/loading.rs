//! Tells V8 that a program is loading, as a browser does for a page.
//!
//! V8 then puts off its first full collection, which would find little but live modules. It still
//! collects if the heap grows far past its limit, and stops waiting after seven seconds.

#![allow(unsafe_code, reason = "Node-API has no call for this, so it is V8's own")]

use std::ffi::c_void;

use libloading::os::unix::Library;

/// `static Isolate* v8::Isolate::GetCurrent()`
const GET_CURRENT: &[u8] = b"_ZN2v87Isolate10GetCurrentEv\0";
/// `void v8::Isolate::SetIsLoading(bool)`, which Node has from 24 on.
const SET_IS_LOADING: &[u8] = b"_ZN2v87Isolate12SetIsLoadingEb\0";

/// Call this from JavaScript. It does nothing where V8 lacks the call.
pub fn set_is_loading(is_loading: bool) -> Option<()> {
    let node = Library::this();
    // SAFETY: a mangled name spells out its parameters, so a symbol that exists has this type. A
    // thread that runs JavaScript has a current isolate.
    unsafe {
        let current = node.get::<unsafe extern "C" fn() -> *mut c_void>(GET_CURRENT).ok()?;
        let set = node.get::<unsafe extern "C" fn(*mut c_void, bool)>(SET_IS_LOADING).ok()?;
        set(current(), is_loading);
    }
    Some(())
}
