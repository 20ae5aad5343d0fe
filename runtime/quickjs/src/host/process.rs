//! `process`.
//!
//! It has no `nextTick` and no `versions.node` on purpose: packages take either to mean that
//! Node's built-in modules exist.

use std::env;

use rquickjs::{Ctx, Exception, IntoJs, Object, Proxy, Result, Value, proxy::ProxyHandler};

use super::output::{Output, Stream};
use super::{state::per_runtime, stop::Exit};
use crate::engine;
use crate::values::native::{self, Arguments, Body, Call, Visibility::Enumerable, undefined};
use crate::values::reflect::{self, BufferSource};
use crate::values::{check, errors, lazy};

const MAX_SAFE_INTEGER: f64 = ((1_u64 << 53) - 1) as f64;

/// The host's options, as `process` shows them.
pub struct Process {
    pub argv: Vec<String>,
    pub env: Option<Vec<(String, String)>>,
}

per_runtime!(Process);

pub fn create<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let process = Object::new(ctx.clone())?;
    native::define(&process, "argv", Process::of(ctx).argv.clone(), Enumerable)?;
    native::define(&process, "platform", platform(), Enumerable)?;
    lazy::define(&process, "env", environment, Enumerable)?;
    let stdout = stream(ctx, 1, |call| write(call, Stream::Stdout))?;
    native::define(&process, "stdout", stdout, Enumerable)?;
    let stderr = stream(ctx, 2, |call| write(call, Stream::Stderr))?;
    native::define(&process, "stderr", stderr, Enumerable)?;
    native::methods(&process, &[("cwd", 0, cwd), ("exit", 1, exit)])?;
    let get_exit_code: Body = |call| Exit::of(call.ctx()).code.get().into_js(call.ctx());
    native::accessor(&process, "exitCode", get_exit_code, Some(set_exit_code))?;
    native::set_tag(&process, "process")?;
    Ok(process.into_value())
}

fn platform() -> &'static str {
    match env::consts::OS {
        "macos" => "darwin",
        "windows" => "win32",
        "solaris" | "illumos" => "sunos",
        other => other,
    }
}

/// A copy of the variables, behind a proxy that turns assigned values into strings.
fn environment<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let variables = Process::of(ctx).env.clone().unwrap_or_else(|| {
        let lossy = |text: std::ffi::OsString| text.to_string_lossy().into_owned();
        env::vars_os().map(|(name, value)| (lossy(name), lossy(value))).collect()
    });
    let target = Object::new(ctx.clone())?;
    for (name, value) in variables {
        native::define(&target, name, value, Enumerable)?;
    }
    let traps = Object::new_proto(ctx.clone(), None)?;
    let set: Body = |call| {
        native::define(&call.at(0).get()?, call.string(1)?, call.string(2)?, Enumerable)?;
        true.into_js(call.ctx())
    };
    native::methods(&traps, &[("set", 4, set)])?;
    Ok(Proxy::new(ctx.clone(), target, ProxyHandler::from_object(traps)?)?.into_value())
}

fn cwd<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let path = env::current_dir().map_err(|error| {
        Exception::throw_message(call.ctx(), &format!("cannot read the working directory: {error}"))
    })?;
    path.to_string_lossy().as_ref().into_js(call.ctx())
}

fn exit<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    if !call.is_empty() {
        set_exit_code(call)?;
    }
    Exit::of(call.ctx()).is_halting.set(true);
    Err(engine::halt(call.ctx()))
}

fn set_exit_code<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let value = call.at(0);
    let code = (!reflect::is_nullish(&value)).then(|| exit_code(&value)).transpose()?;
    Exit::of(call.ctx()).code.set(code);
    undefined(call)
}

fn exit_code(value: &Value<'_>) -> Result<i32> {
    let is_numeral =
        value.is_string() && reflect::truthy(value)? && !reflect::number(value)?.is_nan();
    if !value.is_number() && !is_numeral {
        return Err(check::wrong_type("code", "of type number", value));
    }
    let code = reflect::number(value)?;
    if code.fract() != 0.0 || code.abs() > MAX_SAFE_INTEGER {
        let found = reflect::string(value)?;
        let message = format!(
            "The value of \"code\" is out of range. It must be an integer. Received {found}"
        );
        return Err(errors::range_error(value.ctx(), "ERR_OUT_OF_RANGE", &message));
    }
    Ok(code as i64 as i32)
}

fn stream<'js>(ctx: &Ctx<'js>, descriptor: i32, write: Body) -> Result<Object<'js>> {
    let stream = Object::new(ctx.clone())?;
    native::define(&stream, "fd", descriptor, Enumerable)?;
    native::methods(&stream, &[("write", 3, write)])?;
    Ok(stream)
}

/// `write(chunk[, encoding][, callback])`.
fn write<'js>(call: &Call<'_, 'js>, stream: Stream) -> Result<Value<'js>> {
    let (ctx, chunk) = (call.ctx(), call.at(0));
    let bytes = if chunk.is_string() {
        require_utf8(&call.at(1))?;
        reflect::string(&chunk)?.into_bytes()
    } else if let Some(source) = BufferSource::of(&chunk)? {
        source.read(usize::MAX)
    } else {
        let expected = "of type string or an instance of Buffer, TypedArray, or DataView";
        return Err(check::wrong_type("chunk", expected, &chunk));
    };
    let result = Output::of(ctx).write(stream, &bytes);
    if let Some(callback) = call.rest(1).into_iter().find_map(Value::into_function) {
        callback.defer((match &result {
            Ok(()) => Value::new_null(ctx.clone()),
            Err(error) => Exception::from_message(ctx.clone(), &error.to_string())?.into_value(),
        },))?;
    }
    result.is_ok().into_js(ctx)
}

fn require_utf8(encoding: &Value<'_>) -> Result<()> {
    if !encoding.is_string() {
        return Ok(());
    }
    match reflect::string(encoding)?.to_ascii_lowercase().as_str() {
        "" | "utf8" | "utf-8" => Ok(()),
        other => {
            let message = format!("Strings can be written only as UTF-8, not as {other}");
            Err(errors::type_error(encoding.ctx(), "ERR_UNKNOWN_ENCODING", &message))
        }
    }
}
