//! What an object is called: its constructor's name and its `Symbol.toStringTag`.

use rquickjs::atom::PredefinedAtom;
use rquickjs::{Atom, Object, Result, Value};

use super::{Options, inspect};
use crate::engine::{self, ClassId};
use crate::values::reflect;

/// Ends the walk up a chain that proxies have made endless.
const MAX_PROTOTYPES: usize = 1000;

pub struct Identity {
    /// The engine's class, which says what the object really is.
    pub class: String,
    /// `None` if the object has no prototype.
    pub constructor: Option<String>,
    /// Empty if there is none, or if it will be listed among the properties.
    pub tag: String,
}

impl Identity {
    pub fn of(object: &Object<'_>, show_hidden: bool, too_deep: bool) -> Result<Self> {
        let class = match ClassId::of(object) {
            ClassId::MODULE_NAMESPACE => "Module".to_owned(),
            _ => engine::class_name(object)?,
        };
        let constructor = match constructor_name(object)? {
            Some(name) => Some(name),
            None => name_by_prototype(object, too_deep)?,
        };
        let key = Atom::from_predefined(object.ctx().clone(), PredefinedAtom::SymbolToStringTag);
        let key = key.to_value()?;
        let tag = reflect::attempt(object.ctx(), object.get::<_, Value>(key.clone()))?;
        let listed =
            reflect::own_property(object, key)?.is_some_and(|p| show_hidden || p.enumerable);
        let tag = tag.filter(|tag| tag.is_string() && !listed).as_ref().map(reflect::string);
        Ok(Self { class, constructor, tag: tag.transpose()?.unwrap_or_default() })
    }

    pub fn is(&self, constructor: &str) -> bool {
        self.constructor.as_deref() == Some(constructor)
    }

    /// Such as `Map(2)`, `Cache(2) [Map]` or `[Map(2): null prototype]`.
    pub fn title(&self, kind: &str, size: Option<usize>) -> String {
        let size = size.map(|size| format!("({size})")).unwrap_or_default();
        let (title, tag_is_redundant) = match &self.constructor {
            Some(name) => (format!("{name}{size}"), self.tag == *name),
            None => (format!("[{kind}{size}: null prototype]"), self.tag == kind),
        };
        if self.tag.is_empty() || tag_is_redundant {
            title
        } else {
            format!("{title} [{}]", self.tag)
        }
    }

    /// ` [tag]`, unless it would repeat the constructor's name.
    pub fn tag_suffix(&self) -> String {
        if self.tag.is_empty() || self.is(&self.tag) {
            String::new()
        } else {
            format!(" [{}]", self.tag)
        }
    }
}

/// The name of the nearest named constructor of which the object is an instance.
pub fn constructor_name(object: &Object<'_>) -> Result<Option<String>> {
    let mut holder = object.clone();
    for _ in 0..MAX_PROTOTYPES {
        if let Some(property) = reflect::own_property(&holder, "constructor")?
            && let Some(constructor) = property.value.as_function()
        {
            let name = reflect::display(&constructor.get("name")?)?;
            let is_instance = engine::instance_of(object, constructor);
            if reflect::attempt(object.ctx(), is_instance)? == Some(true) && !name.is_empty() {
                return Ok(Some(name));
            }
        }
        let Some(prototype) = engine::prototype(&holder)? else { break };
        holder = prototype;
    }
    Ok(None)
}

/// Names an object that has no constructor after its prototype, if it has one.
fn name_by_prototype(object: &Object<'_>, too_deep: bool) -> Result<Option<String>> {
    let Some(prototype) = engine::prototype(object)? else { return Ok(None) };
    reflect::check_stack(object.ctx())?;
    let description = if too_deep {
        "Complex prototype".to_owned()
    } else if let Some(name) = name_by_prototype(&prototype, false)? {
        name
    } else {
        inspect(&prototype, Options { depth: -1, custom: false, ..Options::default() })?
    };
    Ok(Some(format!("{} <{description}>", engine::class_name(object)?)))
}
