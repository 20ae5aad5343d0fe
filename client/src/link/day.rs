//! When a module was last used, which decides how long images keep it.

use std::time::SystemTime;

use serde::{Deserialize, Serialize};

/// Days since 1970.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Day(pub u32);

impl Day {
    pub fn today() -> Self {
        Self((SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / 86_400) as u32)
    }

    /// Use is noted weekly, so that most warm starts write nothing.
    pub fn is_worth_renewing(self, today: Self) -> bool {
        today.0.saturating_sub(self.0) > 7
    }

    /// A module that was last used this long ago drops out of the next image.
    pub fn is_forgotten(self, today: Self) -> bool {
        today.0.saturating_sub(self.0) > 30
    }
}
