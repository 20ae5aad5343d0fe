//! `preheat.v1.Tags`.

use std::{sync::Arc, time::Duration};

use preheat_proto::{
    TagName, TaggedProgram,
    grpc::{WireError, v1},
};
use tokio::time::timeout;
use tonic::{Request, Response};

use super::{Answer, Call, Replies, ReplyStream, Service};
use crate::{cache::Condition, status::CallResult};

/// A token is checked only when a call begins, so no watch may last for ever.
const WATCH_LASTS: Duration = Duration::from_secs(600);

#[tonic::async_trait]
impl v1::tags_server::Tags for Service {
    type ListStream = ReplyStream<v1::ListTagsResponse>;
    type WatchStream = ReplyStream<v1::WatchTagResponse>;

    async fn set(&self, request: Request<v1::SetTagRequest>) -> Answer<v1::SetTagResponse> {
        self.answer(request, async |call, request| {
            let condition = Condition::of(request.replaceable)?;
            let (name, keep_others) = (tag_name(&request.name)?, request.keep_others);
            let programs = request.programs.into_iter().map(TaggedProgram::try_from);
            let programs: Vec<_> = programs.collect::<Result<_, _>>()?;
            call.write_reference(move |it| it.set_tag(&name, &programs, keep_others, &condition))
                .await
        })
        .await
    }

    async fn get(&self, request: Request<v1::GetTagRequest>) -> Answer<v1::GetTagResponse> {
        let tag = get(&self.call(&request)?, tag_name(&request.get_ref().name)?).await?;
        Ok(Response::new(v1::GetTagResponse { tag }))
    }

    async fn list(&self, request: Request<v1::ListTagsRequest>) -> Answer<Self::ListStream> {
        self.stream(request, async |call, _, replies| {
            for tag in call.blocking(|call| call.own().tags()).await? {
                replies.send(v1::ListTagsResponse { tag: Some((&tag).into()) }).await?;
            }
            Ok(())
        })
    }

    async fn delete(
        &self,
        request: Request<v1::DeleteTagRequest>,
    ) -> Answer<v1::DeleteTagResponse> {
        let (call, name) = (self.call(&request)?, tag_name(&request.get_ref().name)?);
        let deleted = call.blocking(move |call| call.own().delete_tag(&name)).await?;
        Ok(Response::new(v1::DeleteTagResponse { deleted }))
    }

    async fn watch(&self, request: Request<v1::WatchTagRequest>) -> Answer<Self::WatchStream> {
        let name = tag_name(&request.get_ref().name)?;
        self.stream(request, async move |call, _, replies| {
            timeout(WATCH_LASTS, watch(call, name, replies)).await.unwrap_or(Ok(()))
        })
    }
}

fn tag_name(text: &str) -> CallResult<TagName> {
    Ok(text.parse().map_err(WireError::TagName)?)
}

async fn get(call: &Arc<Call>, name: TagName) -> CallResult<Option<v1::Tag>> {
    let tag = call.blocking(move |call| call.first(|space| space.tag(&name))).await?;
    Ok(tag.as_ref().map(Into::into))
}

async fn watch(
    call: Arc<Call>,
    name: TagName,
    replies: Replies<v1::WatchTagResponse>,
) -> CallResult<()> {
    let (mut changes, mut last) = (call.own().watch_tag(&name), None);
    loop {
        let tag = get(&call, name.clone()).await?;
        if last.replace(tag.clone()).as_ref() != Some(&tag) {
            replies.send(v1::WatchTagResponse { tag }).await?;
        }
        changes.next().await;
    }
}
