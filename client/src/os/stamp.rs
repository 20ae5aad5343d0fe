//! A shortcut past reading a file: its size, times and inode.

use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};

/// File times advance with the kernel's tick, which is at most 10 ms.
const RESOLUTION: Duration = Duration::from_millis(20);

/// Changes whenever a file is written or replaced. No program can set the change time back.
///
/// [`super::Status`] says which files have one. No file has the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    #[serde(with = "postcard::fixint::le")]
    pub(super) inode: u64,
    pub(super) size: u64,
    #[serde(with = "postcard::fixint::le")]
    pub(super) modified_ns: i64,
    #[serde(with = "postcard::fixint::le")]
    pub(super) changed_ns: i64,
}

impl Stamp {
    /// The stamp, unless the file changed so recently that another write could leave it as it is.
    pub fn if_reliable(self) -> Option<Self> {
        self.time_until_reliable(SystemTime::now()).is_zero().then_some(self)
    }

    pub fn wait_until_reliable(self) {
        std::thread::sleep(self.time_until_reliable(SystemTime::now()));
    }

    fn time_until_reliable(self, now: SystemTime) -> Duration {
        let changed = SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed_ns.max(0) as u64);
        // A time ahead of the clock, as after the clock was set back, is as safe as one behind it.
        let distance = now.duration_since(changed).unwrap_or_else(|ahead| ahead.duration());
        RESOLUTION.saturating_sub(distance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms_to_wait(changed_ms: i64, now_ms: u64) -> u128 {
        let changed_ns = changed_ms * 1_000_000;
        let stamp = Stamp { inode: 1, size: 1, modified_ns: 0, changed_ns };
        stamp
            .time_until_reliable(SystemTime::UNIX_EPOCH + Duration::from_millis(now_ms))
            .as_millis()
    }

    #[test]
    fn a_file_changed_within_the_clock_tick_is_not_trusted() {
        assert_eq!(ms_to_wait(10_500, 10_505), 15);
        assert_eq!(ms_to_wait(10_500, 10_520), 0);
    }

    #[test]
    fn a_time_far_ahead_of_the_clock_is_trusted() {
        assert_eq!(ms_to_wait(99_500, 10_000), 0);
    }
}
