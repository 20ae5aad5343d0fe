//! `URLSearchParams` and its iterators.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use rquickjs::function::This;
use rquickjs::object::Filter;
use rquickjs::{Array, Atom, Class, Ctx, IntoJs, Object, Result, Symbol, Value};
use url::{Url, form_urlencoded};

use crate::engine;
use crate::values::inspect::{self, Options};
use crate::values::native::{self, Arguments, Call, Visibility, undefined};
use crate::values::{check, errors, reflect};

type Pair = (String, String);

pub struct SearchParams {
    pairs: RefCell<Vec<Pair>>,
    /// The URL whose query this is.
    url: Option<Rc<RefCell<Url>>>,
}

impl SearchParams {
    pub fn of(url: Rc<RefCell<Url>>) -> Self {
        let params = Self { pairs: RefCell::default(), url: Some(url) };
        params.reload();
        params
    }

    /// Follows a change to the URL's query.
    pub fn reload(&self) {
        if let Some(url) = &self.url {
            self.pairs.replace(url.borrow().query_pairs().into_owned().collect());
        }
    }

    fn serialize(&self) -> String {
        form_urlencoded::Serializer::new(String::new()).extend_pairs(&*self.pairs.borrow()).finish()
    }

    fn pair(&self, index: usize) -> Option<Pair> {
        self.pairs.borrow().get(index).cloned()
    }
}

native::class!(SearchParams, "URLSearchParams", |ctx| {
    let prototype = native::prototype(ctx, "URLSearchParams", 0, |call| {
        let params = SearchParams { pairs: RefCell::new(initial_pairs(&call.at(0))?), url: None };
        Ok(Class::instance(call.ctx().clone(), params)?.into_value())
    })?;
    native::accessor(&prototype, "size", |call| read(call, <[Pair]>::len), None)?;
    native::methods(&prototype, METHODS)?;
    let entries: Value = prototype.get("entries")?;
    native::define(&prototype, Symbol::iterator(ctx.clone()), entries, Visibility::Hidden)?;
    inspect::define_custom(&prototype, show)?;
    native::set_tag(&prototype, "URLSearchParams")?;
    Ok(prototype)
});

const METHODS: &[native::Method] = &[
    ("append", 2, |call| {
        let pair = name_and_value(call)?;
        edit(call, |pairs| pairs.push(pair))
    }),
    ("delete", 1, |call| {
        let matches = matcher(call)?;
        edit(call, |pairs| pairs.retain(|pair| !matches(pair)))
    }),
    ("get", 1, |call| {
        let name = name(call)?;
        read(call, |pairs| match pairs.iter().find(|pair| pair.0 == name) {
            Some((_, value)) => value.as_str().into_js(call.ctx()),
            None => Ok(Value::new_null(call.ctx().clone())),
        })
    }),
    ("getAll", 1, |call| {
        let name = name(call)?;
        read(call, |pairs| -> Vec<String> {
            pairs.iter().filter(|pair| pair.0 == name).map(|pair| pair.1.clone()).collect()
        })
    }),
    ("has", 1, |call| {
        let matches = matcher(call)?;
        read(call, |pairs| pairs.iter().any(matches))
    }),
    ("set", 2, |call| {
        let new = name_and_value(call)?;
        edit(call, |pairs| {
            let place = pairs.iter().position(|pair| pair.0 == new.0).unwrap_or(pairs.len());
            pairs.retain(|pair| pair.0 != new.0);
            pairs.insert(place, new);
        })
    }),
    ("sort", 0, |call| {
        edit(call, |pairs| pairs.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16())))
    }),
    ("entries", 0, |call| iterator(call, |ctx, pair| vec![pair.0, pair.1].into_js(ctx))),
    ("forEach", 1, for_each),
    ("keys", 0, |call| iterator(call, |ctx, pair| pair.0.into_js(ctx))),
    ("values", 0, |call| iterator(call, |ctx, pair| pair.1.into_js(ctx))),
    ("toString", 0, |call| {
        call.receiver::<SearchParams>()?.borrow().serialize().into_js(call.ctx())
    }),
];

fn initial_pairs(init: &Value<'_>) -> Result<Vec<Pair>> {
    let ctx = init.ctx();
    let Some(object) = init.as_object() else {
        let query = if init.is_undefined() { String::new() } else { reflect::string(init)? };
        let query = query.strip_prefix('?').unwrap_or(&query);
        return Ok(form_urlencoded::parse(query.as_bytes()).into_owned().collect());
    };
    if reflect::is_nullish(&object.get(Symbol::iterator(ctx.clone()))?) {
        return record_pairs(object);
    }
    let Some(items) = collect(init)? else {
        let message = "Query pairs must be iterable";
        return Err(errors::type_error(ctx, "ERR_ARG_NOT_ITERABLE", message));
    };
    let pairs = items.iter().map(|item| match collect(item)?.as_deref() {
        Some([name, value]) => Ok((reflect::string(name)?, reflect::string(value)?)),
        _ => {
            let message = "Each query pair must be an iterable [name, value] tuple";
            Err(errors::type_error(ctx, "ERR_INVALID_TUPLE", message))
        }
    });
    pairs.collect()
}

fn record_pairs(record: &Object<'_>) -> Result<Vec<Pair>> {
    let mut pairs: Vec<Pair> = Vec::new();
    for key in record.own_keys::<Atom>(Filter::new().string().symbol().enum_only()) {
        let key = key?;
        let name = reflect::string(&key.to_value()?)?;
        let value = reflect::string(&record.get(key)?)?;
        // Keys that differ only in lone surrogates become one name.
        let repaired = name.contains(char::REPLACEMENT_CHARACTER);
        match repaired.then(|| pairs.iter().position(|pair| pair.0 == name)).flatten() {
            Some(earlier) => pairs[earlier].1 = value,
            None => pairs.push((name, value)),
        }
    }
    Ok(pairs)
}

/// The items of an iterable object.
fn collect<'js>(value: &Value<'js>) -> Result<Option<Vec<Value<'js>>>> {
    let Some(object) = value.as_object() else { return Ok(None) };
    let method: Value = object.get(Symbol::iterator(value.ctx().clone()))?;
    let Some(method) = method.as_function() else { return Ok(None) };
    let mut items = Vec::new();
    reflect::iterate(&method.call((This(object.clone()),))?, |item| {
        items.push(item);
        Ok(true)
    })?;
    Ok(Some(items))
}

fn name(call: &Call<'_, '_>) -> Result<String> {
    call.receiver::<SearchParams>()?;
    call.require(&["name"])?;
    call.string(0)
}

fn name_and_value(call: &Call<'_, '_>) -> Result<Pair> {
    call.receiver::<SearchParams>()?;
    call.require(&["name", "value"])?;
    Ok((call.string(0)?, call.string(1)?))
}

/// Matches pairs by name, and by value if one is given.
fn matcher(call: &Call<'_, '_>) -> Result<impl Fn(&Pair) -> bool + use<>> {
    let (name, value) = (name(call)?, call.optional_string(1)?);
    Ok(move |pair: &Pair| pair.0 == name && value.as_ref().is_none_or(|value| pair.1 == *value))
}

fn read<'js, T: IntoJs<'js>>(
    call: &Call<'_, 'js>,
    query: impl FnOnce(&[Pair]) -> T,
) -> Result<Value<'js>> {
    let answer = query(&call.receiver::<SearchParams>()?.borrow().pairs.borrow());
    answer.into_js(call.ctx())
}

fn edit<'js>(call: &Call<'_, 'js>, change: impl FnOnce(&mut Vec<Pair>)) -> Result<Value<'js>> {
    let this = call.receiver::<SearchParams>()?;
    let params = this.borrow();
    change(&mut params.pairs.borrow_mut());
    if let Some(url) = &params.url {
        let query = params.serialize();
        url.borrow_mut().set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    }
    undefined(call)
}

fn for_each<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let this = call.receiver::<SearchParams>()?;
    let callback = check::function("callback", call.at(0))?;
    for (name, value) in (0..).map_while(|index| this.borrow().pair(index)) {
        callback.call::<_, Value>((This(call.at(1)), value, name, this.clone()))?;
    }
    undefined(call)
}

fn show<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let this = call.receiver::<SearchParams>()?;
    let options = Options::default().overridden_by(&call.at(1))?;
    let quote = |text: String| inspect::inspect(&text.into_js(call.ctx())?, options);
    let pairs = this.borrow().pairs.borrow().clone();
    let entries =
        pairs.into_iter().map(|(name, value)| Ok([quote(name)?, quote(value)?].join(" => ")));
    let name = inspect::constructor_name(&this)?.unwrap_or_default();
    inspect::show_entries(call, &name, &entries.collect::<Result<Vec<_>>>()?)
}

type Select = for<'js> fn(&Ctx<'js>, Pair) -> Result<Value<'js>>;

/// Holds a position, not a copy, so it sees changes made during the iteration.
struct PairIterator<'js> {
    params: Class<'js, SearchParams>,
    position: Cell<usize>,
    select: Select,
}

native::class!(PairIterator<'js> { params }, "URLSearchParamsIterator", |ctx| {
    // A script may have replaced the global `Iterator`, so get its prototype from an array.
    let array_iterator = reflect::call_builtin(Array::new(ctx.clone())?.as_object(), "values")?;
    let base = engine::prototype(&engine::class_prototype(&array_iterator)?)?;
    let prototype = Object::new_proto(ctx.clone(), base.as_ref())?;
    native::methods(&prototype, &[("next", 0, next)])?;
    inspect::define_custom(&prototype, show_remaining)?;
    native::set_tag(&prototype, "URLSearchParams Iterator")?;
    Ok(prototype)
});

fn iterator<'js>(call: &Call<'_, 'js>, select: Select) -> Result<Value<'js>> {
    let iterator = PairIterator { params: call.receiver()?, position: Cell::new(0), select };
    Ok(Class::instance(call.ctx().clone(), iterator)?.into_value())
}

fn next<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let this = call.receiver::<PairIterator>()?;
    let iterator = this.borrow();
    let pair = iterator.params.borrow().pair(iterator.position.get());
    let done = pair.is_none();
    iterator.position.update(|position| position + usize::from(!done));
    let value = pair.map(|pair| (iterator.select)(call.ctx(), pair)).transpose()?;
    let step = Object::new(call.ctx().clone())?;
    native::define(&step, "value", value, Visibility::Enumerable)?;
    native::define(&step, "done", done, Visibility::Enumerable)?;
    Ok(step.into_value())
}

fn show_remaining<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let this = call.receiver::<PairIterator>()?;
    let iterator = this.borrow();
    let pairs = (iterator.position.get()..).map_while(|index| iterator.params.borrow().pair(index));
    let entries = pairs
        .map(|pair| inspect::inspect(&(iterator.select)(call.ctx(), pair)?, Options::default()));
    inspect::show_entries(call, "URLSearchParams Iterator", &entries.collect::<Result<Vec<_>>>()?)
}
