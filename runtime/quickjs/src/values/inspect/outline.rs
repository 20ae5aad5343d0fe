//! What stands around an object's braces, for each kind of object.

use rquickjs::function::This;
use rquickjs::{Function, IntoJs, Object, Result, Symbol, Value};

use super::identity::Identity;
use super::{Inspector, array_index, error, primitive};
use crate::engine::{self, Keys};
use crate::values::reflect;

const REGEXP_FLAGS: [(char, &str); 8] = [
    ('d', "hasIndices"),
    ('g', "global"),
    ('i', "ignoreCase"),
    ('m', "multiline"),
    ('s', "dotAll"),
    ('u', "unicode"),
    ('v', "unicodeSets"),
    ('y', "sticky"),
];

/// What an object holds besides its properties.
#[derive(Default)]
pub enum Items {
    #[default]
    Nothing,
    /// The elements of an array or a typed array, and the indices that are not holes.
    Elements {
        length: usize,
        present: Vec<u32>,
    },
    /// The members of a `Set` or, if `keyed`, of a `Map`.
    Members {
        size: usize,
        keyed: bool,
    },
    Weak,
    Bytes,
    Promise,
    Proxy,
}

#[derive(Default)]
pub struct Outline<'js> {
    /// Text that needs no braces after it, such as `[Function: f]` or a date.
    pub head: String,
    /// The opening brace, with any title before it.
    pub open: String,
    pub close: char,
    /// What stands for the object beyond the depth limit.
    pub summary: String,
    pub items: Items,
    /// Built-in getters that are shown as if they were hidden properties.
    pub internals: &'static [&'static str],
    pub keys: Vec<Value<'js>>,
}

impl Outline<'_> {
    pub fn of_proxy() -> Self {
        let (open, summary) = ("Proxy [".to_owned(), "Proxy [Array]".to_owned());
        Self { open, close: ']', summary, items: Items::Proxy, ..Self::default() }
    }

    pub fn opening(&self) -> String {
        if self.head.is_empty() {
            self.open.clone()
        } else {
            format!("{} {}", self.head, self.open)
        }
    }

    /// The whole text, if nothing stands between the braces.
    pub fn text_if_empty(&self) -> Option<String> {
        use Items::{Elements, Members, Nothing};
        let is_empty =
            matches!(self.items, Nothing | Elements { length: 0, .. } | Members { size: 0, .. });
        (is_empty && self.keys.is_empty() && self.internals.is_empty()).then(|| {
            if self.head.is_empty() {
                format!("{}{}", self.open, self.close)
            } else {
                self.head.clone()
            }
        })
    }
}

impl<'js> Inspector<'js> {
    pub(super) fn outline(
        &self,
        object: &Object<'js>,
        identity: &Identity,
    ) -> Result<Outline<'js>> {
        let class = shown_class(object, identity)?;
        // Asking whether an export is enumerable throws while it is uninitialized.
        let is_module = class == "Module";
        let Keys { mut indices, mut names } =
            engine::own_keys(object, !self.options.hidden && !is_module)?;
        if is_module && !self.options.hidden {
            names.retain(Value::is_string);
        }
        let is_list = class == "Array" || reflect::is_typed_array(class);
        let kind = if is_list || is_named_by_class(class) { class } else { "Object" };
        let title = identity.title(kind, None);
        let summary =
            if identity.constructor.is_some() { format!("[{title}]") } else { title.clone() };
        let mut outline =
            Outline { open: "{".to_owned(), close: '}', summary, ..Outline::default() };
        let titled = |size| format!("{} {{", identity.title(kind, size));

        match class {
            _ if is_list => {
                take_large_indices(&mut names, &mut indices)?;
                let present = std::mem::take(&mut indices);
                self.outline_list(object, identity, present, &mut outline)?;
            }
            "Set" | "Map" => {
                let size = reflect::get_builtin(object, "size")?;
                outline.open = titled(Some(size));
                outline.items = Items::Members { size, keyed: class == "Map" };
            }
            "WeakSet" | "WeakMap" => (outline.open, outline.items) = (titled(None), Items::Weak),
            "Promise" => (outline.open, outline.items) = (titled(None), Items::Promise),
            "ArrayBuffer" | "SharedArrayBuffer" => {
                (outline.open, outline.items) = (titled(None), Items::Bytes);
                outline.internals = &["byteLength"];
            }
            "DataView" => {
                outline.open = titled(None);
                outline.internals = &["byteLength", "byteOffset", "buffer"];
            }
            "Arguments" => outline.open = "[Arguments] {".to_owned(),
            "RegExp" | "Date" => {
                let text = if class == "Date" { date(object)? } else { regexp(object)? };
                outline.head = if title == class { text } else { format!("{title} {text}") };
                if class == "RegExp" {
                    outline.summary.clone_from(&outline.head);
                }
            }
            "Number" | "String" | "Boolean" | "Symbol" | "BigInt" => {
                if class == "String" {
                    let length: u32 = object.get("length")?;
                    indices.retain(|&index| index >= length);
                }
                outline.head = self.boxed(object, identity)?;
            }
            _ if object.is_function() => outline.head = function(object, identity)?,
            _ if error::is_error(object)? => {
                outline.head =
                    self.reindent(&error::head(object, identity, &mut names, self.options.hidden)?);
            }
            "Module" => outline.open = format!("{} {{", identity.title(class, None)),
            _ if title == "Object" => {}
            _ => outline.open = titled(None),
        }
        let indices = indices.into_iter().map(|index| index.to_string().into_js(object.ctx()));
        outline.keys = indices.chain(names.into_iter().map(Ok)).collect::<Result<_>>()?;
        Ok(outline)
    }

    fn outline_list(
        &self,
        list: &Object<'js>,
        identity: &Identity,
        present: Vec<u32>,
        outline: &mut Outline<'js>,
    ) -> Result<()> {
        let is_array = identity.class == "Array";
        let length = if is_array { list.get("length")? } else { present.len() };
        outline.open = if is_array && identity.is("Array") && identity.tag.is_empty() {
            "[".to_owned()
        } else {
            format!("{} [", identity.title(&identity.class, Some(length)))
        };
        outline.close = ']';
        outline.items = Items::Elements { length, present };
        if self.options.hidden && !is_array {
            outline.internals =
                &["BYTES_PER_ELEMENT", "length", "byteLength", "byteOffset", "buffer"];
        }
        Ok(())
    }

    fn boxed(&self, object: &Object<'js>, identity: &Identity) -> Result<String> {
        let class = &identity.class;
        let value = primitive::show(&reflect::call_builtin(object, "valueOf")?, &self.options, 0)?;
        let subclass = match &identity.constructor {
            Some(name) if name == class => String::new(),
            Some(name) => format!(" ({name})"),
            None => " (null prototype)".to_owned(),
        };
        Ok(format!("[{class}{subclass}: {value}]{}", identity.tag_suffix()))
    }
}

/// A built-in that has been made to inherit from `Object.prototype` alone is a plain object.
fn shown_class<'a>(object: &Object<'_>, identity: &'a Identity) -> Result<&'a str> {
    let class = identity.class.as_str();
    if class == "Object" || !identity.is("Object") || object.is_function() {
        return Ok(class);
    }
    let is_iterable = object.contains_key(Symbol::iterator(object.ctx().clone()))?;
    Ok(if is_iterable && class != "String" { class } else { "Object" })
}

fn is_named_by_class(class: &str) -> bool {
    let named = ["Set", "Map", "Promise", "DataView", "RegExp", "Date", "Error"];
    named.contains(&class) || class.starts_with("Weak") || class.ends_with("ArrayBuffer")
}

/// The engine keeps indices from 2³¹ up as strings.
fn take_large_indices(names: &mut Vec<Value<'_>>, indices: &mut Vec<u32>) -> Result<()> {
    for name in std::mem::take(names) {
        match array_index(&reflect::display(&name)?) {
            Some(index) => indices.push(index),
            None => names.push(name),
        }
    }
    Ok(())
}

fn date(date: &Object<'_>) -> Result<String> {
    if reflect::call_builtin::<f64>(date, "getTime")?.is_nan() {
        return Ok("Invalid Date".to_owned());
    }
    reflect::call_builtin(date, "toISOString")
}

fn regexp(regexp: &Object<'_>) -> Result<String> {
    let source = reflect::string(&reflect::get_builtin(regexp, "source")?)?;
    let mut text = format!("/{source}/");
    for (flag, getter) in REGEXP_FLAGS {
        text.extend(reflect::get_builtin::<bool>(regexp, getter)?.then_some(flag));
    }
    Ok(text)
}

fn function(function: &Object<'_>, identity: &Identity) -> Result<String> {
    let name: Value = function.get("name")?;
    let name = if reflect::truthy(&name)? { Some(reflect::display(&name)?) } else { None };
    if is_class(function)? {
        return class(function, name, identity);
    }
    let kind = match identity.class.as_str() {
        kind @ ("AsyncFunction" | "GeneratorFunction" | "AsyncGeneratorFunction") => kind,
        _ => "Function",
    };
    let name = name.map_or(" (anonymous)".to_owned(), |name| format!(": {name}"));
    let text = match &identity.constructor {
        None => format!("[{kind} (null prototype){name}]"),
        Some(constructor) if constructor == kind => format!("[{kind}{name}]"),
        Some(constructor) => format!("[{kind}{name}] {constructor}"),
    };
    Ok(text + &identity.tag_suffix())
}

fn is_class(function: &Object<'_>) -> Result<bool> {
    if !function.is_constructor() {
        return Ok(false);
    }
    let to_string: Function = Function::prototype(function.ctx().clone()).get("toString")?;
    let source = reflect::attempt(function.ctx(), to_string.call((This(function.clone()),)))?;
    // The host's own constructors have no source, and cannot be called without `new`.
    if engine::class_name(function)? == "RustFunction" {
        return Ok(true);
    }
    source.map_or(Ok(false), |source| Ok(reflect::string(&source)?.starts_with("class")))
}

fn class(class: &Object<'_>, name: Option<String>, identity: &Identity) -> Result<String> {
    let has_own_name = reflect::own_property(class, "name")?.is_some();
    let name = name.filter(|_| has_own_name).unwrap_or_else(|| "(anonymous)".to_owned());
    let mut text = format!("[class {name}");
    if let Some(constructor) = identity.constructor.as_ref().filter(|name| *name != "Function") {
        text += &format!(" [{constructor}]");
    }
    text += &identity.tag_suffix();
    match engine::prototype(class)?.map(|parent| parent.get::<_, Value>("name")).transpose()? {
        Some(parent) if reflect::truthy(&parent)? => {
            text += &format!(" extends {}", reflect::display(&parent)?);
        }
        Some(_) => {}
        None => text += " extends [null prototype]",
    }
    Ok(text + "]")
}
