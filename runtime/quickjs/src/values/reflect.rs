//! Reading JavaScript values: conversions, built-in state and binary data.

use std::ops::Range;

use rquickjs::function::This;
use rquickjs::{ArrayBuffer, Coerced, Ctx, Error, FromJs, Function, IntoJs, Object, Result, Value};

use crate::engine::{self, Descriptor};

/// ToString, with U+FFFD for each lone surrogate.
pub fn string(value: &Value<'_>) -> Result<String> {
    let Coerced(string) = value.get::<Coerced<rquickjs::String>>()?;
    match string.to_string() {
        Err(Error::Utf8(_)) => Ok(String::from_utf16_lossy(&engine::code_units(&string)?)),
        result => result,
    }
}

/// `String(value)`, which unlike ToString accepts a symbol.
pub fn display(value: &Value<'_>) -> Result<String> {
    let Some(symbol) = value.as_symbol() else { return string(value) };
    let description = symbol.description()?;
    let description =
        if description.is_undefined() { String::new() } else { string(&description)? };
    Ok(format!("Symbol({description})"))
}

/// ToNumber.
pub fn number(value: &Value<'_>) -> Result<f64> {
    Ok(value.get::<Coerced<f64>>()?.0)
}

/// ToBoolean.
pub fn truthy(value: &Value<'_>) -> Result<bool> {
    Ok(value.get::<Coerced<bool>>()?.0)
}

pub fn is_nullish(value: &Value<'_>) -> bool {
    value.is_undefined() || value.is_null()
}

/// Discards a script's exception, but not the error that stops the script.
pub fn attempt<T>(ctx: &Ctx<'_>, result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(Error::Exception) => {
            let thrown = ctx.catch();
            if thrown.is_uncatchable_error() { Err(ctx.throw(thrown)) } else { Ok(None) }
        }
        result => result.map(Some),
    }
}

/// Throws a `RangeError` if the stack is nearly full. The engine checks only in its own calls.
pub fn check_stack(ctx: &Ctx<'_>) -> Result<()> {
    Function::prototype(ctx.clone()).into_value().get::<Function>()?.call(())
}

pub fn own_property<'js>(
    object: &Object<'js>,
    key: impl IntoJs<'js>,
) -> Result<Option<Descriptor<'js>>> {
    engine::own_property(object, &key.into_js(object.ctx())?)
}

/// Calls a method of the object's built-in class, whatever its prototype is now.
pub fn call_builtin<'js, T: FromJs<'js>>(object: &Object<'js>, method: &str) -> Result<T> {
    engine::class_prototype(object)?.get::<_, Function>(method)?.call((This(object.clone()),))
}

/// Calls a getter of the object's built-in class, whatever its prototype is now.
pub fn get_builtin<'js, T: FromJs<'js>>(object: &Object<'js>, name: &str) -> Result<T> {
    let mut holder = Some(engine::class_prototype(object)?);
    while let Some(prototype) = holder {
        if let Some(property) = own_property(&prototype, name)? {
            return property.getter.get::<Function>()?.call((This(object.clone()),));
        }
        holder = engine::prototype(&prototype)?;
    }
    object.get(name)
}

/// Visits what an iterator yields, until `visit` returns false.
pub fn iterate<'js>(
    iterator: &Object<'js>,
    mut visit: impl FnMut(Value<'js>) -> Result<bool>,
) -> Result<()> {
    let next: Function = iterator.get("next")?;
    loop {
        let step: Object = next.call((This(iterator.clone()),))?;
        if truthy(&step.get("done")?)? || !visit(step.get("value")?)? {
            return Ok(());
        }
    }
}

/// The first `limit` entries of a `Map` or a `Set`.
pub fn entries<'js>(collection: &Object<'js>, limit: usize) -> Result<Vec<[Value<'js>; 2]>> {
    let mut entries = Vec::new();
    iterate(&call_builtin(collection, "entries")?, |entry| {
        if entries.len() == limit {
            return Ok(false);
        }
        let entry: Object = entry.get()?;
        entries.push([entry.get(0)?, entry.get(1)?]);
        Ok(true)
    })?;
    Ok(entries)
}

pub fn is_typed_array(class_name: &str) -> bool {
    class_name.ends_with("Array") && class_name != "Array"
}

/// The bytes of an `ArrayBuffer`, a `SharedArrayBuffer`, a typed array or a `DataView`.
pub struct BufferSource<'js> {
    /// `None` if it is detached.
    buffer: Option<ArrayBuffer<'js>>,
    range: Range<usize>,
}

impl<'js> BufferSource<'js> {
    pub fn of(value: &Value<'js>) -> Result<Option<Self>> {
        let Some(object) = value.as_object() else { return Ok(None) };
        let class = engine::class_name(object)?;
        let is_view = class == "DataView" || is_typed_array(&class);
        if !is_view && !class.ends_with("ArrayBuffer") {
            return Ok(None);
        }
        let buffer = if is_view { get_builtin(object, "buffer")? } else { object.clone() };
        let Some(buffer) = ArrayBuffer::from_object(buffer) else {
            value.ctx().catch();
            return Ok(Some(Self { buffer: None, range: 0..0 }));
        };
        let start: usize = if is_view { get_builtin(object, "byteOffset")? } else { 0 };
        let end = start.saturating_add(get_builtin(object, "byteLength")?);
        Ok(Some(Self { buffer: Some(buffer), range: start..end }))
    }

    pub fn is_detached(&self) -> bool {
        self.buffer.is_none()
    }

    pub fn len(&self) -> usize {
        self.range.len()
    }

    /// Copies out the first `limit` bytes.
    pub fn read(&self, limit: usize) -> Vec<u8> {
        let range = self.range.start..self.range.start + self.len().min(limit);
        self.buffer
            .as_ref()
            .and_then(|buffer| engine::read_bytes(buffer, range))
            .unwrap_or_default()
    }

    /// Overwrites the first bytes, and returns whether it could.
    pub fn write(&self, bytes: &[u8]) -> bool {
        let buffer = self.buffer.as_ref().filter(|_| bytes.len() <= self.len());
        buffer.and_then(|buffer| engine::write_bytes(buffer, self.range.start, bytes)).is_some()
    }
}
