//! The calls on tags.

use std::time::Duration;

use preheat_proto::{
    Tag, TagName, TaggedProgram,
    grpc::{
        Bitmap, required,
        v1::{
            DeleteTagRequest, GetTagRequest, ListTagsRequest, Replaceable, SetTagRequest,
            WatchTagRequest,
        },
    },
};

use super::{
    Remote,
    error::{RemoteError, Result},
    transport::Transport,
};

/// What becomes of a tag's programs that have none of the keys being set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OtherPrograms {
    /// They stay, as when several builders each add their engine's.
    Keep,
    /// The tag lets go of them.
    Drop,
}

impl Remote {
    /// Points a tag at programs that have been published. Gives the tag as it then is.
    pub fn set_tag(
        &self,
        name: &TagName,
        programs: &[TaggedProgram],
        others: OtherPrograms,
        deadline: Duration,
    ) -> Result<Tag> {
        let tag = self.write_tag(name, programs, others, None, deadline)?;
        tag.ok_or_else(|| RemoteError::BadAnswer("it names a conflict with no condition".into()))
    }

    /// Adds programs to a tag that was last `seen` like this. `None`, and no change, if it has
    /// since been given another version of one of them.
    pub fn add_to_tag(
        &self,
        name: &TagName,
        programs: &[TaggedProgram],
        seen: Option<&Tag>,
        deadline: Duration,
    ) -> Result<Option<Tag>> {
        let seen = seen.iter().flat_map(|tag| &tag.programs);
        let seen = Replaceable { manifests: seen.map(|program| program.manifest.into()).collect() };
        self.write_tag(name, programs, OtherPrograms::Keep, Some(&seen), deadline)
    }

    fn write_tag(
        &self,
        name: &TagName,
        programs: &[TaggedProgram],
        others: OtherPrograms,
        replaceable: Option<&Replaceable>,
        deadline: Duration,
    ) -> Result<Option<Tag>> {
        let set = |transport: Transport| async move {
            let request = SetTagRequest {
                name: name.to_string(),
                programs: programs.iter().map(Into::into).collect(),
                keep_others: others == OtherPrograms::Keep,
                replaceable: replaceable.cloned(),
            };
            let response = transport.tags().set(request).await?.into_inner();
            if let [program, ..] = Bitmap(response.incomplete).select(programs)?[..] {
                return Err(RemoteError::Failed(format!("it lacks part of {}", program.key.entry)));
            }
            Ok((!response.conflict).then(|| required("the tag", response.tag)).transpose()?)
        };
        self.connector.call(&self.pushed, deadline, set)
    }

    /// The tag of this name, if there is one.
    pub fn tag(&self, name: &TagName, deadline: Duration) -> Result<Option<Tag>> {
        let get = |transport: Transport| async move {
            let response = transport.tags().get(GetTagRequest { name: name.to_string() }).await?;
            Ok(response.into_inner().tag.map(Tag::try_from).transpose()?)
        };
        self.connector.call(&self.fetched, deadline, get)
    }

    /// Waits until the tag exists and is not `known`. `None` if the server ends the watch first.
    pub fn next_tag(
        &self,
        name: &TagName,
        known: Option<&Tag>,
        deadline: Duration,
    ) -> Result<Option<Tag>> {
        let watch = |transport: Transport| async move {
            let request = WatchTagRequest { name: name.to_string() };
            let mut states = transport.tags().watch(request).await?.into_inner();
            while let Some(state) = states.message().await? {
                let tag = state.tag.map(Tag::try_from).transpose()?;
                if tag.is_some() && tag.as_ref() != known {
                    return Ok(tag);
                }
            }
            Ok(None)
        };
        self.connector.call(&self.fetched, deadline, watch)
    }

    /// The namespace's own tags, in the order of their names.
    pub fn tags(&self, deadline: Duration) -> Result<Vec<Tag>> {
        let list = |transport: Transport| async move {
            let mut answer = transport.tags().list(ListTagsRequest {}).await?.into_inner();
            let mut tags = Vec::new();
            while let Some(response) = answer.message().await? {
                tags.push(required("a tag", response.tag)?);
            }
            Ok(tags)
        };
        self.connector.call(&self.fetched, deadline, list)
    }

    /// Deletes a tag, and says whether there was one.
    pub fn delete_tag(&self, name: &TagName, deadline: Duration) -> Result<bool> {
        let delete = |transport: Transport| async move {
            let response =
                transport.tags().delete(DeleteTagRequest { name: name.to_string() }).await?;
            Ok(response.into_inner().deleted)
        };
        self.connector.call(&self.pushed, deadline, delete)
    }
}
