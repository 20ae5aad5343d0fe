//! `require`, and CommonJS and JSON modules as ES modules see them.
//!
//! As in Node, `require.cache` decides what has been loaded: a module that is deleted from it is
//! loaded afresh.

use std::path::Path;

use preheat_client::resolve::{Mode, ResolveError};
use preheat_client::{Modules, Place, Syntax};
use rquickjs::{Array, Error, Function, IntoJs, Object, Result, Value, function::This};
use rustc_hash::FxHashSet;

use super::errors::{Failure, Kind};
use super::registry::{Loading, Registry};
use super::{bound::Bound, records::Caller, records::RecordId};
use crate::values::native::{self, Visibility::Hidden};
use crate::values::{errors, reflect};

/// Who asked for a module.
pub(super) enum Parent<'js> {
    /// It is the entry.
    Nobody,
    Import,
    Require(Object<'js>),
}

/// Runs an imported CommonJS or JSON module, unless `require` has run it, and sets its exports.
pub(super) fn evaluate_for_import(this: &Registry<'_>, id: RecordId) -> Result<()> {
    let (path, module, names) = this.with(|loader| {
        let names: Vec<String> = loader.records.interface(id.0).exports.keys().cloned().collect();
        Ok((loader.path_of(id), loader.records[id].module, names))
    })?;
    let exports: Value = match this.require_cache()?.get::<_, Option<Object>>(path.as_str())? {
        Some(cached) => cached.get("exports")?,
        None => run(this, id, Parent::Import)?,
    };
    for (variable, name) in (0..).zip(names) {
        if name == "default" || name == "module.exports" {
            module.set_variable(variable, &exports)?;
        } else if let Some(object) = exports.as_object() {
            let own = reflect::own_property(object, &*name);
            let value = own.and_then(|own| own.map(|_| object.get(&name)).transpose());
            // As in Node, a getter that throws leaves its export undefined.
            if let Some(value) = reflect::attempt(this.ctx(), value)?.flatten() {
                module.set_variable(variable, &value)?;
            }
        }
    }
    Ok(())
}

fn require<'js>(
    this: &Registry<'js>,
    parent: Object<'js>,
    from: RecordId,
    specifier: &str,
) -> Result<Value<'js>> {
    let cached = |loader: &Loading, place: &Place| {
        this.require_cache()?.get::<_, Option<Object>>(loader.path(place))
    };
    // This gives the module from `require.cache`, or else the record that has yet to run.
    let found = this.with(|loader| {
        let call = (Caller::Record(from), specifier.into(), Mode::Require);
        if let Some(&earlier) = loader.records.calls.get(&call)
            && let Some(module) = cached(loader, &loader.records[earlier].place)?
        {
            return Ok(Ok(module));
        }
        let place = loader.resolve(from, specifier, Mode::Require)?;
        let found = match cached(loader, &place)? {
            Some(module) => Ok(module),
            None => Err(loader.instance(place.clone())?),
        };
        if let Some(id) = loader.records.registered(&place) {
            loader.records.calls.insert(call, id);
        }
        Ok(found)
    })?;
    match found {
        Ok(module) => module.get("exports"),
        Err(id) => run(this, id, Parent::Require(parent)),
    }
}

/// Runs a module that is not in `require.cache`, and returns its exports.
pub(super) fn run<'js>(
    this: &Registry<'js>,
    id: RecordId,
    parent: Parent<'js>,
) -> Result<Value<'js>> {
    let (ctx, values) = (this.ctx(), this.values()?);
    let (id, syntax, path) = this.with(|loader| {
        let record = &loader.records[id];
        let has_run = record.syntax != Syntax::Module && !values.contains_key(id.0)?;
        let id = if has_run { loader.load(record.place.clone())? } else { id };
        Ok((id, loader.records[id].syntax, loader.path_of(id)))
    })?;
    let folder = Path::new(&path).parent().and_then(Path::to_str).unwrap_or("/");
    let module = new_module(this, (path.as_str(), folder), parent)?;
    if syntax == Syntax::Module {
        module.set("exports", require_es_module(this, id)?)?;
    }
    let cache = this.require_cache()?;
    cache.set(path.as_str(), module.clone())?;

    if syntax != Syntax::Module {
        let body: Value = values.get(id.0)?;
        values.remove(id.0)?;
        if syntax == Syntax::Json {
            module.set("exports", body)?;
        } else {
            let exports: Value = module.get("exports")?;
            let require = new_require(this, &module, id)?;
            let arguments =
                (This(exports.clone()), exports, require, module.clone(), path.as_str(), folder);
            if let Err(error) = body.get::<Function>()?.call::<_, Value>(arguments) {
                let thrown = matches!(error, Error::Exception).then(|| ctx.catch());
                cache.remove(path.as_str())?;
                return Err(thrown.map_or(error, |thrown| ctx.throw(thrown)));
            }
        }
    }
    module.set("loaded", true)?;
    module.get("exports")
}

fn new_module<'js>(
    this: &Registry<'js>,
    (path, folder): (&str, &str),
    parent: Parent<'js>,
) -> Result<Object<'js>> {
    let ctx = this.ctx();
    let module = Object::new(ctx.clone())?;
    module.set("id", if matches!(parent, Parent::Nobody) { "." } else { path })?;
    module.set("path", folder)?;
    module.set("exports", Object::new(ctx.clone())?)?;
    module.set("filename", path)?;
    module.set("loaded", false)?;
    module.set("children", Array::new(ctx.clone())?)?;
    let parent = match parent {
        Parent::Nobody => {
            this.object().set("main", module.clone())?;
            Value::new_null(ctx.clone())
        }
        Parent::Import => Value::new_undefined(ctx.clone()),
        Parent::Require(parent) => {
            if let Some(children) = parent.get::<_, Value>("children")?.as_array() {
                children.set(children.len(), module.clone())?;
            }
            parent.into_value()
        }
    };
    native::define(&module, "parent", parent, Hidden)?;
    Ok(module)
}

fn new_require<'js>(
    this: &Registry<'js>,
    module: &Object<'js>,
    id: RecordId,
) -> Result<Function<'js>> {
    let require =
        Bound::function(this, "require", (id, Some(module)), |this, bound, specifier| {
            let parent = bound.module.clone().expect("`require` is bound to its module");
            require(this, parent, bound.record, &specifier_of(specifier)?)
        })?;
    let resolve = Bound::function(this, "resolve", (id, None), |this, bound, specifier| {
        let (ctx, specifier) = (this.ctx(), specifier_of(specifier)?);
        let resolved = this.with(|loader| {
            let from = loader.records[bound.record].place.clone();
            match loader.locate(&from, &specifier, Mode::Require) {
                Ok(place) => Ok(loader.path(&place)),
                Err(ResolveError::Builtin(name)) => Ok(name),
                Err(error) => Err(Failure::from(&error).throw(ctx)),
            }
        });
        resolved?.into_js(ctx)
    })?;
    require.set("resolve", resolve)?;
    require.set("main", this.object().get::<_, Value>("main")?)?;
    require.set("cache", this.require_cache()?)?;
    native::define(module, "require", require.clone(), Hidden)?;
    Ok(require)
}

fn specifier_of(value: Value<'_>) -> Result<String> {
    let message = "the module to require must be named by a string";
    let wrong_type = || errors::type_error(value.ctx(), "ERR_INVALID_ARG_TYPE", message);
    value.as_string().ok_or_else(wrong_type)?.to_string_lossy()
}

fn require_es_module<'js>(this: &Registry<'js>, id: RecordId) -> Result<Value<'js>> {
    let ctx = this.ctx();
    let module = this.with(|loader| {
        loader.link(id)?;
        loader.why_not_synchronous(id).map_or(Ok(loader.records[id].module), |f| Err(f.throw(ctx)))
    })?;
    module.evaluate_now(ctx)?;
    this.with(|loader| {
        let namespace: Object = loader.namespace(id)?.get()?;
        if namespace.contains_key("module.exports")? {
            namespace.get("module.exports")
        } else if namespace.contains_key("default")? && !namespace.contains_key("__esModule")? {
            loader.marked_namespace(id)
        } else {
            Ok(namespace.into_value())
        }
    })
}

impl Loading<'_, '_> {
    fn why_not_synchronous(&self, root: RecordId) -> Option<Failure> {
        let mut seen = FxHashSet::from_iter([root]);
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            let record = &self.records[id];
            let problem = if record.module.awaits() {
                Some(("ERR_REQUIRE_ASYNC_MODULE", "has a top-level await: use import()"))
            } else {
                let cycle = ("ERR_REQUIRE_CYCLE_MODULE", "is still running");
                record.module.is_evaluating().then_some(cycle)
            };
            if let Some((code, problem)) = problem {
                let (required, blocker) = (&self.records[root].name, &record.name);
                let message = format!("cannot require {required}, because {blocker} {problem}");
                return Some(Failure { kind: Kind::Plain, code: Some(code), message });
            }
            pending.extend(record.requests().iter().filter(|&&target| seen.insert(target)));
        }
        None
    }
}
