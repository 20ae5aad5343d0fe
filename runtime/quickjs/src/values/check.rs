//! Checks the types of arguments, and words the errors as Node does.

use rquickjs::{Error, Function, Result, Value};

use super::inspect::{self, Options};
use super::{errors, reflect};

pub fn function<'js>(argument: &str, value: Value<'js>) -> Result<Function<'js>> {
    value.try_into_function().map_err(|value| wrong_type(argument, "of type function", &value))
}

/// `expected` completes the words "must be".
pub fn wrong_type(argument: &str, expected: &str, value: &Value<'_>) -> Error {
    match describe(value) {
        Ok(found) => {
            let message =
                format!("The \"{argument}\" argument must be {expected}. Received {found}");
            errors::type_error(value.ctx(), "ERR_INVALID_ARG_TYPE", &message)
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
