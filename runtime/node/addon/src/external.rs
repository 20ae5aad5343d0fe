//! Lets V8 use strings where they lie.

#![allow(unsafe_code, reason = "Node-API calls that hand V8 pointers into a mapping")]

use std::{ffi::c_void, ptr, sync::Arc};

use napi::{
    Env, JsString, Result,
    bindgen_prelude::{FromNapiValue, ToNapiValue},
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
    /// Panics unless `text` lies in `image`, as all that a `Program` serves does.
    pub fn new(text: Text<'_>, image: Arc<Image>) -> Self {
        let (start, length, is_wide) = match text {
            Text::Latin1(text) => (text.as_ptr(), text.len(), false),
            Text::Wide(text) => (text.as_ptr().cast(), text.len(), true),
        };
        assert!(length == 0 || image.has_address(start), "the text is not the image's");
        Self { start: start.cast(), length, is_wide, image }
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

/// `text` is ASCII.
pub fn static_string<'env>(env: &'env Env, text: &'static str) -> Result<JsString<'env>> {
    let (mut string, mut is_copied) = (ptr::null_mut(), false);
    // SAFETY: the addon is never unloaded, so the text outlives the string.
    unsafe {
        let (start, length, hint) = (text.as_ptr(), text.len(), ptr::null_mut());
        check_status!(node_api_create_external_string_latin1(
            env.raw(),
            start,
            length,
            None,
            hint,
            &mut string,
            &mut is_copied
        ))?;
        JsString::from_napi_value(env.raw(), string)
    }
}
