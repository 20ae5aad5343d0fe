//! Module records, their variables and their namespaces.

#![allow(unsafe_code, reason = "calls into `modules.c`")]

use std::ptr::{NonNull, null_mut};

use preheat_client::Variable;
use rquickjs::{Ctx, Error, Promise, Result, Value, qjs, qjs::JSModuleDef};

use super::atom::{Atom, FileName};
use super::ffi::{self, owned, raw, succeeded};

/// A module record, which its [`super::Owner`] keeps until it is freed itself.
///
/// Every method relies on this: a `Module` is held only by the loader that adopted it, and is used
/// only with that loader's context, while its owner is held.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Module(pub(super) NonNull<JSModuleDef>);

/// What an import or a namespace property is bound to.
pub(crate) enum Target<'js> {
    Variable(Module, Variable),
    Constant(Value<'js>),
}

impl Target<'_> {
    fn raw(&self) -> ffi::Binding {
        let (module, variable, constant) = match self {
            Self::Variable(module, variable) => (module.0.as_ptr(), *variable, qjs::JS_UNDEFINED),
            Self::Constant(value) => (null_mut(), 0, value.as_raw()),
        };
        ffi::Binding { module, variable, constant }
    }
}

impl Module {
    /// A record for a CommonJS, JSON or native module. The loader's `evaluate` sets its variables.
    pub fn synthetic(ctx: &Ctx<'_>, name: &FileName) -> Result<Self> {
        // SAFETY: undefined in place of bytecode asks for a synthetic module.
        Self::made(unsafe { ffi::ph_new_module(raw(ctx), name.atom, qjs::JS_UNDEFINED, false) })
    }

    pub(super) fn made(module: *mut JSModuleDef) -> Result<Self> {
        NonNull::new(module).map(Self).ok_or(Error::Exception)
    }

    /// Says where each static request leads, and makes the variables that the module declares.
    pub fn prepare(
        self,
        ctx: &Ctx<'_>,
        requests: &[Self],
        synthetic_variables: usize,
    ) -> Result<()> {
        let (ctx, module) = (raw(ctx), self.0.as_ptr());
        // SAFETY: see `Module`, which is a transparent pointer, so the slice is an array of them.
        unsafe {
            let count = requests.len() as i32;
            succeeded(ffi::ph_set_requests(ctx, module, requests.as_ptr().cast(), count))?;
            succeeded(ffi::ph_create_variables(ctx, module, synthetic_variables as i32))
        }
    }

    /// Whether any of its code refers to a variable.
    pub fn reads(self, variable: Variable) -> bool {
        // SAFETY: see `Module`. C checks the variable's number.
        unsafe { ffi::ph_reads(self.0.as_ptr(), variable) }
    }

    pub fn bind_import<'js>(
        self,
        ctx: &Ctx<'js>,
        variable: Variable,
        to: &Target<'js>,
    ) -> Result<()> {
        // SAFETY: see `Module`. C checks both variable numbers.
        succeeded(unsafe { ffi::ph_bind_import(raw(ctx), self.0.as_ptr(), variable, &to.raw()) })
    }

    /// Must follow `prepare`, and `bind_import` for each import that the module [`reads`](Self::reads).
    pub fn finish_linking(self, ctx: &Ctx<'_>) -> Result<()> {
        // SAFETY: see `Module`. `link`, the only caller, has filled every slot that code reads.
        succeeded(unsafe { ffi::ph_finish_linking(raw(ctx), self.0.as_ptr()) })
    }

    pub fn set_variable<'js>(self, variable: Variable, value: &Value<'js>) -> Result<()> {
        let (ctx, module) = (raw(value.ctx()), self.0.as_ptr());
        // SAFETY: see `Module`. C checks the variable's number.
        succeeded(unsafe { ffi::ph_set_variable(ctx, module, variable, value.as_raw()) })
    }

    /// The namespace object, which is empty until [`fill_namespace`] has been called on it.
    pub fn namespace<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        // SAFETY: see `Module`. The result is a new reference.
        unsafe { owned(ctx, ffi::ph_namespace(raw(ctx), self.0.as_ptr())) }
    }

    pub fn evaluate<'js>(self, ctx: &Ctx<'js>) -> Result<Promise<'js>> {
        // SAFETY: see `Module`. C refuses a module that is not linked.
        unsafe { owned(ctx, ffi::ph_evaluate(raw(ctx), self.0.as_ptr())) }?.get()
    }

    /// Evaluates a graph in which no module awaits or is being evaluated.
    pub fn evaluate_now(self, ctx: &Ctx<'_>) -> Result<()> {
        // SAFETY: as in `evaluate`.
        succeeded(unsafe { ffi::ph_evaluate_now(raw(ctx), self.0.as_ptr()) })
    }

    /// Whether it has a top-level `await`.
    pub fn awaits(self) -> bool {
        // SAFETY: see `Module`.
        unsafe { ffi::ph_awaits(self.0.as_ptr()) }
    }

    pub fn is_evaluating(self) -> bool {
        // SAFETY: see `Module`.
        unsafe { ffi::ph_is_evaluating(self.0.as_ptr()) }
    }

    /// The record as a value, which must never reach a script.
    pub fn value<'js>(self, ctx: &Ctx<'js>) -> Result<Value<'js>> {
        // SAFETY: see `Module`. The result is a new reference.
        unsafe { owned(ctx, ffi::ph_module_value(raw(ctx), self.0.as_ptr())) }
    }
}

/// An empty namespace object that belongs to no module.
pub(crate) fn new_namespace<'js>(ctx: &Ctx<'js>) -> Result<Value<'js>> {
    // SAFETY: null asks for one without a module. The result is a new reference.
    unsafe { owned(ctx, ffi::ph_namespace(raw(ctx), null_mut())) }
}

/// Fills an empty namespace object. `properties` are in key order, with no name twice.
pub(crate) fn fill_namespace<'js>(
    namespace: &Value<'js>,
    properties: &[(Atom, Target<'js>)],
) -> Result<()> {
    assert!(namespace.is_object());
    let row = |(name, to): &(Atom, Target)| ffi::Property { name: name.0, binding: to.raw() };
    let rows: Vec<_> = properties.iter().map(row).collect();
    let (ctx, count) = (raw(namespace.ctx()), rows.len() as u32);
    // SAFETY: `namespace` is an object, and `properties` keeps alive what the rows borrow.
    succeeded(unsafe { ffi::ph_fill_namespace(ctx, namespace.as_raw(), rows.as_ptr(), count) })
}
