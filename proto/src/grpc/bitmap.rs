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

    /// Whether a position is in the set.
    pub fn contains(&self, position: usize) -> bool {
        self.0.get(position / 8).is_some_and(|byte| byte & (1 << (position % 8)) != 0)
    }

    /// Refuses a set that reaches past the end of a list of this length.
    pub fn check(&self, length: usize) -> Result<(), WireError> {
        if (length..self.0.len() * 8).any(|position| self.contains(position)) {
            return Err(WireError::Inconsistent("a bitmap selects past the end of its list"));
        }
        Ok(())
    }

    /// The items of `list` that are in the set, in order.
    pub fn select<'a, T>(&self, list: &'a [T]) -> Result<Vec<&'a T>, WireError> {
        self.check(list.len())?;
        Ok((0..).zip(list).filter(|&(n, _)| self.contains(n)).map(|(_, item)| item).collect())
    }
}

impl Extend<usize> for Bitmap {
    fn extend<I: IntoIterator<Item = usize>>(&mut self, positions: I) {
        positions.into_iter().for_each(|position| self.insert(position));
    }
}
