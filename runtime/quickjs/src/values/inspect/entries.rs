//! The entries that stand between an object's braces.

use rquickjs::promise::PromiseState;
use rquickjs::{Object, Promise, Proxy, Result, Value};

use super::outline::{Items, Outline};
use super::{Inspector, counted, primitive};
use crate::engine::{self, ClassId, Descriptor};
use crate::values::reflect::{self, BufferSource};

impl<'js> Inspector<'js> {
    pub(super) fn entries(
        &mut self,
        object: &Object<'js>,
        outline: &Outline<'js>,
    ) -> Result<Vec<String>> {
        let mut entries = match outline.items {
            Items::Nothing => Vec::new(),
            Items::Elements { length, ref present } => self.elements(object, length, present)?,
            Items::Members { size, keyed } => self.members(object, size, keyed)?,
            Items::Weak => vec!["<items unknown>".to_owned()],
            Items::Bytes => self.bytes(object)?.into_iter().collect(),
            Items::Promise => vec![self.promise_state(&object.as_value().get()?)?],
            Items::Proxy => {
                let proxy: Proxy = object.as_value().get()?;
                vec![
                    self.nested(proxy.target()?.as_value())?,
                    self.nested(proxy.handler()?.as_value())?,
                ]
            }
        };
        for name in outline.internals {
            let value = reflect::attempt(object.ctx(), object.get(*name))?;
            let text = value.map(|value| self.nested(&value)).transpose()?;
            entries.push(format!("[{name}]: {}", text.as_deref().unwrap_or("undefined")));
        }
        let is_list = matches!(outline.items, Items::Elements { .. });
        let first_sorted = if is_list { entries.len() } else { 0 };
        for key in &outline.keys {
            entries.push(self.property(object, key)?);
        }
        if self.options.sorted {
            entries[first_sorted..].sort();
        }
        Ok(entries)
    }

    fn property(&mut self, object: &Object<'js>, key: &Value<'js>) -> Result<String> {
        let mut found = engine::own_property(object, key);
        if ClassId::of(object) == ClassId::MODULE_NAMESPACE {
            let Some(initialized) = reflect::attempt(object.ctx(), found)? else {
                return Ok(format!("{}: <uninitialized>", primitive::key(key, true)?));
            };
            found = Ok(initialized);
        }
        let (text, enumerable) = match found? {
            Some(property) => (self.described(&property)?, property.enumerable),
            // An error's `cause` and `errors` are listed even if they are inherited.
            None => (self.nested(&object.get(key.clone())?)?, true),
        };
        Ok(format!("{}: {text}", primitive::key(key, enumerable)?))
    }

    fn described(&mut self, property: &Descriptor<'js>) -> Result<String> {
        Ok(match (property.getter.is_function(), property.setter.is_function()) {
            (true, true) => "[Getter/Setter]".to_owned(),
            (true, false) => "[Getter]".to_owned(),
            (false, true) => "[Setter]".to_owned(),
            (false, false) => self.nested(&property.value)?,
        })
    }

    /// A run of holes is one entry, so the work does not depend on `length`.
    fn elements(
        &mut self,
        list: &Object<'js>,
        length: usize,
        present: &[u32],
    ) -> Result<Vec<String>> {
        let mut present = present.iter().map(|&index| index as usize).peekable();
        let (mut entries, mut position) = (Vec::new(), 0);
        while position < length && entries.len() < self.options.max_items {
            if present.next_if_eq(&position).is_some() {
                entries.push(match reflect::own_property(list, position)? {
                    Some(element) => self.described(&element)?,
                    None => "undefined".to_owned(),
                });
                position += 1;
            } else {
                let end = present.peek().copied().unwrap_or(length);
                entries.push(format!("<{}>", counted(end - position, "empty item")));
                position = end;
            }
        }
        entries.extend(left_out(length.saturating_sub(position)));
        Ok(entries)
    }

    fn members(
        &mut self,
        collection: &Object<'js>,
        size: usize,
        keyed: bool,
    ) -> Result<Vec<String>> {
        let mut entries = Vec::new();
        for [key, value] in reflect::entries(collection, self.options.max_items)? {
            let key = self.nested(&key)?;
            entries.push(if keyed { format!("{key} => {}", self.nested(&value)?) } else { key });
        }
        entries.extend(left_out(size.saturating_sub(entries.len())));
        Ok(entries)
    }

    /// `None` for the buffer of a typed array, whose elements are shown already.
    fn bytes(&self, buffer: &Object<'js>) -> Result<Option<String>> {
        if let [.., parent, _] = &self.ancestors[..]
            && reflect::is_typed_array(&engine::class_name(parent)?)
        {
            return Ok(None);
        }
        let Some(source) = BufferSource::of(buffer)?.filter(|source| !source.is_detached()) else {
            return Ok(Some("(detached)".to_owned()));
        };
        let shown = source.read(self.options.max_items);
        let mut words: Vec<_> = shown.iter().map(|byte| format!("{byte:02x}")).collect();
        if source.len() > shown.len() {
            words.push(format!("... {}", counted(source.len() - shown.len(), "more byte")));
        }
        Ok(Some(format!("[Uint8Contents]: <{}>", words.join(" "))))
    }

    fn promise_state(&mut self, promise: &Promise<'js>) -> Result<String> {
        match promise.result::<Value>() {
            None => Ok("<pending>".to_owned()),
            Some(Err(_)) if promise.state() == PromiseState::Rejected => {
                Ok(format!("<rejected> {}", self.nested(&promise.ctx().catch())?))
            }
            Some(value) => self.nested(&value?),
        }
    }
}

fn left_out(count: usize) -> Option<String> {
    (count > 0).then(|| format!("... {}", counted(count, "more item")))
}
