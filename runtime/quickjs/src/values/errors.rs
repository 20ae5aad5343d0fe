//! Exceptions with the types and `code` properties that Node gives them.

use rquickjs::{Ctx, Error, Exception, Result, object::Property};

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
    amend(ctx, error, |thrown| {
        fields.iter().try_for_each(|&(name, value)| {
            thrown.prop(name, Property::from(value).writable().configurable().enumerable())
        })
    })
}

/// Changes the exception that was just thrown, if it is an `Error` object, and throws it again.
pub fn amend(ctx: &Ctx<'_>, error: Error, change: impl FnOnce(&Exception) -> Result<()>) -> Error {
    if !error.is_exception() {
        return error;
    }
    let thrown = ctx.catch();
    thrown.as_exception().map_or(Ok(()), change).err().unwrap_or_else(|| ctx.throw(thrown))
}
