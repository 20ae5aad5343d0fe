//! `preheat.v1.Admin`.

use preheat_proto::grpc::v1::{
    ClearRequest, ClearResponse, StatsRequest, StatsResponse, admin_server::Admin,
};
use tonic::{Request, Response};

use super::{
    admission::admitted,
    call::{Answer, on_disk},
};
use crate::store::{Space, Usage};

pub(super) struct Service;

#[tonic::async_trait]
impl Admin for Service {
    async fn stats(&self, request: Request<StatsRequest>) -> Answer<StatsResponse> {
        let (space, _) = admitted(request)?;
        let Usage { blobs, programs, tags, bytes, pinned_bytes, quota } =
            on_disk(&space, |space| Ok(space.usage())).await?;
        let (quota_bytes, has_bucket) = (quota, space.has_bucket());
        let stats =
            StatsResponse { blobs, programs, tags, bytes, pinned_bytes, quota_bytes, has_bucket };
        Ok(Response::new(stats))
    }

    async fn clear(&self, request: Request<ClearRequest>) -> Answer<ClearResponse> {
        let (space, _) = admitted(request)?;
        on_disk(&space, Space::clear).await?;
        Ok(Response::new(ClearResponse {}))
    }
}
