//! The estimate of the time that the cache has saved a process.
//!
//! What a start has been spared cannot be measured, as it never happened. So that is counted at an
//! engine's rates, and what the process has waited for on the cache's account is measured.

use std::time::Duration;

use serde::{Serialize, Serializer};

/// How much longer an engine takes from source than from an image.
#[derive(Clone, Copy, Default)]
pub struct Rates {
    /// For each module.
    pub module: Duration,
    /// For each byte of a module's source.
    pub byte: Duration,
    /// For each request that an image answers.
    pub request: Duration,
}

impl Rates {
    /// For one module, whose source has this length.
    pub(crate) fn of_module(&self, bytes: usize) -> Duration {
        self.module + self.byte * bytes.try_into().unwrap_or(u32::MAX)
    }

    /// For this many requests.
    pub(crate) fn of_requests(&self, count: u64) -> Duration {
        self.request * count.try_into().unwrap_or(u32::MAX)
    }
}

/// What the cache has spared a process, and what it has cost. A report gives the difference.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TimeSaved {
    /// Work that was not done.
    pub spared: Duration,
    /// Loading the cache, waiting for the server, and saving.
    pub spent: Duration,
}

impl TimeSaved {
    /// Negative if the process has lost time.
    pub fn whole_ms(self) -> i64 {
        ((self.spared.as_secs_f64() - self.spent.as_secs_f64()) * 1e3).round() as i64
    }
}

impl Serialize for TimeSaved {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i64(self.whole_ms())
    }
}
