//! `URL`.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rquickjs::{Class, Ctx, Error, Exception, IntoJs, Object, Result, Value};
use url::{Url, quirks};

use super::search_params::SearchParams;
use crate::values::native::{self, Arguments, Body, Call, undefined};
use crate::values::{errors, inspect};

/// The state of a `URL` object.
pub struct Location<'js> {
    /// Shared with `search_params`, which writes the query.
    url: Rc<RefCell<Url>>,
    search_params: OnceCell<Class<'js, SearchParams>>,
}

/// A part of the URL. The standard has its setter ignore a value that does not fit.
macro_rules! part {
    ($name:ident, $set:ident) => {
        (
            stringify!($name),
            |call| read(call, quirks::$name),
            Some(|call| update(call, quirks::$set)),
        )
    };
}

const ACCESSORS: [(&str, Body, Option<Body>); 12] = [
    ("href", href, Some(set_href)),
    ("origin", |call| quirks::origin(&shared_url(call)?.borrow()).into_js(call.ctx()), None),
    part!(protocol, set_protocol),
    part!(username, set_username),
    part!(password, set_password),
    part!(host, set_host),
    part!(hostname, set_hostname),
    part!(port, set_port),
    part!(pathname, set_pathname),
    ("search", |call| read(call, quirks::search), Some(set_search)),
    ("searchParams", search_params, None),
    part!(hash, set_hash),
];

const STATIC_METHODS: &[native::Method] = &[
    ("canParse", 1, |call| {
        let (input, base) = arguments(call)?;
        parse(&input, base.as_deref()).is_some().into_js(call.ctx())
    }),
    ("parse", 1, |call| {
        let (input, base) = arguments(call)?;
        match parse(&input, base.as_deref()) {
            Some(url) => instance(call.ctx(), url),
            None => Ok(Value::new_null(call.ctx().clone())),
        }
    }),
];

native::class!(Location<'js> { search_params.get() }, "URL", |ctx| {
    let prototype = native::prototype(ctx, "URL", 1, |call| {
        let (input, base) = arguments(call)?;
        let url = parse(&input, base.as_deref());
        instance(call.ctx(), url.ok_or_else(|| invalid(call.ctx(), &input, base.as_deref()))?)
    })?;
    native::methods(&prototype.get("constructor")?, STATIC_METHODS)?;
    native::methods(&prototype, &[("toString", 0, href)])?;
    for (name, get, set) in ACCESSORS {
        native::accessor(&prototype, name, get, set)?;
    }
    native::methods(&prototype, &[("toJSON", 0, href)])?;
    inspect::define_custom(&prototype, |call| {
        inspect::show_fields(call, true, &ACCESSORS.map(|(name, ..)| name))
    })?;
    native::set_tag(&prototype, "URL")?;
    Ok(prototype)
});

fn arguments(call: &Call<'_, '_>) -> Result<(String, Option<String>)> {
    call.require(&["url"])?;
    Ok((call.string(0)?, call.optional_string(1)?))
}

fn parse(input: &str, base: Option<&str>) -> Option<Url> {
    let base = base.map(Url::parse).transpose().ok()?;
    Url::options().base_url(base.as_ref()).parse(input).ok()
}

fn invalid(ctx: &Ctx<'_>, input: &str, base: Option<&str>) -> Error {
    let mut fields = vec![("code", "ERR_INVALID_URL"), ("input", input)];
    fields.extend(base.map(|base| ("base", base)));
    errors::with_fields(ctx, Exception::throw_type(ctx, "Invalid URL"), &fields)
}

fn instance<'js>(ctx: &Ctx<'js>, url: Url) -> Result<Value<'js>> {
    let location = Location { url: Rc::new(RefCell::new(url)), search_params: OnceCell::new() };
    Ok(Class::instance(ctx.clone(), location)?.into_value())
}

fn shared_url(call: &Call<'_, '_>) -> Result<Rc<RefCell<Url>>> {
    Ok(Rc::clone(&call.receiver::<Location>()?.borrow().url))
}

fn read<'js>(call: &Call<'_, 'js>, part: fn(&Url) -> &str) -> Result<Value<'js>> {
    part(&shared_url(call)?.borrow()).into_js(call.ctx())
}

fn update<'js, T>(call: &Call<'_, 'js>, set: fn(&mut Url, &str) -> T) -> Result<Value<'js>> {
    let (url, value) = (shared_url(call)?, call.string(0)?);
    set(&mut url.borrow_mut(), &value);
    undefined(call)
}

fn href<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    read(call, quirks::href)
}

fn set_href<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (url, input) = (shared_url(call)?, call.string(0)?);
    url.replace(parse(&input, None).ok_or_else(|| invalid(call.ctx(), &input, None))?);
    reload_search_params(call)
}

fn set_search<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    update(call, quirks::set_search)?;
    reload_search_params(call)
}

fn reload_search_params<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    if let Some(params) = call.receiver::<Location>()?.borrow().search_params.get() {
        params.borrow().reload();
    }
    undefined(call)
}

fn search_params<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let this = call.receiver::<Location>()?;
    let location = this.borrow();
    if let Some(params) = location.search_params.get() {
        return Ok(params.clone().into_value());
    }
    let params = Class::instance(call.ctx().clone(), SearchParams::of(Rc::clone(&location.url)))?;
    Ok(location.search_params.get_or_init(|| params).clone().into_value())
}
