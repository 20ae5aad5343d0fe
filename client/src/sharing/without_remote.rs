//! Stands in for `sharing` when the `remote` feature is off: there is never a server.

use std::sync::Arc;

use preheat_proto::{Digest, SourceKey, Verified};
use rustc_hash::FxHashMap;

use crate::{
    Report, Source,
    program_cache::{Fault, ProgramCache},
    session::Finder,
    store::{Linked, Record},
};

type Payloads = FxHashMap<SourceKey, Arc<Verified>>;

pub(crate) enum Server {}
pub(crate) enum Fetched {}

#[expect(dead_code, reason = "only a server makes one")]
pub(crate) enum Outcome {
    Nothing,
    LinkedByAnother(Box<Linked>),
    Fetched(Box<Fetched>),
}

pub(crate) fn plain_address(_: &str) -> Result<String, String> {
    Err("this program was built without Preheat's remote client".into())
}

pub(crate) fn is_due(_: &Arc<ProgramCache>) -> bool {
    false
}

pub(crate) fn leave_in_outbox(_: &Arc<ProgramCache>) {}

pub(crate) fn publish_current(_: &Arc<ProgramCache>, _: &mut Report) {}

impl Server {
    pub fn of(_: &Arc<ProgramCache>) -> Option<Self> {
        None
    }

    pub fn lacks(&self, _: &Record) -> bool {
        match *self {}
    }

    pub fn fetch(&mut self, _: Option<Digest>, _: &mut Payloads, _: &mut Report) -> Outcome {
        match *self {}
    }

    pub fn look_up(&mut self, _: &Source, _: &mut Finder, _: &mut Payloads, _: &mut Report) {
        match *self {}
    }
}

impl Fetched {
    pub fn linked(&self) -> Linked {
        match *self {}
    }

    pub fn keep(self, _: &ProgramCache) -> Result<(), Fault> {
        match self {}
    }
}
