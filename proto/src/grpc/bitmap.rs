//! Selections from a list that both ends already have, at one bit an item.

use super::WireError;

/// A set of positions in a list.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Bitmap(pub Vec<u8>);

impl Bitmap {
    /// Adds a position.
    pub fn insert(&mut self, position: usize) {
        if self.0.len() <= position / 8 {
            self.0.resize(position / 8 + 1, 0);
        }
        self.0[position / 8] |= 1 << (position % 8);
    }

    /// The items of `list` that are in the set, in order.
    pub fn select<'a, T>(&self, list: &'a [T]) -> Result<Vec<&'a T>, WireError> {
        (0..self.0.len() * 8)
            .filter(|position| self.0[position / 8] & (1 << (position % 8)) != 0)
            .map(|position| list.get(position))
            .collect::<Option<_>>()
            .ok_or(WireError::Inconsistent("a bitmap selects past the end of its list"))
    }
}

impl Extend<usize> for Bitmap {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, positions: I) {
        positions.into_iter().for_each(|position| self.insert(position));
    }
}
