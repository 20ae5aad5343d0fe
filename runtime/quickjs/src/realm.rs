//! Contexts, and the loaders in them, as a host holds them.

use std::rc::Rc;

use rquickjs::{Context, Ctx, Error, Persistent, Promise, Value};

use crate::loader::{self, Common, Registry};
use crate::{HostModule, Program, Stop, engine, host};

/// Frees a context when the last clone of its realm is dropped.
struct OwnedContext {
    /// `None` if this realm is that of `first`, the runtime's own context.
    context: Option<Context>,
    first: Context,
    common: Rc<Common>,
}

impl Drop for OwnedContext {
    fn drop(&mut self) {
        if let Some(context) = self.context.take() {
            engine::free_context(context, &self.first, host::leave);
        }
    }
}

/// One of a runtime's contexts, with its own globals and built-in objects. Clones share it.
///
/// Once its clones and its loaders are dropped, its jobs, timers and tasks are cancelled.
#[derive(Clone)]
pub struct Realm(Rc<OwnedContext>);

/// The options of one loader.
#[derive(Default)]
#[non_exhaustive]
pub struct LoaderOptions {
    /// Pairs of specifiers, relative to the program's entry. Every import of the first file or
    /// native module gets the second.
    pub overrides: Vec<(String, String)>,
    /// Native modules that add to the runtime's, or hide those of the same name.
    pub modules: Vec<HostModule>,
}

impl Realm {
    pub(crate) fn first(first: Context, common: Rc<Common>) -> Self {
        Self(Rc::new(OwnedContext { context: None, first, common }))
    }

    pub(crate) fn another(&self) -> rquickjs::Result<Self> {
        let context = Some(Context::full(self.context().runtime())?);
        let (first, common) = (self.0.first.clone(), self.0.common.clone());
        let realm = Self(Rc::new(OwnedContext { context, first, common }));
        realm.context().with(|ctx| host::enter(&ctx))?;
        Ok(realm)
    }

    pub(crate) fn context(&self) -> &Context {
        self.0.context.as_ref().unwrap_or(&self.0.first)
    }

    /// Does `work` in the context, under the time limit. It runs no jobs.
    ///
    /// # Panics
    /// If it is called from inside a script, or from another `with`.
    pub fn with<T>(&self, work: impl FnOnce(Ctx<'_>) -> rquickjs::Result<T>) -> Result<T, Stop> {
        self.context().with(|ctx| host::limited(&ctx, || work(ctx.clone())))
    }

    /// Makes a loader of `program`'s modules. It fails if an override does not resolve.
    pub fn new_loader(&self, program: &Program, options: LoaderOptions) -> Result<Loader, Stop> {
        let LoaderOptions { overrides, modules } = options;
        let common = &self.0.common;
        let owner = self.with(|ctx| {
            if !Rc::ptr_eq(common, program.common()) {
                return Err(Error::UnrelatedRuntime);
            }
            let modules = common.modules.and(modules);
            Ok(loader::new_loader(&ctx, program, modules, (program.entry(), &overrides))?.persist())
        })?;
        Ok(Loader { owner, program: program.clone(), realm: self.clone() })
    }
}

/// A registry of modules, each with its own variables, over code that all loaders share.
///
/// Once it is dropped and none of its functions can run again, the collector frees its records.
pub struct Loader {
    /// It comes first, because it must be dropped before the engine.
    owner: Persistent<Value<'static>>,
    program: Program,
    realm: Realm,
}

impl Loader {
    /// The realm that its modules run in.
    pub fn realm(&self) -> &Realm {
        &self.realm
    }

    /// Begins an import, relative to the program's entry. The promise gives the namespace.
    pub fn import<'js>(&self, ctx: &Ctx<'js>, specifier: &str) -> rquickjs::Result<Promise<'js>> {
        Registry::restore(ctx, &self.owner)?.owner.import(self.program.entry(), specifier, None)
    }
}
