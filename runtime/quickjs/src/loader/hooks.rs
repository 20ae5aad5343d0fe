//! Makes loaders, with the methods that the engine calls for `import()`, `import.meta`, namespaces
//! and modules that have no bytecode of their own.

use preheat_client::{Place, resolve::Mode};
use rquickjs::{Ctx, Function, Result, Value, function::This};

use super::registry::{Loading, Registry};
use super::{
    HostModules, Program, RecordId, commonjs, errors::Failure, meta::meta, overrides::Overrides,
};
use crate::engine::attributes_text;

/// Makes the loader that runs the program's entry.
pub(crate) fn main_loader<'js>(ctx: &Ctx<'js>, program: &Program) -> Result<Registry<'js>> {
    let modules = program.common().modules.clone();
    install(Registry::new(ctx, program, modules, Overrides::default(), true)?)
}

/// Makes any other loader. `overrides` is a file's path, and pairs of specifiers relative to it.
pub(crate) fn new_loader<'js>(
    ctx: &Ctx<'js>,
    program: &Program,
    modules: HostModules,
    overrides: (&str, &[(String, String)]),
) -> Result<Registry<'js>> {
    program.common().expects_loaders.set(true);
    let overrides = program.resolve_overrides(ctx, &modules, overrides)?;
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
    fn dynamic_import(
        &mut self,
        importer: Value<'js>,
        request: (&str, &str),
    ) -> Result<Value<'js>> {
        let id = match importer.as_string() {
            Some(base) => self.import_from_outside(base.to_string()?, request)?,
            None => self.import_from(RecordId(importer.get()?), request)?,
        };
        self.records[id].module.value(self.ctx)
    }

    fn import_linked(
        &mut self,
        importer: Option<RecordId>,
        request: (&str, &str),
        place: Place,
    ) -> Result<RecordId> {
        let id = self.import(importer, request, place)?;
        self.link(id)?;
        self.namespace(id)?;
        Ok(id)
    }

    fn import_from(&mut self, from: RecordId, request: (&str, &str)) -> Result<RecordId> {
        let call = (request.0.into(), Mode::Import);
        let place = match self.records[from].calls.get(&call) {
            Some(&earlier) => self.records[earlier].place.clone(),
            None => self.resolve(from, request.0, Mode::Import)?,
        };
        let id = self.import_linked(Some(from), request, place)?;
        self.records[from].calls.insert(call, id);
        Ok(id)
    }

    fn import_from_outside(&mut self, base: String, request: (&str, &str)) -> Result<RecordId> {
        let call = (base, request.0.into());
        let place = match self.records.outside_imports.get(&call) {
            Some(&earlier) => self.records[earlier].place.clone(),
            None => {
                let from = self.place(&call.0);
                let place = self.locate(&from, request.0, Mode::Import);
                place.map_err(|error| Failure::from(&error).throw(self.ctx))?
            }
        };
        let id = self.import_linked(None, request, place)?;
        self.records.outside_imports.insert(call, id);
        Ok(id)
    }
}
