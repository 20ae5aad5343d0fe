//! References as objects, one at a time or all together.

use std::collections::HashMap;

use futures_util::{StreamExt, TryStreamExt, stream};
use object_store::UpdateVersion;
use preheat_proto::Namespace;

use super::{Bucket, BucketResult, Versioned};
use crate::store::{
    name::{Address, Kind},
    reference::Reference,
};

const IN_FLIGHT: usize = 32;

/// Every reference in the bucket, as of the last refresh.
#[derive(Default)]
pub(in crate::store) struct Snapshot(HashMap<Address, Versioned<Reference>>);

impl Bucket {
    pub async fn reference(&self, address: &Address) -> BucketResult<Option<Versioned<Reference>>> {
        self.urgent_request(self.read(&self.path(address), Reference::decode)).await
    }

    /// Like [`Self::reference`], for a caller that can wait.
    pub async fn reference_to_change(
        &self,
        address: &Address,
    ) -> BucketResult<Option<Versioned<Reference>>> {
        self.request(self.read(&self.path(address), Reference::decode)).await
    }

    /// Says whether the reference still had `version`, or was still absent, and so was replaced.
    pub async fn replace_reference(
        &self,
        address: &Address,
        version: Option<UpdateVersion>,
        new: &Reference,
    ) -> BucketResult<bool> {
        Ok(self.request(self.replace(&self.path(address), version, new.encode())).await?.is_some())
    }

    /// Each with its ETag. A kind narrows the list only together with a namespace.
    pub async fn list_references(
        &self,
        namespace: Option<&Namespace>,
        kind: Option<Kind>,
    ) -> BucketResult<Vec<(Address, Option<String>)>> {
        let parts =
            namespace.map(Namespace::to_string).into_iter().chain(kind.map(|k| k.to_string()));
        let folder = parts.fold(self.folder(Kind::Tags), |folder, part| folder.join(part));
        let mut listed = Vec::new();
        self.list(folder, |address, object| listed.push((address, object.e_tag))).await?;
        Ok(listed)
    }

    pub async fn tags(&self, namespace: &Namespace) -> BucketResult<Vec<Option<Reference>>> {
        let listed = self.list_references(Some(namespace), Some(Kind::Tags)).await?;
        let read = self.read_references(listed.into_iter().map(|(address, _)| address)).await?;
        Ok(read.into_iter().map(|(_, found)| found?.value).collect())
    }

    async fn read_references(
        &self,
        addresses: impl Iterator<Item = Address>,
    ) -> BucketResult<Vec<(Address, Option<Versioned<Reference>>)>> {
        let read = async |address| {
            let found = self.reference_to_change(&address).await?;
            Ok((address, found))
        };
        stream::iter(addresses).map(read).buffer_unordered(IN_FLIGHT).try_collect().await
    }
}

impl Snapshot {
    /// Reads only what has changed, and gives the addresses of that. A failure changes nothing.
    pub async fn refresh(&mut self, bucket: &Bucket) -> BucketResult<Vec<Address>> {
        let listed: HashMap<_, _> = bucket.list_references(None, None).await?.into_iter().collect();
        let is_known = |address: &Address, e_tag: &Option<String>| {
            self.0
                .get(address)
                .is_some_and(|known| e_tag.is_some() && known.version.e_tag == *e_tag)
        };
        let new = listed.iter().filter(|(address, e_tag)| !is_known(address, e_tag));
        let mut changes = bucket.read_references(new.map(|(address, _)| address.clone())).await?;
        let gone = self.0.keys().filter(|address| !listed.contains_key(address));
        changes.extend(gone.map(|address| (address.clone(), None)));

        let apply = |(address, found): (Address, _)| {
            match found {
                Some(found) => self.0.insert(address.clone(), found),
                None => self.0.remove(&address),
            };
            address
        };
        Ok(changes.into_iter().map(apply).collect())
    }

    pub fn get(&self, address: &Address) -> Option<&Reference> {
        self.0.get(address)?.value.as_ref()
    }

    /// Leaves out the damaged ones.
    pub fn iter(&self) -> impl Iterator<Item = (&Address, &Reference)> {
        self.0.iter().filter_map(|(address, found)| Some((address, found.value.as_ref()?)))
    }
}
