//! `TextEncoder` and `TextDecoder`.

use std::cell::Cell;

use encoding_rs::{DecoderResult, Encoding};
use rquickjs::{Class, Ctx, Error, IntoJs, Object, Result, TypedArray, Value};

use crate::values::native::{self, Arguments, Call, Visibility};
use crate::values::reflect::{self, BufferSource};
use crate::values::{check, errors, inspect};

pub struct Encoder;

native::class!(Encoder, "TextEncoder", |ctx| {
    let prototype = native::prototype(ctx, "TextEncoder", 0, |call| {
        Ok(Class::instance(call.ctx().clone(), Encoder)?.into_value())
    })?;
    native::accessor(&prototype, "encoding", |call| "utf-8".into_js(call.ctx()), None)?;
    native::methods(&prototype, &[("encode", 0, encode), ("encodeInto", 2, encode_into)])?;
    inspect::define_custom(&prototype, |call| inspect::show_fields(call, false, &["encoding"]))?;
    native::set_tag(&prototype, "TextEncoder")?;
    Ok(prototype)
});

fn encode<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    call.receiver::<Encoder>()?;
    let text = call.optional_string(0)?.unwrap_or_default();
    Ok(TypedArray::<u8>::new_copy(call.ctx().clone(), text)?.into_value())
}

fn encode_into<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    call.receiver::<Encoder>()?;
    let (source, target) = (call.at(0), call.at(1));
    if !source.is_string() {
        return Err(check::wrong_type("src", "of type string", &source));
    }
    let is_bytes = target.as_object().is_some_and(Object::is_typed_array::<u8>);
    let Some(buffer) = BufferSource::of(&target)?.filter(|_| is_bytes) else {
        return Err(check::wrong_type("dest", "an instance of Uint8Array", &target));
    };
    let text = reflect::string(&source)?;
    let fitting = &text[..text.floor_char_boundary(buffer.len())];
    let written = if buffer.write(fitting.as_bytes()) { fitting } else { "" };
    let result = Object::new(call.ctx().clone())?;
    native::define(&result, "read", written.encode_utf16().count(), Visibility::Enumerable)?;
    native::define(&result, "written", written.len(), Visibility::Enumerable)?;
    Ok(result.into_value())
}

pub struct Decoder {
    encoding: &'static Encoding,
    fatal: bool,
    ignore_bom: bool,
    /// The decoder of a stream that has not ended.
    stream: Cell<Option<encoding_rs::Decoder>>,
}

native::class!(Decoder, "TextDecoder", |ctx| {
    let prototype = native::prototype(ctx, "TextDecoder", 0, new_decoder)?;
    let getter = |name, get| native::accessor(&prototype, name, get, None);
    getter("encoding", |call| call.receiver::<Decoder>()?.borrow().name().into_js(call.ctx()))?;
    getter("fatal", |call| call.receiver::<Decoder>()?.borrow().fatal.into_js(call.ctx()))?;
    getter("ignoreBOM", |call| {
        call.receiver::<Decoder>()?.borrow().ignore_bom.into_js(call.ctx())
    })?;
    native::methods(&prototype, &[("decode", 0, decode)])?;
    inspect::define_custom(&prototype, |call| {
        inspect::show_fields(call, true, &["encoding", "fatal", "ignoreBOM"])
    })?;
    native::set_tag(&prototype, "TextDecoder")?;
    Ok(prototype)
});

impl Decoder {
    fn name(&self) -> String {
        self.encoding.name().to_ascii_lowercase()
    }

    /// `None` if the decoder is fatal and the bytes are malformed, which also ends the stream.
    fn decode(&self, bytes: &[u8], last: bool) -> Result<Option<String>> {
        let mut decoder = self.stream.take().unwrap_or_else(|| match self.ignore_bom {
            true => self.encoding.new_decoder_without_bom_handling(),
            false => self.encoding.new_decoder_with_bom_removal(),
        });
        let capacity = decoder.max_utf8_buffer_length(bytes.len()).ok_or(Error::Allocation)?;
        let mut text = String::new();
        text.try_reserve_exact(capacity).map_err(|_| Error::Allocation)?;
        if self.fatal {
            let (result, _) = decoder.decode_to_string_without_replacement(bytes, &mut text, last);
            if result != DecoderResult::InputEmpty {
                return Ok(None);
            }
        } else {
            // The capacity covers the worst case, so this consumes all of the input.
            let _ = decoder.decode_to_string(bytes, &mut text, last);
        }
        self.stream.set((!last).then_some(decoder));
        Ok(Some(text))
    }
}

fn new_decoder<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let label = call.optional_string(0)?.unwrap_or_else(|| "utf-8".to_owned());
    let (fatal, ignore_bom) = (option(&call.at(1), "fatal")?, option(&call.at(1), "ignoreBOM")?);
    let Some(encoding) = Encoding::for_label_no_replacement(label.as_bytes()) else {
        let message = format!("The \"{label}\" encoding is not supported");
        return Err(errors::range_error(call.ctx(), "ERR_ENCODING_NOT_SUPPORTED", &message));
    };
    let decoder = Decoder { encoding, fatal, ignore_bom, stream: Cell::new(None) };
    Ok(Class::instance(call.ctx().clone(), decoder)?.into_value())
}

fn decode<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let this = call.receiver::<Decoder>()?;
    let (decoder, input) = (this.borrow(), call.at(0));
    let last = !option(&call.at(1), "stream")?;
    let bytes = match BufferSource::of(&input)? {
        Some(source) => source.read(usize::MAX),
        None if input.is_undefined() => Vec::new(),
        None => {
            let expected = "an instance of SharedArrayBuffer, ArrayBuffer or ArrayBufferView";
            return Err(check::wrong_type("input", expected, &input));
        }
    };
    let Some(text) = decoder.decode(&bytes, last)? else {
        let message = format!("The encoded data was not valid for encoding {}", decoder.name());
        return Err(errors::type_error(call.ctx(), "ERR_ENCODING_INVALID_ENCODED_DATA", &message));
    };
    text.into_js(call.ctx())
}

fn option(options: &Value<'_>, name: &str) -> Result<bool> {
    match options.as_object() {
        Some(options) => reflect::truthy(&options.get(name)?),
        None if reflect::is_nullish(options) => Ok(false),
        None => Err(check::wrong_type("options", "of type object", options)),
    }
}
