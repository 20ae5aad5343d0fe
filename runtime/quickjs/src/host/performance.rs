//! `performance`. It replaces the engine's, whose `timeOrigin` is not a Unix time.

use std::time::{Duration, SystemTime, UNIX_EPOCH};

use rquickjs::{Ctx, IntoJs, Object, Result, Value, object::Property};

use super::Clock;
use crate::values::native::{self, Call};

pub fn create<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let since_epoch = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    let origin = milliseconds(since_epoch.saturating_sub(Clock::of(ctx).origin.elapsed()));
    let performance = Object::new(ctx.clone())?;
    performance.prop("timeOrigin", Property::from(origin).enumerable().configurable())?;
    native::methods(&performance, &[("now", 0, now)])?;
    native::set_tag(&performance, "Performance")?;
    Ok(performance.into_value())
}

fn now<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    milliseconds(Clock::of(call.ctx()).origin.elapsed()).into_js(call.ctx())
}

fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1e3
}
