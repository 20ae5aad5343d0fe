//! Tags, and the pins that keep their blobs on the disk. In a bucket the collector spares them.

use std::{collections::HashMap, io, sync::Arc, sync::Mutex};

use preheat_proto::{
    Digest, Tag, TagName, TaggedProgram,
    grpc::{Bitmap, WireError, limits, v1},
};
use prost::Message;
use tokio::sync::broadcast;

use super::{
    Condition, Space, Store,
    bucket::Bucket,
    disk::Pin,
    manifests::blobs_of,
    name::{Address, Kind},
    reference::Reference,
    time::Time,
};
use crate::{busy::lock, error::CallResult};

#[derive(Default)]
pub(super) struct TagPins(Mutex<HashMap<Address, Pinned>>);

struct Pinned {
    _pin: Pin,
    /// Manifests that are missing, so that what they name is not known.
    lost: Vec<Digest>,
}

/// Why a tag stays as it was.
pub(crate) enum NotSet {
    /// The positions of the programs that lack a blob.
    Incomplete(Bitmap),
    Conflict,
}

/// Tells when a tag of one name may have changed, in any namespace.
pub(crate) struct TagChanges(Digest, broadcast::Receiver<Address>);

fn digest_of(name: &TagName) -> Digest {
    Digest::of_parts("preheat server tag v1", &[name.as_str().as_bytes()])
}

fn as_tag(reference: Option<Reference>) -> Option<Tag> {
    match reference? {
        Reference::Tag(tag) => Some(tag),
        _ => None,
    }
}

impl Store {
    /// Has to come before anything is evicted.
    pub(super) fn pin_tags(self: &Arc<Self>) -> io::Result<()> {
        let tags = self.disk.addresses(|_, kind| kind == Kind::Tags);
        tags.iter()
            .try_for_each(|tag| self.space(&tag.namespace).repin(tag))
            .map_err(io::Error::other)
    }
}

impl Space {
    fn tag_address(&self, name: &TagName) -> Address {
        self.address(Kind::Tags, digest_of(name))
    }

    pub fn tag(&self, name: &TagName) -> CallResult<Option<Tag>> {
        Ok(as_tag(self.store.reference(&self.tag_address(name))?))
    }

    pub fn tags(&self) -> CallResult<Vec<Tag>> {
        let store = &self.store;
        let in_bucket = |bucket: &Bucket| Bucket::wait(bucket.tags(&self.namespace)).ok();
        let references = match store.bucket.as_ref().and_then(in_bucket) {
            Some(references) => references,
            None => {
                let own =
                    store.disk.addresses(|n, kind| *n == self.namespace && kind == Kind::Tags);
                own.iter().map(|tag| store.local_reference(tag)).collect::<CallResult<_>>()?
            }
        };
        let mut tags: Vec<_> = references.into_iter().filter_map(as_tag).collect();
        tags.sort_by(|one, other| one.name.cmp(&other.name));
        Ok(tags)
    }

    /// Gives the tag as it now is.
    pub fn set_tag(
        &self,
        name: &TagName,
        programs: &[TaggedProgram],
        keep_others: bool,
        condition: &Condition,
    ) -> CallResult<Result<Tag, NotSet>> {
        limits::TAG_PROGRAMS.check(programs.len() as u64)?;
        let (mut incomplete, mut pins) = (Bitmap::default(), Vec::new());
        for (position, TaggedProgram { key, manifest: digest, .. }) in programs.iter().enumerate() {
            if programs[..position].iter().any(|earlier| earlier.key == *key) {
                return Err(WireError::Inconsistent("two of a tag's programs have one key").into());
            }
            let Some(manifest) = self.manifest_for(key, *digest)? else {
                incomplete.insert(position);
                continue;
            };
            let blobs = blobs_of(*digest, &manifest);
            pins.push(self.store.disk.pin(&self.namespace, blobs.clone()));
            incomplete.extend((!self.lacking(&blobs)?.is_empty()).then_some(position));
        }
        if incomplete != Bitmap::default() {
            return Ok(Err(NotSet::Incomplete(incomplete)));
        }

        let address = self.tag_address(name);
        let new = self.store.update(&address, |old| {
            let mut kept = as_tag(old).map_or(Vec::new(), |tag| tag.programs);
            let successor = |old: &TaggedProgram| programs.iter().find(|new| new.key == old.key);
            let is_in_the_way = |old: &TaggedProgram| {
                successor(old)
                    .is_some_and(|new| !condition.lets_replace(old.manifest, new.manifest))
            };
            if kept.iter().any(is_in_the_way) {
                return Ok(None);
            }
            kept.retain(|old| keep_others && successor(old).is_none());
            let programs = [&kept, programs].concat();
            let tag = Tag { name: name.clone(), programs, updated_us: Time::now().0 };
            limits::TAG_PROGRAMS.check(tag.programs.len() as u64)?;
            limits::TAG.check(v1::Tag::from(&tag).encoded_len() as u64)?;
            Ok(Some(Reference::Tag(tag)))
        })?;
        self.repin(&address)?;
        Ok(as_tag(new).ok_or(NotSet::Conflict))
    }

    /// Says whether there was such a tag.
    pub fn delete_tag(&self, name: &TagName) -> CallResult<bool> {
        let address = self.tag_address(name);
        let existed = self.store.delete_reference(&address)?;
        self.repin(&address)?;
        Ok(existed)
    }

    pub fn watch_tag(&self, name: &TagName) -> TagChanges {
        TagChanges(digest_of(name), self.store.tag_changes.subscribe())
    }

    /// Pins what a tag names now, and only then lets go of what it named before.
    pub(super) fn repin(&self, address: &Address) -> CallResult<()> {
        if self.has_bucket() {
            return Ok(());
        }
        let mut pins = lock(&self.store.tag_pins.0);
        let Some(tag) = as_tag(self.store.local_reference(address)?) else {
            pins.remove(address);
            return Ok(());
        };
        let (mut blobs, mut lost) = (Vec::new(), Vec::new());
        for &TaggedProgram { manifest: digest, .. } in &tag.programs {
            match self.manifest(digest)? {
                Some(manifest) => blobs.extend(blobs_of(digest, &manifest)),
                None => {
                    tracing::warn!("the tag {} has lost the manifest {digest}", tag.name);
                    lost.push(digest);
                }
            }
        }
        let _pin = self.store.disk.pin(&self.namespace, blobs);
        pins.insert(address.clone(), Pinned { _pin, lost });
        Ok(())
    }

    /// Pins a manifest that has come back, for the tags that had lost it.
    pub(super) fn heal_pins(&self, manifest: Digest) -> CallResult<()> {
        let pins = lock(&self.store.tag_pins.0);
        let healed = pins.iter().filter(|(tag, pinned)| {
            tag.namespace == self.namespace && pinned.lost.contains(&manifest)
        });
        let healed: Vec<_> = healed.map(|(tag, _)| tag.clone()).collect();
        drop(pins);
        healed.iter().try_for_each(|tag| self.repin(tag))
    }
}

impl TagChanges {
    pub async fn next(&mut self) {
        // An error means that changes were missed, and this tag may be among them.
        while self.1.recv().await.is_ok_and(|changed| changed.name.digest != self.0) {}
    }
}
