//! The `[limits]` table.

use std::{num::NonZeroU16, time::Duration};

use serde::Deserialize;

/// How much the server takes on at once, and how long it waits for a client.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LimitsConfig {
    /// Open connections.
    pub connections: NonZeroU16,
    /// Calls in progress that only read, apart from watches and health checks.
    pub reads: NonZeroU16,
    /// Calls in progress that write.
    pub writes: NonZeroU16,
    /// Memory for blobs on their way to clients.
    pub answers_mib: NonZeroU16,
    /// How long a client may send nothing during a call, or leave a message unread.
    pub stall_seconds: NonZeroU16,
    /// How long a whole call may take.
    pub call_seconds: NonZeroU16,
    /// How long a connection may go without a call.
    pub idle_seconds: NonZeroU16,
    /// How long calls may go on after the signal to stop.
    pub drain_seconds: NonZeroU16,
}

impl Default for LimitsConfig {
    fn default() -> Self {
        let limit = |value| NonZeroU16::new(value).expect("no default is zero");
        Self {
            connections: limit(10_000),
            reads: limit(4096),
            writes: limit(128),
            answers_mib: limit(256),
            stall_seconds: limit(20),
            call_seconds: limit(600),
            idle_seconds: limit(60),
            drain_seconds: limit(20),
        }
    }
}

impl LimitsConfig {
    pub(crate) fn stall(&self) -> Duration {
        seconds(self.stall_seconds)
    }

    pub(crate) fn call(&self) -> Duration {
        seconds(self.call_seconds)
    }

    pub(crate) fn idle(&self) -> Duration {
        seconds(self.idle_seconds)
    }

    pub(crate) fn drain(&self) -> Duration {
        seconds(self.drain_seconds)
    }
}

fn seconds(count: NonZeroU16) -> Duration {
    Duration::from_secs(count.get().into())
}
