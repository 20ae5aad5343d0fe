//! Objects that show themselves, through `Symbol.for("nodejs.util.inspect.custom")`.

use rquickjs::function::This;
use rquickjs::{Ctx, IntoJs, Object, Result, Symbol, Value};

use super::{Inspector, Options, constructor_name, inspect};
use crate::values::native::{self, Arguments, Body, Call, Visibility};
use crate::values::reflect;

fn symbol<'js>(ctx: &Ctx<'js>) -> Result<Symbol<'js>> {
    Symbol::new_global(ctx.clone(), "nodejs.util.inspect.custom")
}

impl<'js> Inspector<'js> {
    /// What the object's own function makes of it. `receiver` is the object or a proxy for it.
    pub(super) fn custom(
        &mut self,
        object: &Object<'js>,
        receiver: &Object<'js>,
    ) -> Result<Option<String>> {
        let ctx = object.ctx();
        let Some(method) = object.get::<_, Value>(symbol(ctx)?)?.into_function() else {
            return Ok(None);
        };
        // A class's method is meant for its instances, not for its prototype.
        if let Some(class) = object.get::<_, Value>("constructor")?.as_object()
            && class.get::<_, Value>("prototype")? == *object.as_value()
        {
            return Ok(None);
        }
        let inspect = native::function(ctx, "inspect", 2, |call| {
            inspect(&call.at(0), Options::default().overridden_by(&call.at(1))?)?
                .into_js(call.ctx())
        })?;
        native::define(&inspect, "custom", symbol(ctx)?, Visibility::Enumerable)?;
        let (depth, options) = (self.depth_left() as f64, self.options.to_object(ctx)?);
        let result: Value = method.call((This(receiver.clone()), depth, options, inspect))?;
        if result == *receiver.as_value() {
            Ok(None)
        } else if result.is_string() {
            Ok(Some(self.reindent(&reflect::string(&result)?)))
        } else {
            self.value(&result).map(Some)
        }
    }
}

/// Gives one of the host's classes its inspection function.
pub fn define_custom(prototype: &Object<'_>, body: Body) -> Result<()> {
    native::hidden(prototype, symbol(prototype.ctx())?, ("[nodejs.util.inspect.custom]", 2, body))
}

fn is_too_deep(call: &Call<'_, '_>) -> bool {
    call.at(0).as_number().is_some_and(|depth| depth < 0.0)
}

/// Shows `this` as a record of what some of its getters return.
pub fn show_fields<'js>(call: &Call<'_, 'js>, titled: bool, names: &[&str]) -> Result<Value<'js>> {
    if is_too_deep(call) {
        return Ok(call.this());
    }
    let this: Object = call.this().get()?;
    let fields = Object::new(call.ctx().clone())?;
    for &name in names {
        native::define(&fields, name, this.get::<_, Value>(name)?, Visibility::Enumerable)?;
    }
    let text = inspect(&fields, Options::default().overridden_by(&call.at(1))?)?;
    match constructor_name(&this)?.filter(|_| titled) {
        Some(title) => format!("{title} {text}").into_js(call.ctx()),
        None => text.into_js(call.ctx()),
    }
}

/// Shows `this` as a title and a list of entries.
pub fn show_entries<'js>(
    call: &Call<'_, 'js>,
    title: &str,
    entries: &[String],
) -> Result<Value<'js>> {
    let line = entries.join(", ");
    let text = if is_too_deep(call) {
        "[Object]".to_owned()
    } else if entries.is_empty() {
        format!("{title} {{}}")
    } else if line.encode_utf16().count()
        > Options::default().overridden_by(&call.at(1))?.line_width
    {
        format!("{title} {{\n  {} }}", entries.join(",\n  "))
    } else {
        format!("{title} {{ {line} }}")
    };
    text.into_js(call.ctx())
}
