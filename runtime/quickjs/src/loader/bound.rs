//! Functions that belong to one record, such as its `require`. A Rust closure would not do,
//! because the collector could not see that it holds the loader.

use rquickjs::{Class, Ctx, Function, Object, Result, Value};

use super::{records::RecordId, registry::Registry};
use crate::values::native::{self, Arguments, Call};

type Body<'js> = fn(&Registry<'js>, &Bound<'js>, Value<'js>) -> Result<Value<'js>>;

pub(super) struct Bound<'js> {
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

    fn run(&self, call: &Call<'_, 'js>) -> Result<Value<'js>> {
        (self.body)(&Registry::of(&self.owner), self, call.at(0))
    }
}

native::class!(Bound<'js> { owner, module }, "Bound", native::callable, call: Self::run);
