//! One loader. It hangs from its owner on the engine's heap, and is freed with it.

use std::{cell::RefCell, rc::Rc};

use preheat_client::Session;
use rquickjs::{Class, Ctx, Exception, Object, Persistent, Promise, Result, Value};

use super::{HostModules, Program, Records, hooks, overrides::Overrides, program::Executables};
use crate::{engine::Owner, values::native};

pub(super) struct State {
    pub program: Program,
    pub modules: HostModules,
    pub overrides: Overrides,
    /// Whether it is the one that runs the program's entry.
    pub is_main: bool,
    pub records: RefCell<Records>,
}

impl Drop for State {
    fn drop(&mut self) {
        let records = self.records.get_mut().all.len() as u64;
        self.program.common().count(|counters| {
            counters.loaders -= 1;
            counters.records -= records;
        });
    }
}

/// The state, as a property of the owner.
struct Attached(Rc<State>);

native::class!(Attached, "Attached", |ctx| Object::new_proto(ctx.clone(), None));

/// A loader that is in use. Holding its owner keeps its records alive.
pub(crate) struct Registry<'js> {
    pub(super) owner: Owner<'js>,
    pub(super) state: Rc<State>,
}

/// A loader at work, between two stretches of program code.
pub(crate) struct Loading<'a, 'js> {
    pub(super) registry: &'a Registry<'js>,
    pub(super) state: &'a State,
    pub(super) records: &'a mut Records,
    pub(super) session: &'a mut Session,
    pub(super) executables: &'a mut Executables,
}

/// Only `Error.prepareStackTrace` can call a loader while one is at work.
fn busy(ctx: &Ctx<'_>) -> rquickjs::Error {
    Exception::throw_message(ctx, "cannot load a module while loading another")
}

impl<'js> Registry<'js> {
    /// The loader that runs the program's entry.
    pub fn first(ctx: &Ctx<'js>, program: &Program) -> Result<Self> {
        Self::new(ctx, program, program.common().modules.clone(), Overrides::default(), true)
    }

    /// The overrides are pairs of specifiers, relative to the file at `base`.
    pub fn further(
        ctx: &Ctx<'js>,
        program: &Program,
        modules: HostModules,
        (base, overrides): (&str, &[(String, String)]),
    ) -> Result<Self> {
        program.common().expects_loaders.set(true);
        let overrides = {
            let (session, _) = &mut *program.cache().try_borrow_mut().map_err(|_| busy(ctx))?;
            let resolved = Overrides::resolve(session, &modules, base, overrides);
            session.yield_to_program();
            resolved
        };
        Self::new(ctx, program, modules, overrides.map_err(|failure| failure.throw(ctx))?, false)
    }

    fn new(
        ctx: &Ctx<'js>,
        program: &Program,
        modules: HostModules,
        overrides: Overrides,
        is_main: bool,
    ) -> Result<Self> {
        let (program, records) = (program.clone(), program.new_records().into());
        program.common().count(|counters| counters.loaders += 1);
        let state = Rc::new(State { program, modules, overrides, is_main, records });
        let owner = Owner::new(ctx)?;
        owner.object().set("state", Class::instance(ctx.clone(), Attached(state.clone()))?)?;
        for table in ["values", "cache"] {
            owner.object().set(table, Object::new_proto(ctx.clone(), None)?)?;
        }
        hooks::install(owner.object())?;
        Ok(Self { owner, state })
    }

    pub(super) fn of(owner: &Value<'js>) -> Self {
        let owner = Owner::of(owner).expect("only owners are kept as loaders");
        let state = owner.object().get::<_, Class<Attached>>("state").expect("`new` attached it");
        let state = state.borrow().0.clone();
        Self { owner, state }
    }

    pub fn save(&self) -> Persistent<Value<'static>> {
        Persistent::save(self.ctx(), self.object().clone().into_value())
    }

    pub fn restore(ctx: &Ctx<'js>, saved: &Persistent<Value<'static>>) -> Result<Self> {
        Ok(Self::of(&saved.clone().restore(ctx)?))
    }

    /// The context that its modules run in.
    pub fn ctx(&self) -> &Ctx<'js> {
        self.owner.ctx()
    }

    pub fn object(&self) -> &Object<'js> {
        self.owner.object()
    }

    /// What each record keeps on the JavaScript heap, by its number: an ES module's `import.meta`,
    /// or the function or value of a CommonJS or JSON module that has not run yet.
    pub(super) fn values(&self) -> Result<Object<'js>> {
        self.object().get("values")
    }

    /// `require.cache`.
    pub(super) fn cache(&self) -> Result<Object<'js>> {
        self.object().get("cache")
    }

    /// Begins an import, relative to the file at `base`.
    pub fn import(
        &self,
        base: &str,
        specifier: &str,
        attributes: Option<Object<'js>>,
    ) -> Result<Promise<'js>> {
        self.owner.import(base, specifier, attributes)
    }

    /// Does loader work between two stretches of program code.
    pub fn with<T>(&self, work: impl FnOnce(&mut Loading<'_, 'js>) -> Result<T>) -> Result<T> {
        let state = &*self.state;
        let cache = state.program.cache().try_borrow_mut();
        let (session, executables) = &mut *cache.map_err(|_| busy(self.ctx()))?;
        let records = &mut *state.records.borrow_mut();
        if records.is_damaged {
            let message = "this loader ran out of memory while linking, and can load no more";
            return Err(Exception::throw_internal(self.ctx(), message));
        }
        let result = work(&mut Loading { registry: self, state, records, session, executables });
        session.yield_to_program();
        result
    }
}
