//! The object that owns a loader's records.

#![allow(unsafe_code, reason = "calls into `owners.c` and `loader.c`")]

use std::ptr::NonNull;

use rquickjs::{Ctx, Function, IntoJs, Object, Promise, Result, Value, qjs};

use super::ffi::{self, owned, raw};
use super::{FileName, Instance, Module};

/// Stands for a loader on the engine's heap. `loader.c` calls its methods `import`, `meta`,
/// `evaluate` and `namespace`. No script may see it.
#[derive(Clone)]
pub(crate) struct Owner<'js>(Object<'js>);

impl<'js> Owner<'js> {
    pub fn new(ctx: &Ctx<'js>) -> Result<Self> {
        // SAFETY: the result is a new reference.
        unsafe { owned(ctx, ffi::ph_new_owner(raw(ctx))) }?.get().map(Self)
    }

    /// The result is bound to the owner's own context, whichever one `value` came through.
    pub fn of(value: &Value<'js>) -> Option<Self> {
        // SAFETY: an owner holds its context, which is of the same runtime, so `'js` fits it.
        let value = unsafe {
            let ctx = NonNull::new(ffi::ph_owner_context(raw(value.ctx()), value.as_raw()))?;
            Value::from_raw(Ctx::from_raw(ctx), qjs::JS_DupValue(ctx.as_ptr(), value.as_raw()))
        };
        value.into_object().map(Self)
    }

    /// The owner and the record of the innermost JavaScript function that is running.
    pub fn of_caller(ctx: &Ctx<'js>) -> Option<(Self, u32)> {
        let mut record = 0;
        // SAFETY: the result is a new reference.
        let owner = unsafe { owned(ctx, ffi::ph_caller(raw(ctx), &mut record)) }.ok()?;
        Some((Self::of(&owner)?, record))
    }

    pub fn object(&self) -> &Object<'js> {
        &self.0
    }

    pub fn ctx(&self) -> &Ctx<'js> {
        self.0.ctx()
    }

    /// Makes a record that this object owns. For CommonJS, it also returns the wrapper function.
    pub fn adopt(
        &self,
        record: u32,
        name: &FileName,
        instance: Option<Instance<'js>>,
    ) -> Result<(Module, Option<Function<'js>>)> {
        let (ctx, owner) = (self.ctx(), self.0.as_raw());
        let (module, function) = match instance {
            Some(Instance::Module(module)) => (module, None),
            Some(Instance::Wrapper(wrapper)) => {
                // SAFETY: a wrapper is function bytecode that captures nothing and has no owner.
                let function = unsafe {
                    owned(ctx, ffi::ph_adopt_wrapper(raw(ctx), owner, record, wrapper.0.as_raw()))
                }?;
                (Module::synthetic(ctx, name)?, Some(function.get()?))
            }
            None => (Module::synthetic(ctx, name)?, None),
        };
        // SAFETY: the module is new, so it has no owner and has not been linked.
        unsafe { ffi::ph_adopt_module(owner, record, module.0.as_ptr()) };
        Ok((module, function))
    }

    /// Queues an import relative to the file at `base`. Its job calls the `import` method.
    pub fn import(
        &self,
        base: &str,
        specifier: &str,
        attributes: Option<Object<'js>>,
    ) -> Result<Promise<'js>> {
        let ctx = self.ctx();
        let values = [base.into_js(ctx)?, specifier.into_js(ctx)?, attributes.into_js(ctx)?];
        let [base, specifier, attributes] = values.each_ref().map(Value::as_raw);
        // SAFETY: C takes its own references, and the result is a new one.
        let promise = unsafe {
            owned(ctx, ffi::ph_import(raw(ctx), self.0.as_raw(), base, specifier, attributes))
        };
        promise?.get()
    }
}
