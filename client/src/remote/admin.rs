//! What a server tells of a namespace.

use std::time::Duration;

use preheat_proto::grpc::v1::{StatsRequest, StatsResponse};
use serde::Serialize;

use super::{Remote, error::Result, transport::Transport};

/// What the namespace has on the disk of the server that answered.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct ServerStats {
    /// Payloads, graphs, string tables and manifests.
    pub blobs: u64,
    /// Program keys.
    pub programs: u64,
    /// Tags.
    pub tags: u64,
    /// The room that all of it takes.
    pub bytes: u64,
    /// The part of that which cannot be evicted.
    pub pinned_bytes: u64,
    /// The namespace's quota, if it has one.
    pub quota_bytes: Option<u64>,
    /// Whether that disk is only a cache of a bucket, which may hold more.
    pub has_bucket: bool,
}

impl Remote {
    /// Needs only the right to read.
    pub fn stats(&self, deadline: Duration) -> Result<ServerStats> {
        let ask = |transport: Transport| async move {
            let StatsResponse {
                blobs,
                programs,
                tags,
                bytes,
                pinned_bytes,
                quota_bytes,
                has_bucket,
            } = transport.admin().stats(StatsRequest {}).await?.into_inner();
            Ok(ServerStats { blobs, programs, tags, bytes, pinned_bytes, quota_bytes, has_bucket })
        };
        self.connector.call(&self.fetched, deadline, ask)
    }
}
