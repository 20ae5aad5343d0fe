//! Keeps the state of each part of the host in the runtime's user data.
//!
//! Native functions look their state up on each call, because the collector cannot see what a
//! closure captures. The runtime clears its user data before the engine checks for leaks.

use std::rc::Rc;

use rquickjs::{Ctx, Exception, JsLifetime, Result};

pub fn attach<'js, T: JsLifetime<'js> + 'js>(ctx: &Ctx<'js>, state: T) -> Result<()> {
    if ctx.userdata::<Rc<T>>().is_some() {
        return Err(Exception::throw_internal(ctx, "this runtime already has a host"));
    }
    let stored = ctx.store_userdata(Rc::new(state));
    stored.map(drop).map_err(|error| Exception::throw_internal(ctx, &error.to_string()))
}

/// Declares that a runtime has one value of a type. Once it is attached, `Type::of(ctx)` gives it.
macro_rules! per_runtime {
    ($name:ident $(<$js:lifetime>)?) => {
        $crate::engine::js_lifetime!($name $(<$js>)?);
        impl<'js> $name $(<$js>)? {
            pub fn of(ctx: &rquickjs::Ctx<'js>) -> std::rc::Rc<Self> {
                ctx.userdata::<std::rc::Rc<Self>>().expect("this runtime has a host").clone()
            }
        }
    };
}
pub(super) use per_runtime;
