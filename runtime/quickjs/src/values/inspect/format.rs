//! Turning the arguments of a `console` call into one line, format specifiers included.

use rquickjs::{Error, Function, IntoJs, Object, Result, Symbol, Value};

use super::{Options, behind_proxies, inspect};
use crate::engine::{self, ClassId};
use crate::values::reflect;

pub fn format(values: &[Value<'_>]) -> Result<String> {
    let Some((first, mut rest)) = values.split_first() else { return Ok(String::new()) };
    let mut line = plain(first)?;
    if first.is_string() && !rest.is_empty() {
        line = substitute(&line, &mut rest)?;
    }
    for value in rest {
        line.push(' ');
        line.push_str(&plain(value)?);
    }
    Ok(line)
}

fn plain(value: &Value<'_>) -> Result<String> {
    if value.is_string() { reflect::string(value) } else { show(value) }
}

fn show(value: &Value<'_>) -> Result<String> {
    inspect(value, Options::default())
}

/// Fills in the specifiers of `template`, and leaves in `values` those that it did not use.
fn substitute(template: &str, values: &mut &[Value<'_>]) -> Result<String> {
    let mut line = String::with_capacity(template.len());
    let mut characters = template.chars();
    while let Some(character) = characters.next() {
        let specifier = if character == '%' { characters.next() } else { None };
        match (specifier, values.split_first()) {
            (Some('%'), _) => line.push('%'),
            (Some(letter), Some((value, rest))) if "sdifjoOc".contains(letter) => {
                line.push_str(&convert(letter, value)?);
                *values = rest;
            }
            _ => line.extend([character].into_iter().chain(specifier)),
        }
    }
    Ok(line)
}

fn convert(specifier: char, value: &Value<'_>) -> Result<String> {
    let ctx = value.ctx();
    let parse = |parser| show(&ctx.globals().get::<_, Function>(parser)?.call((value.clone(),))?);
    match specifier {
        's' => match value.as_object() {
            Some(object) if !value.is_function() && !defines_conversion(object)? => {
                inspect(value, Options { depth: 0, ..Options::default() })
            }
            None if !value.is_string() => show(value),
            _ => reflect::string(value),
        },
        'd' | 'i' if value.is_big_int() => show(value),
        'd' | 'i' | 'f' if value.is_symbol() => Ok("NaN".to_owned()),
        'd' => show(&Value::new_float(ctx.clone(), reflect::number(value)?)),
        'i' => parse("parseInt"),
        'f' => parse("parseFloat"),
        'j' => json(value),
        'o' => {
            let options = Options { depth: 4, hidden: true, proxies: true, ..Options::default() };
            inspect(value, options)
        }
        'O' => show(value),
        _ => Ok(String::new()),
    }
}

/// Whether the object gets its conversion to a string from anything but a built-in class.
fn defines_conversion(object: &Object<'_>) -> Result<bool> {
    let ctx = object.ctx();
    let keys = ["toString".into_js(ctx)?, Symbol::to_primitive(ctx.clone()).into_value()];
    let mut holder = behind_proxies(object)?;
    while let Some(current) = holder {
        for key in &keys {
            if engine::own_property(&current, key)?.is_some_and(|found| found.value.is_function()) {
                let class = reflect::own_property(&current, "constructor")?;
                return Ok(class.is_none_or(|c| ClassId::of(&c.value) != ClassId::BUILTIN_FUNCTION));
            }
        }
        reflect::check_stack(ctx)?;
        holder = engine::prototype(&current)?.filter(|prototype| !prototype.is_proxy());
    }
    Ok(false)
}

fn json(value: &Value<'_>) -> Result<String> {
    let ctx = value.ctx();
    match ctx.json_stringify(value.clone()) {
        Ok(Some(text)) => reflect::string(&text),
        Ok(None) => Ok("undefined".to_owned()),
        Err(Error::Exception) => {
            let thrown = ctx.catch();
            match thrown.as_exception().and_then(|error| error.message()).as_deref() {
                Some("circular reference") => Ok("[Circular]".to_owned()),
                _ => Err(ctx.throw(thrown)),
            }
        }
        Err(error) => Err(error),
    }
}
