//! `performance`. It replaces the engine's, whose `timeOrigin` is not a Unix time.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rquickjs::object::Property;
use rquickjs::{Ctx, IntoJs, Object, Result, Value};

use super::native;
use super::state::State;

pub fn create<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let origin = milliseconds(since_epoch.saturating_sub(State::of(ctx).started.elapsed()));
    let performance = Object::new(ctx.clone())?;
    performance.prop("timeOrigin", Property::from(origin).enumerable().configurable())?;
    native::methods(
        &performance,
        &[("now", 0, |call| {
            milliseconds(State::of(call.ctx()).started.elapsed()).into_js(call.ctx())
        })],
    )?;
    native::set_tag(&performance, "Performance")?;
    Ok(performance.into_value())
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
