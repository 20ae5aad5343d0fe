//! `preheat.v1.Tags`.

use std::{sync::Arc, time::Duration};

use preheat_proto::{
    TagName, TaggedProgram,
    grpc::{
        WireError,
        v1::{
            self, DeleteTagRequest, DeleteTagResponse, GetTagRequest, GetTagResponse,
            ListTagsRequest, ListTagsResponse, SetTagRequest, SetTagResponse, WatchTagRequest,
            WatchTagResponse, tags_server::Tags,
        },
    },
};
use tokio::time::timeout;
use tonic::{Request, Response};

use super::{
    admission::{Readable, admitted, admitted_to_read},
    call::{Answer, Replies, ReplyStream, on_disk, streamed},
};
use crate::{
    error::CallResult,
    store::{Condition, NotSet, Space},
};

/// A token is checked only when a call begins, so no watch may last for ever.
const WATCH_LASTS: Duration = Duration::from_secs(600);

pub(super) struct Service;

#[tonic::async_trait]
impl Tags for Service {
    type ListStream = ReplyStream<ListTagsResponse>;
    type WatchStream = ReplyStream<WatchTagResponse>;

    async fn set(&self, request: Request<SetTagRequest>) -> Answer<SetTagResponse> {
        let (space, request) = admitted(request)?;
        Ok(Response::new(set(&space, request).await?))
    }

    async fn get(&self, request: Request<GetTagRequest>) -> Answer<GetTagResponse> {
        let (spaces, request) = admitted_to_read(request)?;
        Ok(Response::new(GetTagResponse { tag: get(&spaces, &tag_name(request.name)?).await? }))
    }

    async fn list(&self, request: Request<ListTagsRequest>) -> Answer<Self::ListStream> {
        let (space, _) = admitted(request)?;
        streamed(async move |replies: Replies<_>| {
            for tag in on_disk(&space, Space::tags).await? {
                replies.send(ListTagsResponse { tag: Some((&tag).into()) }).await?;
            }
            Ok(())
        })
    }

    async fn delete(&self, request: Request<DeleteTagRequest>) -> Answer<DeleteTagResponse> {
        let (space, request) = admitted(request)?;
        let name = tag_name(request.name)?;
        let deleted = on_disk(&space, move |space| space.delete_tag(&name)).await?;
        Ok(Response::new(DeleteTagResponse { deleted }))
    }

    async fn watch(&self, request: Request<WatchTagRequest>) -> Answer<Self::WatchStream> {
        let (spaces, request) = admitted_to_read(request)?;
        let name = tag_name(request.name)?;
        streamed(async move |replies| {
            timeout(WATCH_LASTS, watch(spaces, name, replies)).await.unwrap_or(Ok(()))
        })
    }
}

fn tag_name(text: String) -> CallResult<TagName> {
    Ok(text.try_into().map_err(WireError::from)?)
}

async fn set(space: &Space, request: SetTagRequest) -> CallResult<SetTagResponse> {
    let condition = Condition::of(request.replaceable)?;
    let name = tag_name(request.name)?;
    let programs = request.programs.into_iter().map(TaggedProgram::try_from);
    let programs: Arc<[_]> = programs.collect::<Result<_, _>>()?;
    let set = space.between_sweeps(|| {
        let (name, programs) = (name.clone(), programs.clone());
        let condition = condition.clone();
        on_disk(space, move |space| {
            space.set_tag(&name, &programs, request.keep_others, &condition)
        })
    });
    Ok(match set.await? {
        Ok(tag) => SetTagResponse { tag: Some((&tag).into()), ..Default::default() },
        Err(NotSet::Incomplete(incomplete)) => {
            SetTagResponse { incomplete: incomplete.0, ..Default::default() }
        }
        Err(NotSet::Conflict) => SetTagResponse { conflict: true, ..Default::default() },
    })
}

async fn get(spaces: &Readable, name: &TagName) -> CallResult<Option<v1::Tag>> {
    let (readable, name) = (spaces.clone(), name.clone());
    let tag = on_disk(&spaces.own, move |_| readable.first(|space| space.tag(&name))).await?;
    Ok(tag.as_ref().map(Into::into))
}

async fn watch(
    spaces: Readable,
    name: TagName,
    replies: Replies<WatchTagResponse>,
) -> CallResult<()> {
    let (mut changes, mut last) = (spaces.own.watch_tag(&name), None);
    loop {
        let tag = get(&spaces, &name).await?;
        if last.replace(tag.clone()).as_ref() != Some(&tag) {
            replies.send(WatchTagResponse { tag }).await?;
        }
        changes.next().await;
    }
}
