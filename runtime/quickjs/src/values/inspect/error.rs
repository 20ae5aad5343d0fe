//! Errors: the name, the message and the stack.

use rquickjs::{IntoJs, Object, Result, Value};

use super::identity::Identity;
use crate::{engine, values::reflect};

const FRAME: &str = "    at ";
/// A shorter run of frames that an error shares with its cause is not folded.
const MIN_SHARED_FRAMES: usize = 4;

/// Whether it was made as an error, or inherits from `Error.prototype`.
pub fn is_error(object: &Object<'_>) -> Result<bool> {
    if object.is_error() {
        return Ok(true);
    }
    let ctx = object.ctx();
    let class: Value = ctx.globals().get("Error")?;
    Ok(reflect::attempt(ctx, engine::instance_of(object, &class))? == Some(true))
}

/// The text that stands for an error. Drops from `keys` what the text already says, and adds
/// those that lead to other errors.
pub fn head<'js>(
    error: &Object<'js>,
    identity: &Identity,
    keys: &mut Vec<Value<'js>>,
    show_hidden: bool,
) -> Result<String> {
    let stack = stack(error)?;
    for name in ["name", "message", "stack"] {
        let shown = name == "stack" || text(error, name)?.is_some_and(|text| stack.contains(&text));
        if shown && !show_hidden {
            let name = name.into_js(error.ctx())?;
            keys.retain(|key| !key.strict_eq(&name));
        }
    }
    let has_errors = field(error, "errors")?.is_some_and(|errors| errors.is_array());
    let suppresses = error.contains_key("suppressed")? && error.contains_key("error")?;
    for (name, present) in [
        ("cause", error.contains_key("cause")?),
        ("errors", has_errors),
        ("error", suppresses),
        ("suppressed", suppresses),
    ] {
        let name = name.into_js(error.ctx())?;
        if present && !keys.iter().any(|key| key.strict_eq(&name)) {
            keys.push(name);
        }
    }

    let name = text(error, "name")?.unwrap_or_else(|| "Error".to_owned());
    let stack = with_class_name(stack, &name, identity);
    let Some((heading, frames)) = split_frames(error, &stack)? else {
        return Ok(format!("[{stack}]"));
    };
    let mut frames: Vec<String> = frames.lines().map(str::to_owned).collect();
    if let Some(cause) = field(error, "cause")?.and_then(Value::into_object)
        && is_error(&cause)?
        && let Some((_, cause_frames)) = split_frames(&cause, &self::stack(&cause)?)?
    {
        fold_shared_frames(&mut frames, &cause_frames.lines().collect::<Vec<_>>());
    }
    Ok(format!("{heading}\n{}", frames.join("\n")))
}

/// A property, unless it is nullish or its getter throws.
fn field<'js>(error: &Object<'js>, name: &str) -> Result<Option<Value<'js>>> {
    Ok(reflect::attempt(error.ctx(), error.get(name))?.filter(|value| !reflect::is_nullish(value)))
}

fn text(error: &Object<'_>, name: &str) -> Result<Option<String>> {
    let Some(value) = field(error, name)? else { return Ok(None) };
    reflect::attempt(error.ctx(), reflect::display(&value))
}

/// The stack in V8's form. The engine's holds only the frames, each ended by a newline.
fn stack(error: &Object<'_>) -> Result<String> {
    let stack = text(error, "stack")?.unwrap_or_default();
    if !stack.is_empty() && !stack.starts_with(FRAME) {
        return Ok(stack);
    }
    let name = text(error, "name")?.unwrap_or_else(|| "Error".to_owned());
    let message = text(error, "message")?.unwrap_or_default();
    let colon = if name.is_empty() || message.is_empty() { "" } else { ": " };
    let newline = if stack.is_empty() { "" } else { "\n" };
    Ok(format!("{name}{colon}{message}{newline}{}", stack.trim_end()))
}

/// Names the class of an error whose `name` is only inherited.
fn with_class_name(stack: String, name: &str, identity: &Identity) -> String {
    let rest =
        stack.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with([':', '\n']));
    let Some(rest) = rest.filter(|_| name.ends_with("Error")) else { return stack };
    let title = identity.title(name, None);
    if title.contains(name) { format!("{title}{rest}") } else { format!("{title} [{name}]{rest}") }
}

/// Splits a stack before its first frame. A message may hold lines that look like frames.
fn split_frames<'a>(error: &Object<'_>, stack: &'a str) -> Result<Option<(&'a str, &'a str)>> {
    let message = text(error, "message")?.unwrap_or_default();
    let skip = stack.find(&message).map_or(0, |start| start + message.len());
    let newline = stack[skip..].find(&format!("\n{FRAME}")).map(|offset| skip + offset);
    Ok(newline.map(|newline| (&stack[..newline], &stack[newline + 1..])))
}

/// Replaces the middle of the first long run of frames that the cause will show again.
fn fold_shared_frames(frames: &mut Vec<String>, cause: &[&str]) {
    let run = (0..frames.len()).find_map(|start| {
        let twin = cause.iter().position(|frame| *frame == frames[start])?;
        let length =
            frames[start..].iter().zip(&cause[twin..]).take_while(|(a, b)| a == *b).count();
        (length >= MIN_SHARED_FRAMES).then(|| start + 1..start + length - 1)
    });
    if let Some(run) = run {
        let note = format!("    ... {} lines matching cause stack trace ...", run.len());
        frames.splice(run, [note]);
    }
}
