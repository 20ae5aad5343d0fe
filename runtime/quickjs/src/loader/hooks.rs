//! What the engine asks of the loader: the entry, `import()` and `import.meta`.

use preheat_client::{Place, Syntax, resolve::Mode};
use rquickjs::{Ctx, Function, IntoJs, Object, Promise, Result, Value, function::This};
use url::Url;

use super::{Bound, Loading, RecordId, Registry, commonjs, errors::Failure, host_module::is_host};
use crate::{engine::attributes_text, values::reflect};

/// Gives an owner the methods that the engine calls.
pub(super) fn install<'js>(owner: &Object<'js>) -> Result<()> {
    let import = |This(owner), importer, specifier: rquickjs::String<'js>, attributes| {
        let this = Registry::of(&owner);
        let request = (specifier.to_string_lossy()?, attributes_text(attributes)?);
        this.with(|loader| loader.dynamic_import(this.ctx(), importer, (&request.0, &request.1)))
    };
    let meta = |This(owner): This<Value<'js>>, id| meta(&Registry::of(&owner), RecordId(id));
    let evaluate =
        |This(owner): This<Value<'js>>, id| evaluate(&Registry::of(&owner), RecordId(id));
    let namespace = |This(owner): This<Value<'js>>, id| {
        let this = Registry::of(&owner);
        this.with(|loader| loader.namespace(this.ctx(), RecordId(id)))
    };
    let ctx = owner.ctx();
    owner.set("namespace", Function::new(ctx.clone(), namespace)?)?;
    owner.set("import", Function::new(ctx.clone(), import)?.with_name("import")?)?;
    owner.set("meta", Function::new(ctx.clone(), meta)?)?;
    owner.set("evaluate", Function::new(ctx.clone(), evaluate)?.with_name("import")?)
}

/// Sets the variables of a synthetic module.
fn evaluate(this: &Registry<'_>, id: RecordId) -> Result<()> {
    let (module, definition) = this.with(|loader| {
        let record = &loader.records[id];
        Ok((record.module, loader.state.modules.get(&record.name).cloned()))
    })?;
    match definition {
        Some(definition) => definition.evaluate(this.ctx(), module),
        None => commonjs::evaluate_for_import(this, this.ctx(), id),
    }
}

impl<'js> Registry<'js> {
    /// Loads and links the entry, and runs nothing.
    pub fn load_entry(&self) -> Result<RecordId> {
        self.with(|loader| {
            let entry = loader.instance(self.ctx(), loader.session.entry())?;
            if loader.records[entry].syntax == Syntax::Module {
                loader.link(self.ctx(), entry)?;
                // An ES module's graph is mostly loaded by now, so saving can overlap the run.
                loader.session.save_now();
            }
            Ok(entry)
        })
    }

    /// Starts the entry. An ES module gives the promise of its evaluation.
    pub fn start(&self, entry: RecordId) -> Result<Option<Promise<'js>>> {
        let ctx = self.ctx();
        let (syntax, module) =
            self.with(|loader| Ok((loader.records[entry].syntax, loader.records[entry].module)))?;
        match syntax {
            Syntax::Module => module.evaluate(ctx).map(Some),
            Syntax::CommonJs | Syntax::Json => commonjs::run_main(self, ctx, entry).map(|()| None),
        }
    }
}

impl<'js> Loading<'_, 'js> {
    /// Links what an import asks for. The engine evaluates it, and settles the promise. The importer
    /// is a record's number, or the path of a file outside this loader.
    fn dynamic_import(
        &mut self,
        ctx: &Ctx<'js>,
        importer: Value<'js>,
        request: (&str, &str),
    ) -> Result<Value<'js>> {
        let id = match importer.as_string() {
            Some(base) => self.import_from_outside(ctx, base.to_string()?, request)?,
            None => self.import_from(ctx, RecordId(importer.get()?), request)?,
        };
        self.records[id].module.value(ctx)
    }

    fn import_linked(
        &mut self,
        ctx: &Ctx<'js>,
        importer: Option<RecordId>,
        request: (&str, &str),
        place: Place,
    ) -> Result<RecordId> {
        let id = self.import(ctx, importer, request, place)?;
        self.link(ctx, id)?;
        self.namespace(ctx, id)?;
        Ok(id)
    }

    fn import_from(
        &mut self,
        ctx: &Ctx<'js>,
        from: RecordId,
        request: (&str, &str),
    ) -> Result<RecordId> {
        let call = (request.0.into(), Mode::Import);
        let place = match self.records[from].calls.get(&call) {
            Some(&earlier) => self.records[earlier].place.clone(),
            None => self.resolve(ctx, from, request.0, Mode::Import)?,
        };
        let id = self.import_linked(ctx, Some(from), request, place)?;
        self.records[from].calls.insert(call, id);
        Ok(id)
    }

    fn import_from_outside(
        &mut self,
        ctx: &Ctx<'js>,
        base: String,
        request: (&str, &str),
    ) -> Result<RecordId> {
        let call = (base, request.0.into());
        let place = match self.records.entered.get(&call) {
            Some(&earlier) => self.records[earlier].place.clone(),
            None => {
                let from = self.session.place(call.0.as_str().into());
                let place = self.locate(&from, request.0, Mode::Import);
                place.map_err(|error| Failure::from(&error).throw(ctx))?
            }
        };
        let id = self.import_linked(ctx, None, request, place)?;
        self.records.entered.insert(call, id);
        Ok(id)
    }

    fn url(&self, place: &Place) -> String {
        let suffix = if let Place::File(_, suffix) = place { suffix } else { "" };
        file_url(self.session.path(place).as_str(), suffix)
    }

    fn resolve_to_url(&mut self, ctx: &Ctx<'_>, from: RecordId, specifier: &str) -> Result<String> {
        use preheat_client::resolve::ResolveError::{Builtin, UnsupportedScheme};
        match self.locate(&self.records[from].place.clone(), specifier, Mode::Import) {
            Ok(place) if is_host(&place) => Ok(self.session.path(&place).into_string()),
            Ok(place) => Ok(self.url(&place)),
            Err(Builtin(name)) => Ok(format!("node:{}", name.trim_start_matches("node:"))),
            Err(UnsupportedScheme { .. }) => Ok(specifier.to_owned()),
            Err(error) => match error.missing_path() {
                Some((path, suffix)) => Ok(file_url(path.as_str(), suffix)),
                None => Err(Failure::from(&error).throw(ctx)),
            },
        }
    }
}

fn file_url(path: &str, suffix: &str) -> String {
    let url = Url::from_file_path(path).expect("module paths are absolute");
    let slash = if path.ends_with('/') && !url.path().ends_with('/') { "/" } else { "" };
    format!("{url}{slash}{suffix}")
}

fn meta<'js>(this: &Registry<'js>, id: RecordId) -> Result<Object<'js>> {
    if let Some(meta) = this.values()?.get::<_, Value>(id.0)?.into_object() {
        return Ok(meta);
    }
    let meta = Object::new_proto(this.ctx().clone(), None)?;
    let (path, url, is_main) = this.with(|loader| {
        let place = &loader.records[id].place;
        let is_main = loader.state.is_main && *place == loader.session.entry();
        Ok((loader.session.path(place), loader.url(place), is_main))
    })?;
    let resolve = Bound::function(this, "resolve", (id, None), |bound, specifier| {
        let (this, specifier) = (bound.registry(), reflect::string(&specifier)?);
        let ctx = this.ctx();
        this.with(|loader| loader.resolve_to_url(ctx, bound.record, &specifier))?.into_js(ctx)
    })?;
    meta.set("dirname", path.parent().map(|folder| folder.as_str()))?;
    meta.set("filename", path.as_str())?;
    meta.set("main", is_main)?;
    meta.set("resolve", resolve)?;
    meta.set("url", url)?;
    this.values()?.set(id.0, meta.clone())?;
    Ok(meta)
}
