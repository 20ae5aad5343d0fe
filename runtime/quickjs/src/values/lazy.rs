//! Properties whose value is made when a script first reads them.

use std::cell::OnceCell;

use rquickjs::{Class, Ctx, Object, Result, Value};

use super::native::{self, Accessor, Arguments, Call, Visibility};
use super::reflect;

type Create<'js> = fn(&Ctx<'js>) -> Result<Value<'js>>;

/// Defines an accessor that turns into an ordinary property when it is first read or assigned.
pub fn define<'js>(
    holder: &Object<'js>,
    name: &'static str,
    create: Create<'js>,
    visibility: Visibility,
) -> Result<()> {
    let lazy = Lazy { holder: holder.clone(), name, create, visibility, value: OnceCell::new() };
    let function = Class::instance(holder.ctx().clone(), lazy)?.into_value();
    holder.prop(name, Accessor { getter: function.clone(), setter: function, visibility })
}

/// One function that is both the getter and the setter.
struct Lazy<'js> {
    holder: Object<'js>,
    name: &'static str,
    create: Create<'js>,
    visibility: Visibility,
    /// It is kept, because the accessor stays in use if `holder` is frozen or the descriptor copied.
    value: OnceCell<Value<'js>>,
}

impl<'js> Lazy<'js> {
    fn run(&self, call: &Call<'_, 'js>) -> Result<Value<'js>> {
        if call.is_empty() { self.get(call) } else { self.set(call) }
    }

    fn get(&self, call: &Call<'_, 'js>) -> Result<Value<'js>> {
        let value = match self.value.get() {
            Some(value) => value,
            None => {
                let value = (self.create)(call.ctx())?;
                self.value.get_or_init(|| value)
            }
        };
        let current = reflect::own_property(&self.holder, self.name)?;
        if current.is_some_and(|current| current.configurable && current.getter == call.function())
        {
            native::define(&self.holder, self.name, value.clone(), self.visibility)?;
        }
        Ok(value.clone())
    }

    fn set(&self, call: &Call<'_, 'js>) -> Result<Value<'js>> {
        let target = call.this().into_object().unwrap_or_else(|| self.holder.clone());
        let inherited = target != self.holder;
        let visibility = if inherited { Visibility::Enumerable } else { self.visibility };
        native::define(&target, self.name, call.at(0), visibility)?;
        native::undefined(call)
    }
}

native::class!(Lazy<'js> { holder, value.get() }, "Lazy", native::callable, call: Self::run);
