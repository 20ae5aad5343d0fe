//! What the engine asks of the loader: the entry, `import()` and `import.meta`.

use preheat_client::{Place, Syntax, resolve::Mode};
use rquickjs::{Coerced, Ctx, Exception, Function, Object, Promise, Result, Value};
use url::Url;

use super::{Loader, RecordId, SharedLoader, attributes_text, commonjs, errors::Failure};
use crate::engine;

pub(super) fn install<'js>(ctx: &Ctx<'js>, loader: &SharedLoader) -> Result<()> {
    let hooks = Object::new_proto(ctx.clone(), None)?;
    let this = loader.clone();
    let import = move |ctx: Ctx<'js>, importer, specifier: rquickjs::String<'js>, attributes| {
        let request = (specifier.to_string_lossy()?, attributes_text(attributes)?);
        this.with(&ctx, |loader| loader.dynamic_import(&ctx, importer, (&request.0, &request.1)))
    };
    hooks.set("import", Function::new(ctx.clone(), import)?.with_name("import")?)?;
    let this = loader.clone();
    hooks.set("meta", Function::new(ctx.clone(), move |ctx, name| meta(&this, &ctx, name))?)?;
    let this = loader.clone();
    let evaluate = move |ctx: Ctx<'js>, name: String| {
        let id = this.with(&ctx, |loader| loader.record_named(&ctx, &name))?;
        commonjs::evaluate_for_import(&this, &ctx, id)
    };
    hooks.set("evaluate", Function::new(ctx.clone(), evaluate)?.with_name("import")?)?;
    for table in ["values", "cache"] {
        hooks.set(table, Object::new_proto(ctx.clone(), None)?)?;
    }
    // Taken now, before a program can replace them.
    hooks.set("bind", Function::prototype(ctx.clone()).get::<_, Function>("bind")?)?;
    hooks.set("hasOwn", ctx.globals().get::<_, Object>("Object")?.get::<_, Function>("hasOwn")?)?;
    engine::set_loader_object(&hooks)
}

/// What each record keeps on the JavaScript heap, by its number: an ES module's `import.meta`, or
/// the function or value of a CommonJS or JSON module that has not run yet.
pub(super) fn values<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    engine::loader_object(ctx)?.get("values")
}

impl SharedLoader {
    /// Loads and links the entry, and runs nothing.
    pub fn load_entry(&self, ctx: &Ctx<'_>) -> Result<RecordId> {
        self.with(ctx, |loader| {
            let entry = loader.instance(ctx, loader.session.entry())?;
            if loader.records[entry].syntax == Syntax::Module {
                loader.link(ctx, entry)?;
                // An ES module's graph is mostly loaded by now, so saving can overlap the run.
                loader.session.save_now();
            }
            Ok(entry)
        })
    }

    /// Starts the entry. An ES module gives the promise of its evaluation.
    pub fn start<'js>(&self, ctx: &Ctx<'js>, entry: RecordId) -> Result<Option<Promise<'js>>> {
        let (syntax, module) = self
            .with(ctx, |loader| Ok((loader.records[entry].syntax, loader.records[entry].module)))?;
        match syntax {
            Syntax::Module => module.evaluate(ctx).map(Some),
            Syntax::CommonJs | Syntax::Json => commonjs::run_main(self, ctx, entry).map(|()| None),
        }
    }
}

impl Loader {
    fn record_named(&mut self, ctx: &Ctx<'_>, name: &str) -> Result<RecordId> {
        let message = || format!("{name} is not a module, so it has no base for its imports");
        self.named(name).ok_or_else(|| Exception::throw_type(ctx, &message()))
    }

    /// Links what an `import()` asks for. The engine evaluates it, and settles the promise.
    fn dynamic_import<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        importer: Option<String>,
        (specifier, attributes): (&str, &str),
    ) -> Result<Value<'js>> {
        let importer = self.record_named(ctx, importer.as_deref().unwrap_or("a job"))?;
        let call = (specifier.into(), Mode::Import);
        let place = match self.records[importer].calls.get(&call) {
            Some(&earlier) => self.records[earlier].place.clone(),
            None => self.resolve(ctx, importer, specifier, Mode::Import)?,
        };
        let id = self.import(ctx, importer, (specifier, attributes), place)?;
        self.link(ctx, id)?;
        self.namespace(ctx, id)?;
        self.records[importer].calls.insert(call, id);
        self.records[id].module.value(ctx)
    }

    fn url(&self, place: &Place) -> String {
        let suffix = if let Place::File(_, suffix) = place { suffix } else { "" };
        file_url(self.session.path(place).as_str(), suffix)
    }

    fn resolve_to_url(&mut self, ctx: &Ctx<'_>, from: RecordId, specifier: &str) -> Result<String> {
        use preheat_client::resolve::ResolveError::{Builtin, UnsupportedScheme};
        match self.session.resolve(&self.records[from].place, specifier, Mode::Import) {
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

fn meta<'js>(this: &SharedLoader, ctx: &Ctx<'js>, name: String) -> Result<Object<'js>> {
    let id = this.with(ctx, |loader| loader.record_named(ctx, &name))?;
    if let Some(meta) = values(ctx)?.get(id.0)? {
        return Ok(meta);
    }
    let meta = Object::new_proto(ctx.clone(), None)?;
    let (path, url, is_main) = this.with(ctx, |loader| {
        let place = &loader.records[id].place;
        Ok((loader.session.path(place), loader.url(place), *place == loader.session.entry()))
    })?;
    let this = this.clone();
    let resolve = move |ctx: Ctx<'js>, Coerced(specifier): Coerced<String>| {
        this.with(&ctx, |loader| loader.resolve_to_url(&ctx, id, &specifier))
    };
    meta.set("dirname", path.parent().map(|folder| folder.as_str()))?;
    meta.set("filename", path.as_str())?;
    meta.set("main", is_main)?;
    meta.set("resolve", Function::new(ctx.clone(), resolve)?.with_name("resolve")?)?;
    meta.set("url", url)?;
    values(ctx)?.set(id.0, meta.clone())?;
    Ok(meta)
}
