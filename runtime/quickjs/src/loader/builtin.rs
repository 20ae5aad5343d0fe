//! `preheat:runtime`: loaders and drain scopes for scripts.

use rquickjs::class::JsClass;
use rquickjs::{Class, Ctx, Exception, Object, Result, Value};

use super::host_module::{HostModule, RUNTIME_MODULE};
use super::{hooks, records::RecordId, registry::Registry};
use crate::values::native::{self, Arguments, Call};
use crate::values::{check, reflect};
use crate::{engine::Owner, host::DrainScope};

pub(crate) fn runtime_module() -> HostModule {
    HostModule::new(RUNTIME_MODULE, &["Loader", "counters", "waitFor"], |exports| {
        exports.set("Loader", ScriptLoader::constructor(exports.ctx())?)?;
        native::methods(exports, &[("counters", 0, counters), ("waitFor", 1, wait_for)])
    })
}

/// What `new Loader()` gives.
struct ScriptLoader<'js> {
    owner: Object<'js>,
    /// The path of the module that made it.
    maker: String,
}

native::class!(ScriptLoader<'js> { owner }, "Loader", |ctx| {
    let prototype = native::prototype(ctx, "Loader", 0, new_loader)?;
    native::hidden(&prototype, "import", ("import", 1, import))?;
    Ok(prototype)
});

/// The loader and the path of the module whose code made this call.
fn caller<'js>(ctx: &Ctx<'js>) -> Result<Option<(Registry<'js>, String)>> {
    let Some((owner, record)) = Owner::of_caller(ctx) else { return Ok(None) };
    let registry = Registry::of(owner.object());
    let path = registry.with(|it| Ok(it.path_of(RecordId(record))))?;
    Ok(Some((registry, path)))
}

fn calling_module<'js>(ctx: &Ctx<'js>) -> Result<(Registry<'js>, String)> {
    caller(ctx)?.ok_or_else(|| Exception::throw_type(ctx, "only a module's code can call this"))
}

fn optional_object<'js>(name: &str, value: Value<'js>) -> Result<Option<Object<'js>>> {
    if value.is_object() || value.is_undefined() {
        Ok(value.into_object())
    } else {
        Err(check::wrong_type(name, "of type object", &value))
    }
}

/// A property of an optional object of options.
fn option<'js>(options: Value<'js>, name: &str) -> Result<Value<'js>> {
    optional_object("options", options.clone())?.map_or(Ok(options), |options| options.get(name))
}

fn string_pairs(name: &str, object: Value<'_>) -> Result<Vec<(String, String)>> {
    let object = optional_object(name, object)?;
    let pairs = object.iter().flat_map(Object::props::<rquickjs::Atom, Value>).map(|pair| {
        let (key, value) = pair?;
        match value.as_string() {
            Some(text) => Ok((key.to_string_lossy()?, text.to_string_lossy()?)),
            None => Err(check::wrong_type(name, "an object of strings", &value)),
        }
    });
    pairs.collect()
}

fn new_loader<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let overrides = string_pairs("options.overrides", option(call.at(0), "overrides")?)?;
    let (parent, maker) = calling_module(call.ctx())?;
    let (program, modules) = (&parent.state.program, parent.state.modules.clone());
    let loader = hooks::new_loader(parent.ctx(), program, modules, (&maker, &overrides))?;
    let loader = ScriptLoader { owner: loader.object().clone(), maker };
    Ok(Class::instance(call.ctx().clone(), loader)?.into_value())
}

fn import<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let (ctx, this) = (call.ctx(), call.receiver::<ScriptLoader>()?);
    call.require(&["specifier"])?;
    let specifier = call.string(0)?;
    // The attributes are copied, because the import's job reads them later.
    let attributes = Object::new_proto(ctx.clone(), None)?;
    for (key, value) in string_pairs("options.with", option(call.at(1), "with")?)? {
        attributes.set(key, value)?;
    }
    let this = this.borrow();
    let base = caller(ctx)?.map_or_else(|| this.maker.clone(), |(_, path)| path);
    Ok(Registry::of(&this.owner).owner.import(&base, &specifier, Some(attributes))?.into_value())
}

fn wait_for<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let work = check::function("work", call.at(0))?;
    let runs_loader_jobs = reflect::truthy(&option(call.at(1), "admitLoaderJobs")?)?;
    let scope = DrainScope::new(call.ctx(), runs_loader_jobs)?;
    scope.wait(work.call::<_, Value>(())?)
}

fn counters<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    let now = calling_module(call.ctx())?.0.state.program.common().counters.get();
    let counters = Object::new(call.ctx().clone())?;
    counters.set("loaders", now.loaders)?;
    counters.set("records", now.records)?;
    counters.set("executables", now.executables)?;
    counters.set("executablesShared", now.executables_shared)?;
    counters.set("slotsFilled", now.slots_filled)?;
    counters.set("directLinks", now.direct_links)?;
    counters.set("comparisons", now.comparisons)?;
    counters.set("namespaces", now.namespaces)?;
    Ok(counters.into_value())
}
