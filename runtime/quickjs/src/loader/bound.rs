//! Functions that belong to one record, such as its `require`. A Rust closure would hide the loader
//! from the collector.

use rquickjs::{
    Class, Ctx, Function, Object, Result, Value,
    class::{ClassKind, JsCell, JsClass, Readable, Trace, Tracer},
    function::Constructor,
};

use super::{RecordId, Registry};
use crate::host::native::{Arguments, Call};

type Body<'js> = fn(&Bound<'js>, Value<'js>) -> Result<Value<'js>>;

pub(crate) struct Bound<'js> {
    owner: Object<'js>,
    pub(super) record: RecordId,
    /// A CommonJS module's `module`.
    pub(super) module: Option<Object<'js>>,
    body: Body<'js>,
}

impl<'js> Bound<'js> {
    /// Makes a function of one argument.
    pub(super) fn function(
        loader: &Registry<'js>,
        name: &str,
        (record, module): (RecordId, Option<&Object<'js>>),
        body: Body<'js>,
    ) -> Result<Function<'js>> {
        let bound = Self { owner: loader.object().clone(), record, module: module.cloned(), body };
        let function: Function =
            Class::instance(loader.ctx().clone(), bound)?.into_value().get()?;
        function.with_length(1)?.with_name(name)
    }

    pub(super) fn registry(&self) -> Registry<'js> {
        Registry::of(&self.owner)
    }
}

impl<'js> Trace<'js> for Bound<'js> {
    fn trace<'a>(&self, tracer: Tracer<'a, 'js>) {
        tracer.mark(&self.owner);
        self.module.trace(tracer);
    }
}

impl<'js> JsClass<'js> for Bound<'js> {
    const NAME: &'static str = "Bound";
    const KIND: ClassKind = ClassKind::Callable;
    type Mutable = Readable;

    fn prototype(ctx: &Ctx<'js>) -> Result<Option<Object<'js>>> {
        Ok(Some(Function::prototype(ctx.clone())))
    }

    fn constructor(_: &Ctx<'js>) -> Result<Option<Constructor<'js>>> {
        Ok(None)
    }

    fn call<'a>(this: &JsCell<'js, Self>, call: Call<'a, 'js>) -> Result<Value<'js>> {
        let this = this.borrow();
        (this.body)(&this, call.at(0))
    }
}
