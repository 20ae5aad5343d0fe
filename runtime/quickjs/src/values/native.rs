//! Defining functions, accessors and classes whose bodies are Rust.

use rquickjs::atom::PredefinedAtom;
use rquickjs::class::JsClass;
use rquickjs::function::{Params, RustFunction};
use rquickjs::object::{AsProperty, Property, PropertyFlags};
use rquickjs::{Class, Ctx, Exception, Function, IntoAtom, IntoJs, Object, Result, Value, qjs};

use super::{errors, reflect};
use crate::engine;

pub type Call<'a, 'js> = Params<'a, 'js>;

/// A native function. It is not a closure, because the collector cannot see what one captures.
pub type Body = for<'a, 'js> fn(&Call<'a, 'js>) -> Result<Value<'js>>;

/// A method's name, `length` and body.
pub type Method = (&'static str, usize, Body);

#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    Enumerable,
    Hidden,
}

pub trait Arguments<'js> {
    /// An argument, or `undefined`.
    fn at(&self, index: usize) -> Value<'js>;
    fn rest(&self, start: usize) -> Vec<Value<'js>>;
    fn string(&self, index: usize) -> Result<String>;
    /// An argument as a string, unless it is `undefined`.
    fn optional_string(&self, index: usize) -> Result<Option<String>>;
    /// Throws unless there is an argument for each name.
    fn require(&self, names: &[&str]) -> Result<()>;
    /// `this`, which must be an instance of `C`.
    fn receiver<C: JsClass<'js>>(&self) -> Result<Class<'js, C>>;
}

impl<'js> Arguments<'js> for Call<'_, 'js> {
    fn at(&self, index: usize) -> Value<'js> {
        self.arg(index).unwrap_or_else(|| Value::new_undefined(self.ctx().clone()))
    }

    fn rest(&self, start: usize) -> Vec<Value<'js>> {
        (start..self.len()).map(|index| self.at(index)).collect()
    }

    fn string(&self, index: usize) -> Result<String> {
        reflect::string(&self.at(index))
    }

    fn optional_string(&self, index: usize) -> Result<Option<String>> {
        (!self.at(index).is_undefined()).then(|| self.string(index)).transpose()
    }

    fn require(&self, names: &[&str]) -> Result<()> {
        if self.len() >= names.len() {
            return Ok(());
        }
        let (list, plural) = (names.join("\" and \""), if names.len() == 1 { "" } else { "s" });
        let message = format!("The \"{list}\" argument{plural} must be specified");
        Err(errors::type_error(self.ctx(), "ERR_MISSING_ARGS", &message))
    }

    fn receiver<C: JsClass<'js>>(&self) -> Result<Class<'js, C>> {
        self.this().as_object().and_then(Class::from_object).ok_or_else(|| {
            let message = format!("Value of \"this\" must be of type {}", C::NAME);
            errors::type_error(self.ctx(), "ERR_INVALID_THIS", &message)
        })
    }
}

pub fn undefined<'js>(call: &Call<'_, 'js>) -> Result<Value<'js>> {
    Ok(Value::new_undefined(call.ctx().clone()))
}

pub fn function<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    length: usize,
    body: Body,
) -> Result<Function<'js>> {
    closure(ctx, name, length, move |call| body(&call))
}

/// The bound `'static` keeps JavaScript values, which the collector would miss, out of the closure.
fn closure<'js>(
    ctx: &Ctx<'js>,
    name: &str,
    length: usize,
    body: impl for<'a> Fn(Call<'a, 'js>) -> Result<Value<'js>> + 'static,
) -> Result<Function<'js>> {
    let function = Class::instance(ctx.clone(), RustFunction(Box::new(body)))?;
    function.into_value().get::<Function>()?.with_length(length)?.with_name(name)
}

/// Defines a writable, configurable property.
pub fn define<'js>(
    object: &Object<'js>,
    key: impl IntoAtom<'js>,
    value: impl IntoJs<'js>,
    visibility: Visibility,
) -> Result<()> {
    let property = Property::from(value).writable().configurable();
    match visibility {
        Visibility::Enumerable => object.prop(key, property.enumerable()),
        Visibility::Hidden => object.prop(key, property),
    }
}

pub fn methods(object: &Object<'_>, methods: &[Method]) -> Result<()> {
    methods.iter().try_for_each(|&(name, length, body)| {
        define(object, name, function(object.ctx(), name, length, body)?, Visibility::Enumerable)
    })
}

/// Defines a method that is not enumerable. `key` differs from its name only if it is a symbol.
pub fn hidden<'js>(object: &Object<'js>, key: impl IntoAtom<'js>, method: Method) -> Result<()> {
    let (name, length, body) = method;
    define(object, key, function(object.ctx(), name, length, body)?, Visibility::Hidden)
}

/// A configurable accessor property, made of existing functions.
pub struct Accessor<'js> {
    pub getter: Value<'js>,
    pub setter: Value<'js>,
    pub visibility: Visibility,
}

impl<'js> AsProperty<'js, ()> for Accessor<'js> {
    fn config(self, ctx: &Ctx<'js>) -> Result<(PropertyFlags, Value<'js>, Value<'js>, Value<'js>)> {
        let mut flags = qjs::JS_PROP_HAS_GET | qjs::JS_PROP_HAS_SET | qjs::JS_PROP_HAS_ENUMERABLE;
        flags |= qjs::JS_PROP_HAS_CONFIGURABLE | qjs::JS_PROP_CONFIGURABLE;
        if self.visibility == Visibility::Enumerable {
            flags |= qjs::JS_PROP_ENUMERABLE;
        }
        Ok((flags as PropertyFlags, Value::new_undefined(ctx.clone()), self.getter, self.setter))
    }
}

pub fn accessor(object: &Object<'_>, name: &str, get: Body, set: Option<Body>) -> Result<()> {
    let ctx = object.ctx();
    let getter = function(ctx, &format!("get {name}"), 0, get)?.into_value();
    let setter = set.map(|set| function(ctx, &format!("set {name}"), 1, set)).transpose()?;
    let setter = setter.into_js(ctx)?;
    object.prop(name, Accessor { getter, setter, visibility: Visibility::Enumerable })
}

pub fn set_tag(object: &Object<'_>, tag: &str) -> Result<()> {
    object.prop(PredefinedAtom::SymbolToStringTag, Property::from(tag).configurable())
}

/// Makes a prototype and its constructor, which can be subclassed.
pub fn prototype<'js>(
    ctx: &Ctx<'js>,
    name: &'static str,
    length: usize,
    create: Body,
) -> Result<Object<'js>> {
    let prototype = Object::new(ctx.clone())?;
    let constructor = closure(ctx, name, length, move |call| {
        if !call.is_constructor() {
            let message = format!("Class constructor {name} cannot be invoked without 'new'");
            return Err(Exception::throw_type(call.ctx(), &message));
        }
        let instance: Object = create(&call)?.get()?;
        // In a construct call, `this` is `new.target`.
        let wanted = call.this().get::<Object>()?.get::<_, Value>("prototype")?.into_object();
        if wanted.is_some() && wanted != engine::prototype(&instance)? {
            instance.set_prototype(wanted.as_ref())?;
        }
        Ok(instance.into_value())
    })?;
    constructor.set_constructor(true);
    constructor.prop("prototype", prototype.clone())?;
    define(&prototype, "constructor", constructor, Visibility::Hidden)?;
    Ok(prototype)
}

/// The prototype of a class whose objects are functions.
pub fn callable<'js>(ctx: &Ctx<'js>) -> Result<Object<'js>> {
    Ok(Function::prototype(ctx.clone()))
}

/// Lets a Rust type back JavaScript objects. The prototype is built once for each context. With
/// `call:`, the objects are functions.
///
/// A type that holds JavaScript values must list those fields in braces, or the collector would
/// miss their cycles. A `OnceCell` is listed as `field.get()`.
macro_rules! class {
    (
        $type:ident $(<$js:lifetime> { $($field:ident $(.$get:ident())?),+ })?,
        $name:literal, $prototype:expr $(, call: $body:expr)?
    ) => {
        $crate::engine::js_lifetime!($type $(<$js>)?);

        impl<'js> rquickjs::class::Trace<'js> for $type $(<$js>)? {
            fn trace<'a>(&self, _tracer: rquickjs::class::Tracer<'a, 'js>) {
                $($(
                    let held = Some(&self.$field) $(.and_then(|cell| cell.$get()))?;
                    held.inspect(|value| value.trace(_tracer));
                )+)?
            }
        }

        impl<'js> rquickjs::class::JsClass<'js> for $type $(<$js>)? {
            const NAME: &'static str = $name;
            type Mutable = rquickjs::class::Readable;

            fn prototype(ctx: &Ctx<'js>) -> Result<Option<Object<'js>>> {
                let build: fn(&Ctx<'js>) -> Result<Object<'js>> = $prototype;
                build(ctx).map(Some)
            }

            fn constructor(ctx: &Ctx<'js>) -> Result<Option<rquickjs::function::Constructor<'js>>> {
                Class::<Self>::prototype(ctx)?.map(|object| object.get("constructor")).transpose()
            }
            $(
                const KIND: rquickjs::class::ClassKind = rquickjs::class::ClassKind::Callable;

                fn call<'a>(
                    this: &rquickjs::class::JsCell<'js, Self>,
                    call: Call<'a, 'js>,
                ) -> Result<Value<'js>> {
                    let body: fn(&Self, &Call<'a, 'js>) -> Result<Value<'js>> = $body;
                    body(&this.borrow(), &call)
                }
            )?
        }
    };
}
pub(crate) use class;
