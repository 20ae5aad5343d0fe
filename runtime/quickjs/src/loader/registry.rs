//! One loader. Its state hangs from an object on the engine's heap, its [`Owner`], so the collector
//! frees the loader once none of its functions can run.

use std::{borrow::Cow, cell::RefCell, rc::Rc};

use preheat_client::{Place, resolve::Mode, scan};
use rquickjs::{Class, Ctx, Error, Exception, Object, Persistent, Result, Value};

use super::errors::Failure;
use super::host_module::{HostModules, Located};
use super::overrides::Overrides;
use super::program::{Cache, Common, Program};
use super::records::{RecordId, Records};
use crate::{engine::Owner, values::native};

pub(super) struct State {
    pub program: Program,
    pub modules: HostModules,
    pub overrides: Overrides,
    /// Whether it is the one that runs the program's entry.
    pub is_main: bool,
    pub records: Rc<RefCell<Records>>,
}

impl Drop for State {
    fn drop(&mut self) {
        let records = self.records.borrow().all.len() as u64;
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
    pub owner: Owner<'js>,
    pub(super) state: Rc<State>,
}

/// A loader while it loads or links. No program code runs meanwhile.
pub(super) struct Loading<'a, 'js> {
    pub ctx: &'a Ctx<'js>,
    pub registry: &'a Registry<'js>,
    pub state: &'a State,
    pub records: &'a mut Records,
    pub cache: &'a mut Cache,
}

impl<'js> Registry<'js> {
    /// The engine cannot use the result until `hooks.rs` has given its owner the methods.
    pub(super) fn new(
        ctx: &Ctx<'js>,
        program: &Program,
        modules: HostModules,
        overrides: Overrides,
        is_main: bool,
    ) -> Result<Self> {
        let (program, records) = (program.clone(), Rc::new(program.new_records().into()));
        program.common().count(|counters| counters.loaders += 1);
        let state = Rc::new(State { program, modules, overrides, is_main, records });
        let owner = Owner::new(ctx)?;
        owner.object().set("state", Class::instance(ctx.clone(), Attached(state.clone()))?)?;
        for table in ["values", "cache"] {
            owner.object().set(table, Object::new_proto(ctx.clone(), None)?)?;
        }
        Ok(Self { owner, state })
    }

    pub(super) fn of(owner: &Value<'js>) -> Self {
        let owner = Owner::of(owner).expect("only owners are kept as loaders");
        let state = owner.object().get::<_, Class<Attached>>("state").expect("`new` attached it");
        let state = state.borrow().0.clone();
        Self { owner, state }
    }

    pub fn persist(&self) -> Persistent<Value<'static>> {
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

    pub(super) fn require_cache(&self) -> Result<Object<'js>> {
        self.object().get("cache")
    }

    /// Does `work` with the records and the cache. Program code may run again afterwards.
    pub(super) fn with<T>(
        &self,
        work: impl FnOnce(&mut Loading<'_, 'js>) -> Result<T>,
    ) -> Result<T> {
        let state = &*self.state;
        let cache = &mut *state.program.cache(self.ctx())?;
        let records = &mut *state.records.borrow_mut();
        if records.is_damaged {
            let message = "this loader ran out of memory while linking, and can load no more";
            return Err(Exception::throw_internal(self.ctx(), message));
        }
        let result = work(&mut Loading { ctx: self.ctx(), registry: self, state, records, cache });
        cache.session.yield_to_program();
        result
    }
}

impl Loading<'_, '_> {
    pub fn common(&self) -> &Common {
        self.state.program.common()
    }

    pub fn entry(&self) -> Place {
        self.cache.session.entry()
    }

    /// The place of the file at a real path.
    pub fn place(&self, path: &str) -> Place {
        self.cache.session.place(path.into())
    }

    /// A file's real path, or a native module's name.
    pub fn path(&self, place: &Place) -> String {
        self.cache.session.path(place).into_string()
    }

    pub fn path_of(&self, id: RecordId) -> String {
        self.path(&self.records[id].place)
    }

    /// A record's text. If the image does not have it, the file is read again.
    pub fn text(&self, id: RecordId) -> Cow<'_, str> {
        match self.records.in_image(id) {
            Some((in_place, module)) => String::from_utf8_lossy(in_place.image().text(module)),
            None => {
                let text = self.cache.session.text(&self.records[id].place);
                text.unwrap_or_default().to_string().into()
            }
        }
    }

    /// Where `specifier` leads in this loader, with its native modules and overrides.
    pub fn locate(&mut self, from: &Place, specifier: &str, mode: Mode) -> Located {
        let place = self.state.modules.locate(&mut self.cache.session, from, specifier, mode)?;
        Ok(self.state.overrides.apply(&self.cache.session, place))
    }

    /// Throws `failure`, with the place where `importer` names a specifier, or a binding from it.
    pub fn throw_at(
        &self,
        failure: Failure,
        importer: Option<RecordId>,
        (specifier, binding): (&str, Option<&str>),
    ) -> Error {
        let Some(importer) = importer else { return failure.throw(self.ctx) };
        let position = scan::locate_request(&self.text(importer), specifier, binding);
        failure.throw_at(self.ctx, &self.records[importer].name, position)
    }
}
