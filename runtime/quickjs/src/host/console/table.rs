//! `console.table`.

use rquickjs::{Atom, Object, Result, Value};
use unicode_width::UnicodeWidthStr;

use crate::values::inspect::{self, Options};
use crate::{engine, values::check, values::reflect};

struct Column {
    title: String,
    /// May be shorter than the table.
    cells: Vec<String>,
}

impl Column {
    fn new(title: &str, cells: Vec<String>) -> Self {
        Self { title: title.to_owned(), cells }
    }

    fn set(&mut self, row: usize, text: String) {
        self.cells.resize(row, String::new());
        self.cells.push(text);
    }
}

pub fn render<'js>(data: &Object<'js>, selection: &Value<'js>) -> Result<String> {
    if !selection.is_undefined() && !selection.is_array() {
        return Err(check::wrong_type("properties", "an instance of Array", selection));
    }
    let columns = match engine::class_name(data)?.as_str() {
        "Map" => collection_columns(data, &["Key", "Values"])?,
        "Set" => collection_columns(data, &["Values"])?,
        _ => record_columns(data, selection.get()?)?,
    };
    Ok(draw(&columns))
}

fn collection_columns(collection: &Object<'_>, titles: &[&str]) -> Result<Vec<Column>> {
    let entries = reflect::entries(collection, usize::MAX)?;
    let numbers = (0..entries.len()).map(|row| row.to_string()).collect();
    let mut columns = vec![Column::new("(iteration index)", numbers)];
    for (part, title) in titles.iter().enumerate() {
        let cells = entries.iter().map(|entry| cell(&entry[part]));
        columns.push(Column::new(title, cells.collect::<Result<_>>()?));
    }
    Ok(columns)
}

fn record_columns<'js>(
    data: &Object<'js>,
    selection: Option<Vec<Value<'js>>>,
) -> Result<Vec<Column>> {
    let mut index = Column::new("(index)", Vec::new());
    let mut primitives = Column::new("Values", Vec::new());
    let mut columns: Vec<Column> = Vec::new();
    for (row, key) in keys(data)?.into_iter().enumerate() {
        index.set(row, reflect::string(&key)?);
        let item: Value = data.get(key)?;
        let fields = match (&selection, item.as_object()) {
            (Some(selection), _) => selection.clone(),
            (None, Some(record)) => keys(record)?,
            (None, None) => {
                primitives.set(row, cell(&item)?);
                continue;
            }
        };
        for field in fields {
            let title = reflect::string(&field)?;
            let place =
                columns.iter().position(|column| column.title == title).unwrap_or_else(|| {
                    columns.push(Column::new(&title, Vec::new()));
                    columns.len() - 1
                });
            if let Some(record) = item.as_object()
                && engine::own_property(record, &field)?.is_some()
            {
                columns[place].set(row, cell(&record.get(field)?)?);
            }
        }
    }
    // Columns come in the order of an object's keys: indices first.
    columns.sort_by_key(|column| inspect::array_index(&column.title).unwrap_or(u32::MAX));
    columns.insert(0, index);
    columns.extend(Some(primitives).filter(|column| !column.cells.is_empty()));
    Ok(columns)
}

fn keys<'js>(object: &Object<'js>) -> Result<Vec<Value<'js>>> {
    object.keys::<Atom>().map(|key| key?.to_value()).collect()
}

fn cell(value: &Value<'_>) -> Result<String> {
    let is_large = match value.as_object() {
        Some(object) if !value.is_array() && !value.is_function() => keys(object)?.len() > 2,
        _ => false,
    };
    let depth = if is_large { -1 } else { 0 };
    let options = Options { depth, max_items: 3, line_width: usize::MAX, ..Options::default() };
    inspect::inspect(value, options)
}

fn draw(columns: &[Column]) -> String {
    let widths: Vec<usize> = (columns.iter())
        .map(|column| {
            column.cells.iter().map(|cell| cell.width()).fold(column.title.width(), usize::max)
        })
        .collect();
    let rule = |left: &str, middle: &str, right: &str| {
        let spans: Vec<_> = widths.iter().map(|width| "─".repeat(width + 2)).collect();
        format!("{left}{}{right}", spans.join(middle))
    };
    let line = |text_of: &dyn Fn(&Column) -> &str| {
        let cells = columns.iter().map(text_of).zip(&widths);
        let cells =
            cells.map(|(text, width)| format!("{text}{}", " ".repeat(width - text.width())));
        format!("│ {} │", cells.collect::<Vec<_>>().join(" │ "))
    };
    let mut lines = vec![rule("┌", "┬", "┐"), line(&|column| &column.title), rule("├", "┼", "┤")];
    for row in 0..columns[0].cells.len() {
        lines.push(line(&|column| column.cells.get(row).map_or("", String::as_str)));
    }
    lines.push(rule("└", "┴", "┘"));
    lines.join("\n")
}
