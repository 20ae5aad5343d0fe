//! Operations on values that `rquickjs` has no safe call for.
//!
//! Every block relies on one fact: a `Ctx` or a `Value` is live, and its runtime is locked by this
//! thread, for as long as it is borrowed.

#![allow(unsafe_code, reason = "engine calls that rquickjs does not wrap")]

use std::{ffi::c_int, mem::MaybeUninit, ops::Range, ptr, slice};

use rquickjs::{ArrayBuffer, Error, Object, Result, Value, qjs};

use super::ffi::{owned, raw, runtime, succeeded};

/// Lets the engine hold a Rust type. The type may have one lifetime, that of its JavaScript values.
macro_rules! js_lifetime {
    ($name:ident $(<$js:lifetime>)?) => {
        #[allow(unsafe_code, reason = "the macro accepts only types for which this is sound")]
        // SAFETY: `Changed` is the same type, with its only lifetime (if any) replaced.
        unsafe impl<'js> rquickjs::JsLifetime<'js> for $name $(<$js>)? {
            type Changed<'to> = $crate::engine::js_lifetime!(@changed $name 'to $($js)?);
        }
    };
    (@changed $name:ident $to:lifetime 'js) => { $name<$to> };
    (@changed $name:ident $to:lifetime) => { $name };
}
pub(crate) use js_lifetime;

/// The engine's own class of an object, which no script can change.
#[derive(Clone, Copy, PartialEq)]
pub struct ClassId(qjs::JSClassID);

impl ClassId {
    // The engine's header does not export these, and their names are not unique.
    pub const MODULE_NAMESPACE: Self = Self(11);
    pub const BUILTIN_FUNCTION: Self = Self(12);

    pub fn of(value: &Value<'_>) -> Self {
        // SAFETY: the value is live.
        Self(unsafe { qjs::JS_GetClassID(value.as_raw()) })
    }
}

/// The name of an object's engine class, such as `Map` or `Uint8Array`.
pub fn class_name(object: &Object<'_>) -> Result<String> {
    let ctx = object.ctx();
    // SAFETY: an object's class is registered; the atom and the string are ours to free.
    let name = unsafe {
        let atom = qjs::JS_GetClassName(runtime(ctx), ClassId::of(object).0);
        let name = qjs::JS_AtomToString(raw(ctx), atom);
        qjs::JS_FreeAtom(raw(ctx), atom);
        owned(ctx, name)
    };
    name?.get()
}

/// The prototype that the engine gives objects of this one's class.
pub fn class_prototype<'js>(object: &Object<'js>) -> Result<Object<'js>> {
    let ctx = object.ctx();
    // SAFETY: an object's class is registered, and the call returns a new reference.
    unsafe { owned(ctx, qjs::JS_GetClassProto(raw(ctx), ClassId::of(object).0)) }?.get()
}

/// Unlike `Object::get_prototype`, allows for a proxy whose trap throws.
pub fn prototype<'js>(object: &Object<'js>) -> Result<Option<Object<'js>>> {
    let ctx = object.ctx();
    // SAFETY: the call returns a new reference.
    Ok(unsafe { owned(ctx, qjs::JS_GetPrototype(raw(ctx), object.as_raw())) }?.into_object())
}

/// `value instanceof class`.
pub fn instance_of<'js>(value: &Value<'js>, class: &Value<'js>) -> Result<bool> {
    // SAFETY: both values are live, and only borrowed.
    match unsafe { qjs::JS_IsInstanceOf(raw(value.ctx()), value.as_raw(), class.as_raw()) } {
        ..0 => Err(Error::Exception),
        answer => Ok(answer > 0),
    }
}

/// An object's own keys, with small array indices apart so that they need no strings.
pub struct Keys<'js> {
    pub indices: Vec<u32>,
    /// Strings, then symbols.
    pub names: Vec<Value<'js>>,
}

pub fn own_keys<'js>(object: &Object<'js>, enumerable_only: bool) -> Result<Keys<'js>> {
    const INDEX_TAG: qjs::JSAtom = 1 << 31;
    let ctx = object.ctx();
    let filter = if enumerable_only { qjs::JS_GPN_ENUM_ONLY } else { 0 };
    let flags = (qjs::JS_GPN_STRING_MASK | qjs::JS_GPN_SYMBOL_MASK | filter) as c_int;
    let (mut table, mut length) = (ptr::null_mut(), 0);
    let (mut indices, mut names) = (Vec::new(), Vec::new());
    // SAFETY: on success the table has `length` entries, which are read before it is freed.
    unsafe {
        let object = object.as_raw();
        succeeded(qjs::JS_GetOwnPropertyNames(raw(ctx), &mut table, &mut length, object, flags))?;
        for atom in (0..length as usize).map(|entry| (*table.add(entry)).atom) {
            if atom & INDEX_TAG == 0 {
                names.push(owned(ctx, qjs::JS_AtomToValue(raw(ctx), atom)));
            } else {
                indices.push(atom & !INDEX_TAG);
            }
        }
        qjs::JS_FreePropertyEnum(raw(ctx), table, length);
    }
    Ok(Keys { indices, names: names.into_iter().collect::<Result<_>>()? })
}

/// A property descriptor. The parts that it lacks are `undefined`.
pub struct Descriptor<'js> {
    pub value: Value<'js>,
    pub getter: Value<'js>,
    pub setter: Value<'js>,
    pub enumerable: bool,
    pub configurable: bool,
}

pub fn own_property<'js>(
    object: &Object<'js>,
    key: &Value<'js>,
) -> Result<Option<Descriptor<'js>>> {
    let ctx = object.ctx();
    let mut found = MaybeUninit::<qjs::JSPropertyDescriptor>::uninit();
    // SAFETY: the atom is freed after use. A positive status means that the descriptor is filled
    // in, with three new references.
    unsafe {
        let atom = qjs::JS_ValueToAtom(raw(ctx), key.as_raw());
        if atom == qjs::JS_ATOM_NULL {
            return Err(Error::Exception);
        }
        let status = qjs::JS_GetOwnProperty(raw(ctx), found.as_mut_ptr(), object.as_raw(), atom);
        qjs::JS_FreeAtom(raw(ctx), atom);
        if status <= 0 {
            return if status == 0 { Ok(None) } else { Err(Error::Exception) };
        }
        let found = found.assume_init();
        Ok(Some(Descriptor {
            value: Value::from_raw(ctx.clone(), found.value),
            getter: Value::from_raw(ctx.clone(), found.getter),
            setter: Value::from_raw(ctx.clone(), found.setter),
            enumerable: found.flags & qjs::JS_PROP_ENUMERABLE as c_int != 0,
            configurable: found.flags & qjs::JS_PROP_CONFIGURABLE as c_int != 0,
        }))
    }
}

/// A string's code units, lone surrogates included.
pub fn code_units(string: &rquickjs::String<'_>) -> Result<Vec<u16>> {
    let ctx = raw(string.ctx());
    let mut length = 0;
    // SAFETY: a non-null result holds `length` units, which are copied before it is freed.
    unsafe {
        let units = qjs::JS_ToCStringLenUTF16(ctx, &mut length, string.as_raw());
        if units.is_null() {
            return Err(Error::Exception);
        }
        let copy = slice::from_raw_parts(units, length as usize).to_vec();
        qjs::JS_FreeCStringUTF16(ctx, units);
        Ok(copy)
    }
}

/// Copies a range of a buffer. `None` if the buffer is detached or too short.
pub fn read_bytes(buffer: &ArrayBuffer<'_>, range: Range<usize>) -> Option<Vec<u8>> {
    // SAFETY: no script runs while the slice is alive.
    unsafe { buffer.as_bytes() }?.get(range).map(<[u8]>::to_vec)
}

/// Copies bytes into a buffer. `None` if the buffer is detached, immutable or too short.
pub fn write_bytes(buffer: &ArrayBuffer<'_>, offset: usize, bytes: &[u8]) -> Option<()> {
    // SAFETY: the buffer may be written, no script runs while the slice is alive, and no other
    // slice of engine memory outlives a function of this file.
    let memory = unsafe {
        if qjs::JS_IsImmutableArrayBuffer(buffer.as_value().as_raw()) != 0 {
            return None;
        }
        buffer.as_raw()?.as_mut()
    };
    memory.get_mut(offset..)?.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(())
}
