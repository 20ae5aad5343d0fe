//! The condition under which a write may replace a manifest.

use preheat_proto::{
    Digest,
    grpc::{WireError, digest, limits, v1::Replaceable},
};

/// The manifests that a client has seen, or `None` if it replaces whatever is there.
pub(crate) struct Condition(Option<Vec<Digest>>);

impl Condition {
    pub fn of(replaceable: Option<Replaceable>) -> Result<Self, WireError> {
        let Some(Replaceable { manifests }) = replaceable else { return Ok(Self(None)) };
        limits::TAG_PROGRAMS.check(manifests.len() as u64)?;
        let seen = manifests.iter().map(|bytes| digest("a replaceable manifest's digest", bytes));
        Ok(Self(Some(seen.collect::<Result<_, _>>()?)))
    }

    /// A manifest may always replace itself, so that a call can be repeated.
    pub(super) fn lets_replace(&self, old: Digest, new: Digest) -> bool {
        old == new || self.0.as_ref().is_none_or(|seen| seen.contains(&old))
    }
}
