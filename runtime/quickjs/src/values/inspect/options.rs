//! The settings of an inspection, and their form in JavaScript.

use rquickjs::{Ctx, Object, Result, Value};

use crate::values::native::{self, Arguments};
use crate::values::reflect;

#[derive(Clone, Copy)]
pub struct Options {
    /// How many levels below the first are opened.
    pub depth: i64,
    /// Whether properties that are not enumerable are shown.
    pub hidden: bool,
    /// Whether a proxy is shown as its target and handler, not as its target alone.
    pub proxies: bool,
    /// Whether objects may show themselves.
    pub custom: bool,
    /// Whether keys are sorted.
    pub sorted: bool,
    /// An object may stand on one line if it has fewer inner levels than this.
    pub compact: usize,
    pub line_width: usize,
    pub max_items: usize,
    pub max_string_length: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            depth: 2,
            hidden: false,
            proxies: false,
            custom: true,
            sorted: false,
            compact: 3,
            line_width: 80,
            max_items: 100,
            max_string_length: 10_000,
        }
    }
}

impl Options {
    /// Applies the settings that a script's options object holds.
    pub fn overridden_by(self, options: &Value<'_>) -> Result<Self> {
        let Some(options) = options.as_object() else { return Ok(self) };
        let flag = |name, default| match options.get::<_, Value>(name)? {
            value if value.is_undefined() => Ok(default),
            value => reflect::truthy(&value),
        };
        // `null` means no limit. The casts back to integers saturate.
        let limit = |name, default: f64| match options.get::<_, Value>(name)? {
            value if value.is_undefined() => Ok(default),
            value if value.is_null() => Ok(f64::INFINITY),
            value => reflect::number(&value),
        };
        Ok(Self {
            depth: limit("depth", self.depth as f64)? as i64,
            hidden: flag("showHidden", self.hidden)?,
            proxies: flag("showProxy", self.proxies)?,
            custom: flag("customInspect", self.custom)?,
            sorted: flag("sorted", self.sorted)?,
            compact: limit("compact", self.compact as f64)? as usize,
            line_width: limit("breakLength", self.line_width as f64)? as usize,
            max_items: limit("maxArrayLength", self.max_items as f64)? as usize,
            max_string_length: limit("maxStringLength", self.max_string_length as f64)? as usize,
        })
    }

    /// The options object that a custom inspection function receives.
    pub fn to_object<'js>(self, ctx: &Ctx<'js>) -> Result<Object<'js>> {
        let object = Object::new(ctx.clone())?;
        native::methods(&object, &[("stylize", 2, |call| Ok(call.at(0)))])?;
        object.set("showHidden", self.hidden)?;
        object.set("depth", self.depth as f64)?;
        object.set("colors", false)?;
        object.set("customInspect", self.custom)?;
        object.set("showProxy", self.proxies)?;
        object.set("maxArrayLength", self.max_items as f64)?;
        object.set("maxStringLength", self.max_string_length as f64)?;
        object.set("breakLength", self.line_width as f64)?;
        object.set("compact", self.compact as f64)?;
        object.set("sorted", self.sorted)?;
        Ok(object)
    }
}
