//! The classes of the WHATWG URL and Encoding standards.

mod encoding;
mod search_params;
mod url;

use rquickjs::{Ctx, IntoJs, Object, Result, Value, class::JsClass};

use crate::values::{lazy, native::Visibility};

pub fn install(globals: &Object<'_>) -> Result<()> {
    define::<url::Location>(globals)?;
    define::<search_params::SearchParams>(globals)?;
    define::<encoding::Encoder>(globals)?;
    define::<encoding::Decoder>(globals)
}

fn define<'js, C: JsClass<'js>>(globals: &Object<'js>) -> Result<()> {
    fn constructor<'js, C: JsClass<'js>>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
        C::constructor(ctx)?.into_js(ctx)
    }
    lazy::define(globals, C::NAME, constructor::<C>, Visibility::Hidden)
}
