//! Stands in for `sharing` when the `remote` feature is off: there is never a server.

use std::sync::Arc;

use preheat_proto::Digest;

use crate::{
    facts::Source,
    link::Engine,
    program::{FetchedImage, Finder, Payloads, ProgramCache},
    report::Report,
    store::{ImageRecord, StoredImage},
};

pub(crate) enum Server {}

pub(crate) fn should_publish(_: &Arc<ProgramCache>) -> bool {
    false
}

pub(crate) fn publish_current(_: &Arc<ProgramCache>, _: &mut Report) {}

impl Server {
    pub fn of(_: &Arc<ProgramCache>) -> Option<Self> {
        None
    }

    pub fn lacks(&self, _: &ImageRecord) -> bool {
        match *self {}
    }

    pub fn fetch(
        &mut self,
        _: &dyn Engine,
        _: Option<Digest>,
        _: &mut Payloads,
        _: &mut Report,
    ) -> Option<(StoredImage, Option<FetchedImage>)> {
        match *self {}
    }

    pub fn look_up(&mut self, _: &Source, _: &mut Finder, _: &mut Payloads, _: &mut Report) {
        match *self {}
    }
}
