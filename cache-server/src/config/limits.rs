//! The `[limits]` table.

use std::num::NonZeroU16;

use bytesize::ByteSize;
use serde::Deserialize;

use super::Seconds;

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
    /// Uploads of task runners in progress. They can be long, and so do not count as writes.
    pub artifact_uploads: NonZeroU16,
    /// The largest artifact of a task runner.
    pub artifact_size: ByteSize,
    /// Memory for blobs on their way to clients.
    pub answers_mib: NonZeroU16,
    /// How long a client may send nothing during a call, or leave a message unread.
    pub stall_seconds: Seconds<NonZeroU16>,
    /// How long a whole call may take.
    pub call_seconds: Seconds<NonZeroU16>,
    /// How long a connection may go without a call.
    pub idle_seconds: Seconds<NonZeroU16>,
    /// How long calls may go on after the signal to stop.
    pub drain_seconds: Seconds<NonZeroU16>,
}

impl Default for LimitsConfig {
    fn default() -> Self {
        let limit = |value| NonZeroU16::new(value).expect("no default is zero");
        Self {
            connections: limit(10_000),
            reads: limit(4096),
            writes: limit(128),
            artifact_uploads: limit(512),
            artifact_size: ByteSize::gib(2),
            answers_mib: limit(256),
            stall_seconds: Seconds(limit(20)),
            call_seconds: Seconds(limit(600)),
            idle_seconds: Seconds(limit(60)),
            drain_seconds: Seconds(limit(20)),
        }
    }
}
