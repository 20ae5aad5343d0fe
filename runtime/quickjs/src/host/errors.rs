//! Exceptions with the types and `code` properties that Node gives them.

use rquickjs::{Ctx, Error, Exception, Result, Value};

use super::inspect::{self, Options};
use super::native::{self, Visibility};
use super::reflect;

pub fn plain(ctx: &Ctx<'_>, code: &str, message: &str) -> Error {
    with_fields(ctx, Exception::throw_message(ctx, message), &[("code", code)])
}

pub fn type_error(ctx: &Ctx<'_>, code: &str, message: &str) -> Error {
    with_fields(ctx, Exception::throw_type(ctx, message), &[("code", code)])
}

pub fn range_error(ctx: &Ctx<'_>, code: &str, message: &str) -> Error {
    with_fields(ctx, Exception::throw_range(ctx, message), &[("code", code)])
}

/// Adds properties to the exception that was just thrown.
pub fn with_fields(ctx: &Ctx<'_>, error: Error, fields: &[(&str, &str)]) -> Error {
    let thrown = ctx.catch();
    if let Some(object) = thrown.as_object() {
        for &(name, value) in fields {
            if let Err(error) = native::define(object, name, value, Visibility::Enumerable) {
                return error;
            }
        }
    }
    ctx.throw(thrown);
    error
}

pub fn missing(ctx: &Ctx<'_>, names: &[&str]) -> Error {
    let plural = if names.len() == 1 { "" } else { "s" };
    let message = format!("The \"{}\" argument{plural} must be specified", names.join("\" and \""));
    type_error(ctx, "ERR_MISSING_ARGS", &message)
}

/// `expected` completes the words "must be".
pub fn wrong_type(argument: &str, expected: &str, value: &Value<'_>) -> Error {
    match describe(value) {
        Ok(found) => {
            let message =
                format!("The \"{argument}\" argument must be {expected}. Received {found}");
            type_error(value.ctx(), "ERR_INVALID_ARG_TYPE", &message)
        }
        Err(error) => error,
    }
}

fn describe(value: &Value<'_>) -> Result<String> {
    if reflect::is_nullish(value) {
        return reflect::string(value);
    }
    if let Some(object) = value.as_object() {
        let name = inspect::constructor_name(object)?;
        return Ok(format!("an instance of {}", name.as_deref().unwrap_or("Object")));
    }
    let kind = match value {
        _ if value.is_string() => "string",
        _ if value.is_number() => "number",
        _ if value.is_bool() => "boolean",
        _ if value.is_symbol() => "symbol",
        _ => "bigint",
    };
    let options = Options { max_string_length: 25, ..Options::default() };
    Ok(format!("type {kind} ({})", inspect::inspect(value, options)?))
}
