//! What a start asks of the server, and what it gets.

use preheat_proto::{Digest, SourceKey};
use serde::{Deserialize, Serialize};

use crate::{
    program::Payloads,
    report::{ImageOrigin, Report},
    store::StoredImage,
};

#[derive(Clone, Serialize, Deserialize)]
pub(super) enum Question {
    /// A better image than the local one, which has this digest.
    Program(Option<Digest>),
    /// The payloads of these sources.
    Payloads(Vec<SourceKey>),
}

#[derive(Default)]
pub(super) struct Answer {
    /// It is a local one if another process linked it in the meantime.
    pub image: Option<(StoredImage, ImageOrigin)>,
    /// All that came, even if they could not be linked.
    pub payloads: Payloads,
    /// The misses and the counts of getting it.
    pub report: Report,
    /// Whether the server is not to be asked again.
    pub has_failed: bool,
}

impl Answer {
    pub fn is_empty(&self) -> bool {
        self.image.is_none() && self.payloads.is_empty()
    }
}
