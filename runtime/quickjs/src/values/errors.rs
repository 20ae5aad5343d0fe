//! Exceptions with the types and `code` properties that Node gives them.

use rquickjs::{Ctx, Error, Exception, object::Property};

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
            let property = Property::from(value).writable().configurable().enumerable();
            if let Err(error) = object.prop(name, property) {
                return error;
            }
        }
    }
    ctx.throw(thrown);
    error
}
