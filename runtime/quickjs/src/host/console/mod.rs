//! `console`.

mod table;

use std::time::{Duration, Instant};
use std::{cell::Cell, cell::RefCell, collections::HashMap};

use rquickjs::{Ctx, Exception, IntoJs, Object, Result, Value};

use super::output::Stream::{self, Stderr, Stdout};
use super::{output::Output, state::per_runtime};
use crate::values::inspect::{self, Options, format};
use crate::values::native::{self, Arguments, Call, undefined};
use crate::values::reflect;

#[derive(Default)]
pub struct Console {
    open_groups: Cell<usize>,
    counts: RefCell<HashMap<String, u64>>,
    stopwatches: RefCell<HashMap<String, Instant>>,
}

per_runtime!(Console);

const METHODS: &[native::Method] = &[
    ("log", 0, |call| log(call, Stdout)),
    ("info", 0, |call| log(call, Stdout)),
    ("debug", 0, |call| log(call, Stdout)),
    ("warn", 0, |call| log(call, Stderr)),
    ("error", 0, |call| log(call, Stderr)),
    ("dir", 0, dir),
    ("time", 0, time),
    ("timeEnd", 0, |call| report_time(call, true)),
    ("timeLog", 0, |call| report_time(call, false)),
    ("trace", 0, trace),
    ("assert", 0, assert),
    ("count", 0, count),
    ("countReset", 0, count_reset),
    ("group", 0, group),
    ("groupCollapsed", 0, group),
    ("groupEnd", 0, group_end),
    ("table", 0, table),
    ("dirxml", 0, |call| log(call, Stdout)),
];

pub fn create<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    let console = Object::new(ctx.clone())?;
    native::methods(&console, METHODS)?;
    native::set_tag(&console, "console")?;
    Ok(console.into_value())
}

fn print<'js>(call: &Call<'_, 'js>, stream: Stream, mut text: String) -> Result<Value<'js>> {
    let indent = "  ".repeat(Console::of(call.ctx()).open_groups.get());
    if !indent.is_empty() {
        text = format!("{indent}{}", text.replace('\n', &format!("\n{indent}")));
    }
    text.push('\n');
    // As in Node, logging to a stream that has closed does not disturb the program.
    let _ = Output::of(call.ctx()).write(stream, text.as_bytes());
    undefined(call)
}

fn warn<'js>(call: &Call<'_, 'js>, message: &str) -> Result<Value<'js>> {
    print(call, Stderr, format!("Warning: {message}"))
}

fn log<'js>(call: &Call<'_, 'js>, stream: Stream) -> Result<Value<'js>> {
    print(call, stream, format(&call.rest(0))?)
}

fn dir<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let options = Options { custom: false, ..Options::default() }.overridden_by(&call.at(1))?;
    print(call, Stdout, inspect::inspect(&call.at(0), options)?)
}

fn table<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    match call.at(0).as_object().filter(|data| !data.is_function()) {
        Some(data) => print(call, Stdout, table::render(data, &call.at(1))?),
        None => print(call, Stdout, format(&[call.at(0)])?),
    }
}

fn trace<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let message = format(&call.rest(0))?;
    let separator = if message.is_empty() { "" } else { ": " };
    let frames = Exception::from_message(call.ctx().clone(), "")?.stack().unwrap_or_default();
    let newline = if frames.is_empty() { "" } else { "\n" };
    print(call, Stderr, format!("Trace{separator}{message}{newline}{}", frames.trim_end()))
}

fn assert<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    if reflect::truthy(&call.at(0))? {
        return undefined(call);
    }
    let mut values = call.rest(1);
    if call.at(1).is_string() {
        values[0] = format!("Assertion failed: {}", call.string(1)?).into_js(call.ctx())?;
    } else {
        values.insert(0, "Assertion failed".into_js(call.ctx())?);
    }
    print(call, Stderr, format(&values)?)
}

fn group<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    if !call.is_empty() {
        log(call, Stdout)?;
    }
    Console::of(call.ctx()).open_groups.update(|open| open + 1);
    undefined(call)
}

fn group_end<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    Console::of(call.ctx()).open_groups.update(|open| open.saturating_sub(1));
    undefined(call)
}

fn label(call: &Call<'_, '_>) -> Result<String> {
    Ok(call.optional_string(0)?.unwrap_or_else(|| "default".to_owned()))
}

fn count<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (label, console) = (label(call)?, Console::of(call.ctx()));
    let count =
        *console.counts.borrow_mut().entry(label.clone()).and_modify(|n| *n += 1).or_insert(1);
    print(call, Stdout, format!("{label}: {count}"))
}

fn count_reset<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let label = label(call)?;
    let removed = Console::of(call.ctx()).counts.borrow_mut().remove(&label);
    match removed {
        Some(_) => undefined(call),
        None => warn(call, &format!("Count for '{label}' does not exist")),
    }
}

fn time<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (label, console) = (label(call)?, Console::of(call.ctx()));
    if console.stopwatches.borrow().contains_key(&label) {
        return warn(call, &format!("Label '{label}' already exists for console.time()"));
    }
    console.stopwatches.borrow_mut().insert(label, Instant::now());
    undefined(call)
}

fn report_time<'js>(call: &Call<'_, 'js>, stop: bool) -> Result<Value<'js>> {
    let (label, console) = (label(call)?, Console::of(call.ctx()));
    let started = match stop {
        true => console.stopwatches.borrow_mut().remove(&label),
        false => console.stopwatches.borrow().get(&label).copied(),
    };
    let Some(started) = started else {
        let method = if stop { "timeEnd" } else { "timeLog" };
        return warn(call, &format!("No such label '{label}' for console.{method}()"));
    };
    let reading = format!("{label}: {}", elapsed(started.elapsed()));
    let mut values = vec!["%s".into_js(call.ctx())?, reading.into_js(call.ctx())?];
    if !stop {
        values.extend(call.rest(1));
    }
    print(call, Stdout, format(&values)?)
}

fn elapsed(time: Duration) -> String {
    let (seconds, millis) = (time.as_secs(), time.subsec_millis());
    let (hours, minute, second) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    match seconds {
        0 => format!("{}ms", f64::from(time.subsec_micros()) / 1e3),
        1..60 => format!("{seconds}.{millis:03}s"),
        60..3600 => format!("{minute}:{second:02}.{millis:03} (m:ss.mmm)"),
        _ => format!("{hours}:{minute:02}:{second:02}.{millis:03} (h:mm:ss.mmm)"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elapsed_time_takes_the_unit_that_fits() {
        let shown = [1_250, 2_000, 1_500_000, 61_002_000, 3_723_004_000]
            .map(|micros| elapsed(Duration::from_micros(micros)));
        let long = ["1:01.002 (m:ss.mmm)", "1:02:03.004 (h:mm:ss.mmm)"];
        assert_eq!(shown, ["1.25ms", "2ms", "1.500s", long[0], long[1]]);
    }
}
