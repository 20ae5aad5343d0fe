//! Lets V8 use strings and bytes where they lie in an image.

#![allow(unsafe_code, reason = "Node-API calls that hand V8 pointers into a mapping")]

use std::{ffi::c_void, ptr, sync::Arc};

use napi::{
    Env, Result,
    bindgen_prelude::{ArrayBuffer, ToNapiValue},
    check_status,
    sys::{napi_env, napi_finalize, napi_status, napi_value},
};
use preheat_node::{Image, Text};

// Node 20 has these, but crashes on an addon that declares the Node-API version that they are in.
unsafe extern "C" {
    fn node_api_create_external_string_latin1(
        env: napi_env,
        text: *const u8,
        length: usize,
        finalize: napi_finalize,
        hint: *mut c_void,
        result: *mut napi_value,
        is_copied: *mut bool,
    ) -> napi_status;

    fn node_api_create_external_string_utf16(
        env: napi_env,
        text: *const u16,
        length: usize,
        finalize: napi_finalize,
        hint: *mut c_void,
        result: *mut napi_value,
        is_copied: *mut bool,
    ) -> napi_status;
}

/// A text in an image, which stays mapped for as long as V8 holds the string.
pub struct ExternalString {
    start: *const c_void,
    length: usize,
    is_wide: bool,
    image: Arc<Image>,
}

impl ExternalString {
    /// `text` lies in `image`, as all that a `Program` serves does.
    pub fn new(text: Text<'_>, image: Arc<Image>) -> Self {
        match text {
            Text::Latin1(text) => {
                Self { start: text.as_ptr().cast(), length: text.len(), is_wide: false, image }
            }
            Text::Wide(text) => {
                Self { start: text.as_ptr().cast(), length: text.len(), is_wide: true, image }
            }
        }
    }
}

unsafe extern "C" fn release_image(_: napi_env, _: *mut c_void, image: *mut c_void) {
    // SAFETY: the hint came from `Arc::into_raw`, and Node finalizes a string once.
    drop(unsafe { Arc::from_raw(image.cast_const().cast::<Image>()) });
}

impl ToNapiValue for ExternalString {
    unsafe fn to_napi_value(env: napi_env, value: Self) -> Result<napi_value> {
        let Self { start, length, is_wide, image } = value;
        let (release, image) = (Some(release_image as _), Arc::into_raw(image).cast_mut().cast());
        let (mut string, mut is_copied) = (ptr::null_mut(), false);
        // SAFETY: the text is in a read-only mapping, which the hint keeps until V8 lets go.
        check_status!(unsafe {
            if is_wide {
                node_api_create_external_string_utf16(
                    env,
                    start.cast(),
                    length,
                    release,
                    image,
                    &mut string,
                    &mut is_copied,
                )
            } else {
                node_api_create_external_string_latin1(
                    env,
                    start.cast(),
                    length,
                    release,
                    image,
                    &mut string,
                    &mut is_copied,
                )
            }
        })?;
        Ok(string)
    }
}

/// `bytes` lie in `image`, and are not empty.
pub fn buffer<'env>(env: &'env Env, bytes: &[u8], image: Arc<Image>) -> Result<ArrayBuffer<'env>> {
    // SAFETY: the hint keeps the mapping until V8 lets go. Only the loader sees the buffer, and it
    // never writes to it.
    unsafe {
        ArrayBuffer::from_external(
            env,
            bytes.as_ptr().cast_mut(),
            bytes.len(),
            image,
            |_, image| drop(image),
        )
    }
}
