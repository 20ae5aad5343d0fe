//! A shortcut past reading a file: its size, times and inode.

use std::time::{Duration, SystemTime};

use rustix::fs::Stat;
use serde::{Deserialize, Serialize};

/// File times advance with the kernel's tick, which is at most 10 ms.
const FINE_RESOLUTION: Duration = Duration::from_millis(20);
/// File systems that store whole seconds may round to two.
const COARSE_RESOLUTION: Duration = Duration::from_millis(2020);

/// Changes whenever a file is written or replaced. No program can set the change time back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Stamp {
    #[serde(with = "postcard::fixint::le")]
    inode: u64,
    size: u64,
    #[serde(with = "postcard::fixint::le")]
    modified_ns: i64,
    #[serde(with = "postcard::fixint::le")]
    changed_ns: i64,
}

impl Stamp {
    #[allow(clippy::unnecessary_cast, reason = "the fields' types differ between platforms")]
    pub fn of(stat: &Stat) -> Self {
        let time = |seconds: i64, ns: i64| seconds.wrapping_mul(1_000_000_000).wrapping_add(ns);
        Self {
            inode: stat.st_ino as u64,
            size: stat.st_size as u64,
            modified_ns: time(stat.st_mtime as i64, stat.st_mtime_nsec as i64),
            changed_ns: time(stat.st_ctime as i64, stat.st_ctime_nsec as i64),
        }
    }

    /// The stamp, unless the file changed so recently that another write could leave it as it is.
    pub fn if_settled(self) -> Option<Self> {
        self.time_to_settle(SystemTime::now()).is_zero().then_some(self)
    }

    pub(super) fn wait_until_settled(self) {
        let remaining = self.time_to_settle(SystemTime::now());
        if remaining <= FINE_RESOLUTION {
            std::thread::sleep(remaining);
        }
    }

    fn time_to_settle(self, now: SystemTime) -> Duration {
        let whole_seconds = self.changed_ns % 1_000_000_000 == 0;
        let resolution = if whole_seconds { COARSE_RESOLUTION } else { FINE_RESOLUTION };
        let changed = SystemTime::UNIX_EPOCH + Duration::from_nanos(self.changed_ns.max(0) as u64);
        // A time ahead of the clock, as after the clock was set back, is as safe as one behind it.
        let distance = now.duration_since(changed).unwrap_or_else(|ahead| ahead.duration());
        resolution.saturating_sub(distance)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn settles_in(changed_ms: i64, now_ms: u64) -> u128 {
        let changed_ns = changed_ms * 1_000_000;
        let stamp = Stamp { inode: 1, size: 1, modified_ns: 0, changed_ns };
        stamp.time_to_settle(SystemTime::UNIX_EPOCH + Duration::from_millis(now_ms)).as_millis()
    }

    #[test]
    fn a_file_changed_within_the_clock_tick_is_not_trusted() {
        assert_eq!(settles_in(10_500, 10_505), 15);
        assert_eq!(settles_in(10_500, 10_520), 0);
    }

    #[test]
    fn whole_second_times_wait_out_two_seconds() {
        assert_eq!(settles_in(10_000, 11_000), 1020);
        assert_eq!(settles_in(10_000, 12_020), 0);
    }

    #[test]
    fn a_time_far_ahead_of_the_clock_is_trusted() {
        assert_eq!(settles_in(99_500, 10_000), 0);
    }
}
