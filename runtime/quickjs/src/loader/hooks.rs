//! Makes loaders, with the methods that the engine calls for `import()`, `import.meta`, namespaces
//! and modules that have no bytecode of their own.

use preheat_client::resolve::Mode;
use rquickjs::{Ctx, Function, Result, Value, function::This};

use super::records::{Caller, RecordId};
use super::registry::{Loading, Registry};
use super::{HostModules, Program, commonjs, errors::Failure, meta::meta, overrides::Overrides};
use crate::engine::attributes_text;

/// Makes the loader that runs the program's entry.
pub(crate) fn main_loader<'js>(ctx: &Ctx<'js>, program: &Program) -> Result<Registry<'js>> {
    let modules = program.common().modules.clone();
    install(Registry::new(ctx, program, modules, Overrides::default(), true)?)
}

/// Makes any other loader. Its overrides are `pairs` of specifiers, relative to the file `base`.
pub(crate) fn new_loader<'js>(
    ctx: &Ctx<'js>,
    program: &Program,
    modules: HostModules,
    (base, pairs): (&str, &[(String, String)]),
) -> Result<Registry<'js>> {
    program.common().expects_loaders.set(true);
    let mut cache = program.cache(ctx)?;
    let resolved = Overrides::resolve(&mut cache.session, &modules, base, pairs);
    cache.session.yield_to_program();
    // Throwing can run a script, which may use a loader.
    drop(cache);
    let overrides = resolved.map_err(|error| Failure::from(&error).throw(ctx))?;
    install(Registry::new(ctx, program, modules, overrides, false)?)
}

fn install<'js>(registry: Registry<'js>) -> Result<Registry<'js>> {
    let import = |This(owner), importer, specifier: rquickjs::String<'js>, attributes| {
        let this = Registry::of(&owner);
        let request = (specifier.to_string_lossy()?, attributes_text(attributes)?);
        this.with(|loader| loader.dynamic_import(importer, (&request.0, &request.1)))
    };
    let meta = |This(owner): This<Value<'js>>, id| meta(&Registry::of(&owner), RecordId(id));
    let evaluate =
        |This(owner): This<Value<'js>>, id| evaluate(&Registry::of(&owner), RecordId(id));
    let namespace = |This(owner): This<Value<'js>>, id| {
        Registry::of(&owner).with(|loader| loader.namespace(RecordId(id)))
    };
    let (ctx, owner) = (registry.ctx(), registry.object());
    owner.set("namespace", Function::new(ctx.clone(), namespace)?)?;
    owner.set("import", Function::new(ctx.clone(), import)?.with_name("import")?)?;
    owner.set("meta", Function::new(ctx.clone(), meta)?)?;
    owner.set("evaluate", Function::new(ctx.clone(), evaluate)?.with_name("import")?)?;
    Ok(registry)
}

/// Sets the exports of a native, CommonJS or JSON module.
fn evaluate(this: &Registry<'_>, id: RecordId) -> Result<()> {
    let (module, definition) = this.with(|loader| {
        let record = &loader.records[id];
        Ok((record.module, loader.state.modules.get(&record.name).cloned()))
    })?;
    match definition {
        Some(definition) => definition.evaluate(this.ctx(), module),
        None => commonjs::evaluate_for_import(this, id),
    }
}

impl<'js> Loading<'_, 'js> {
    /// Links what an `import()` asks for. The engine then evaluates it, and settles the promise.
    /// `importer` is a record's number, or the path of a file outside this loader.
    fn dynamic_import(&mut self, importer: Value, request: (&str, &str)) -> Result<Value<'js>> {
        let record = importer.as_number().map(|number| RecordId(number as u32));
        let outside = || importer.get().map(Caller::Outside);
        let caller = record.map_or_else(outside, |id| Ok(Caller::Record(id)))?;
        let call = (caller, request.0.into(), Mode::Import);
        let place = match (self.records.calls.get(&call), &call.0) {
            (Some(&earlier), _) => self.records[earlier].place.clone(),
            (None, Caller::Record(id)) => self.resolve(*id, request.0, Mode::Import)?,
            (None, Caller::Outside(path)) => {
                let place = self.locate(&self.place(path), request.0, Mode::Import);
                place.map_err(|error| Failure::from(&error).throw(self.ctx))?
            }
        };
        let id = self.import(record, request, place)?;
        self.link(id)?;
        self.namespace(id)?;
        self.records.calls.insert(call, id);
        self.records[id].module.value(self.ctx)
    }
}
