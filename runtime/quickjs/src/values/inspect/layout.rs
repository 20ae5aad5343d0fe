//! Breaking an object's entries into lines.

use rquickjs::Result;
use unicode_width::UnicodeWidthStr;

use super::Options;
use super::outline::Outline;

/// The width of ", ".
const SEPARATOR: usize = 2;
/// The room that a one-line object leaves for the key before it.
const KEY_ALLOWANCE: usize = 10;
/// A list of up to this many entries is never set in columns.
const SHORT_LIST: usize = 6;
const MAX_COLUMNS: usize = 15;
/// A character's height over its width. Columns aim at a block that looks square.
const CHARACTER_ASPECT: f64 = 2.5;

pub struct Layout<'a> {
    pub options: &'a Options,
    pub indent: usize,
    /// How many levels below this object the most recently opened one lies.
    pub inner_levels: usize,
}

impl Layout<'_> {
    /// One line if the entries are short and shallow, else a line for each.
    pub fn fit(&self, outline: &Outline<'_>, entries: &[String]) -> String {
        let parts = || entries.iter().chain([&outline.head, &outline.open]);
        let length: usize = parts().map(|part| part.encode_utf16().count()).sum();
        let needed = self.indent + KEY_ALLOWANCE + length + SEPARATOR * entries.len();
        if self.inner_levels >= self.options.compact
            || needed > self.options.line_width
            || parts().any(|part| part.contains('\n'))
        {
            return self.lines(outline, entries);
        }
        format!("{} {} {}", outline.opening(), entries.join(", "), outline.close)
    }

    pub fn lines(&self, outline: &Outline<'_>, lines: &[String]) -> String {
        let margin = " ".repeat(self.indent);
        let body = lines.join(&format!(",\n{margin}  "));
        format!("{}\n{margin}  {body}\n{margin}{}", outline.opening(), outline.close)
    }

    /// Sets a list of many short entries in columns, and returns the rows.
    pub fn columns(
        &self,
        entries: &[String],
        align_right: impl FnOnce() -> Result<bool>,
    ) -> Result<Option<Vec<String>>> {
        if entries.len() <= SHORT_LIST {
            return Ok(None);
        }
        // The note on items left out gets a row of its own.
        let has_note = entries.len() > self.options.max_items;
        let (cells, note) = entries.split_at(entries.len() - usize::from(has_note));
        let widths: Vec<usize> = cells.iter().map(|cell| cell.width()).collect();
        let count = self.column_count(&widths, entries.len());
        if count <= 1 {
            return Ok(None);
        }
        let column_widths: Vec<usize> = (0..count)
            .map(|column| widths.iter().skip(column).step_by(count).copied().max().unwrap_or(0))
            .collect();
        let align_right = align_right()?;
        let rows = cells.chunks(count).map(|row| {
            let mut line = String::new();
            for (column, cell) in row.iter().enumerate() {
                let padding = " ".repeat(column_widths[column] - cell.width());
                let (before, after) = if align_right { (&*padding, "") } else { ("", &*padding) };
                line.extend([before, cell]);
                if column + 1 < row.len() {
                    line.extend([", ", after]);
                }
            }
            line
        });
        Ok(Some(rows.chain(note.iter().cloned()).collect()))
    }

    fn column_count(&self, widths: &[usize], entry_count: usize) -> usize {
        let widest = widths.iter().copied().max().unwrap_or(0);
        let slot = widest + SEPARATOR;
        let total = widths.iter().sum::<usize>() + SEPARATOR * widths.len();
        let room = self.options.line_width.saturating_sub(self.indent);
        let one_entry_dominates = widest > 6 && total <= 5 * slot;
        if 3 * slot >= room || one_entry_dominates {
            return 1;
        }
        // Entries of uneven width count as narrower than the widest.
        let unevenness = (slot as f64 - total as f64 / entry_count as f64).sqrt();
        let typical = (slot as f64 - 3.0 - unevenness).max(1.0);
        let square = (CHARACTER_ASPECT * typical * widths.len() as f64).sqrt() / typical;
        let most = self.options.compact.saturating_mul(4).min(MAX_COLUMNS);
        (square.round() as usize).min(room / slot).min(most)
    }
}
