//! Stands in for `sharing` when the `remote` feature is off: there is never a server.

use std::{sync::Arc, time::Instant};

use preheat_proto::Digest;

use crate::{
    facts::Source,
    link::Engine,
    program::{Finder, Payloads, ProgramCache},
    report::{ImageOrigin, Report},
    store::{ImageRecord, StoredImage},
};

pub(crate) enum Requester {}

pub(crate) struct Asking<'a> {
    pub finder: &'a mut Finder,
    pub payloads: &'a mut Payloads,
    pub report: &'a mut Report,
}

pub(crate) fn should_publish(_: &Arc<ProgramCache>) -> bool {
    false
}

pub(crate) fn publish_current(_: &Arc<ProgramCache>, _: &mut Report) {}

impl Requester {
    pub fn of(_: &Arc<ProgramCache>, _: &Arc<dyn Engine>) -> Option<Self> {
        None
    }

    pub fn server_lacks(&self, _: &ImageRecord) -> bool {
        match *self {}
    }

    pub fn fetch(&mut self, _: Option<Digest>, _: Asking) -> Option<(StoredImage, ImageOrigin)> {
        match *self {}
    }

    pub fn look_up(&mut self, _: &Source, _: Asking) {
        match *self {}
    }

    pub fn has_late_image(&mut self, _: Asking) -> bool {
        match *self {}
    }

    pub fn wait_until_saved(&mut self, _: bool, _: Option<Instant>, _: Asking) {
        match *self {}
    }
}
