//! The classes of the WHATWG URL and Encoding standards.

mod encoding;
mod search_params;
mod url;

use rquickjs::class::JsClass;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

pub use self::encoding::{Decoder, Encoder};
pub use self::search_params::{PairIterator, SearchParams};
pub use self::url::Location;
use super::lazy;
use super::native::Visibility;

pub fn install(globals: &Object<'_>) -> Result<()> {
    define::<Location>(globals)?;
    define::<SearchParams>(globals)?;
    define::<Encoder>(globals)?;
    define::<Decoder>(globals)
}

fn define<'js, C: JsClass<'js>>(globals: &Object<'js>) -> Result<()> {
    fn constructor<'js, C: JsClass<'js>>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
        C::constructor(ctx)?.into_js(ctx)
    }
    lazy::define(globals, C::NAME, constructor::<C>, Visibility::Hidden)
}
