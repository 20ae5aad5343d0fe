//! Showing a value as Node's `util.inspect` does, without colours.
//!
//! For each object, `outline` decides what stands around the braces, `entries` renders what
//! stands between them, and `layout` breaks the result into lines.

mod custom;
mod entries;
mod error;
mod format;
mod identity;
mod layout;
mod options;
mod outline;
mod primitive;

use rquickjs::{Object, Result, Value};

pub use self::custom::{define_custom, show_entries, show_fields};
pub use self::format::format;
use self::identity::Identity;
pub use self::identity::constructor_name;
use self::layout::Layout;
pub use self::options::Options;
use self::outline::{Items, Outline};
pub use self::primitive::array_index;
use super::reflect;

pub fn inspect(value: &Value<'_>, options: Options) -> Result<String> {
    let mut inspector =
        Inspector { options, indent: 0, ancestors: Vec::new(), cycles: Vec::new(), last_opened: 0 };
    inspector.value(value)
}

/// The object at the end of a chain of proxies, or `None` if one is revoked.
pub fn behind_proxies<'js>(object: &Object<'js>) -> Result<Option<Object<'js>>> {
    let mut object = object.clone();
    while let Some(proxy) = object.as_proxy() {
        match reflect::attempt(object.ctx(), proxy.target())? {
            Some(target) => object = target,
            None => return Ok(None),
        }
    }
    Ok(Some(object))
}

struct Inspector<'js> {
    options: Options,
    /// The column at which the current value's further lines start.
    indent: usize,
    /// The objects that enclose the current value, outermost first.
    ancestors: Vec<Object<'js>>,
    /// The objects found inside themselves. Their labels count from 1.
    cycles: Vec<Object<'js>>,
    /// The level of the object that was opened last.
    last_opened: usize,
}

impl<'js> Inspector<'js> {
    fn value(&mut self, value: &Value<'js>) -> Result<String> {
        let Some(receiver) = value.as_object() else {
            return primitive::show(value, &self.options, self.indent);
        };
        reflect::check_stack(value.ctx())?;
        let Some(object) = behind_proxies(receiver)? else {
            return Ok("<Revoked Proxy>".to_owned());
        };
        if self.options.proxies && receiver.is_proxy() {
            return self.object(receiver, Outline::of_proxy());
        }
        if self.options.custom
            && let Some(text) = self.custom(&object, receiver)?
        {
            return Ok(text);
        }
        if self.ancestors.contains(&object) {
            if !self.cycles.contains(&object) {
                self.cycles.push(object.clone());
            }
            return Ok(format!("[Circular *{}]", self.cycle_label(&object).unwrap_or_default()));
        }
        let identity = Identity::of(&object, self.options.hidden, self.depth_left() < 0)?;
        let outline = self.outline(&object, &identity)?;
        self.object(&object, outline)
    }

    /// Shows a value that stands between braces.
    fn nested(&mut self, value: &Value<'js>) -> Result<String> {
        self.indent += 2;
        let text = self.value(value);
        self.indent -= 2;
        text
    }

    fn object(&mut self, object: &Object<'js>, mut outline: Outline<'js>) -> Result<String> {
        if let Some(text) = outline.text_if_empty() {
            return Ok(text);
        }
        if self.depth_left() < 0 {
            return Ok(outline.summary);
        }
        let level = self.ancestors.len();
        self.last_opened = level;
        self.ancestors.push(object.clone());
        let entries = self.entries(object, &outline);
        self.ancestors.pop();
        let entries = entries?;

        if let Some(label) = self.cycle_label(object) {
            outline.head = format!("<ref *{label}> {}", outline.head).trim_end().to_owned();
        }
        let layout = Layout {
            options: &self.options,
            indent: self.indent,
            inner_levels: self.last_opened.saturating_sub(level),
        };
        let is_list = matches!(outline.items, Items::Elements { .. });
        let rows = if is_list {
            layout.columns(&entries, || all_numbers(object, entries.len()))?
        } else {
            None
        };
        Ok(match rows {
            Some(rows) => layout.lines(&outline, &rows),
            None => layout.fit(&outline, &entries),
        })
    }

    /// How many more levels may be opened. Negative beyond the last.
    fn depth_left(&self) -> i64 {
        self.options.depth.saturating_sub(self.ancestors.len() as i64)
    }

    fn cycle_label(&self, object: &Object<'js>) -> Option<usize> {
        self.cycles.iter().position(|cycle| cycle == object).map(|index| index + 1)
    }

    fn reindent(&self, text: &str) -> String {
        text.replace('\n', &format!("\n{}", " ".repeat(self.indent)))
    }
}

fn all_numbers(list: &Object<'_>, count: usize) -> Result<bool> {
    for index in 0..count as u32 {
        let element = reflect::own_property(list, index)?;
        if !element.is_some_and(|element| element.value.is_number() || element.value.is_big_int()) {
            return Ok(false);
        }
    }
    Ok(true)
}

/// "1 item", "2 items".
fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
