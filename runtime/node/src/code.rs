//! Node's part of a payload.

use std::borrow::Cow;

use camino::Utf8Path;
use preheat_client::{
    Interface, Malformed, Payload, Request, Syntax,
    scan::{self, MentionKind},
};
use preheat_proto::{EngineId, SourceKey, Verified};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use crate::stripping::Stripping;

pub(crate) const BOM: &str = "\u{feff}";

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Code<'a> {
    /// Whether V8 was given a byte order mark before the text. Node strips it from ES modules only.
    pub has_bom: bool,
    /// The only file name that the bytecode is right for, if it cannot be given another.
    pub bound_to: Option<&'a str>,
    /// An encoded [`Stripping`], if the source is TypeScript and V8 was given it stripped.
    #[serde(with = "serde_bytes")]
    pub stripping: &'a [u8],
    /// V8's code cache. Empty for a module that is in the graph only for the sake of its edges.
    #[serde(with = "serde_bytes")]
    pub bytecode: &'a [u8],
}

impl<'a> Code<'a> {
    pub fn decode(bytes: &'a [u8]) -> Result<Self, Malformed> {
        postcard::from_bytes(bytes)
            .map_err(|_| Malformed { what: "payload", problem: "truncated code" })
    }

    pub fn of(payload: &'a Verified, engine: EngineId, key: SourceKey) -> Option<(Self, Syntax)> {
        let payload = Payload::decode(payload, engine, key).ok()?;
        Some((Self::decode(payload.code).ok()?, payload.interface.syntax))
    }

    /// The text that V8 was given for `source`.
    pub fn text<'s>(&self, source: &'s str) -> Result<Cow<'s, str>, Malformed> {
        if self.stripping.is_empty() {
            return Ok(if self.has_bom { [BOM, source].concat().into() } else { source.into() });
        }
        let text =
            Stripping::decode(self.stripping).and_then(|it| Some(it.apply(source)? + &it.ending));
        text.map(Cow::Owned).ok_or(Malformed { what: "payload", problem: "edits of another text" })
    }

    pub fn into_payload(
        self,
        engine: EngineId,
        source: SourceKey,
        interface: Interface,
    ) -> Verified {
        let code = postcard::to_stdvec(&self).expect("a vector takes any value");
        Payload { engine, source, interface, strings: Vec::new(), code: &code }.encode()
    }
}

/// In place of a request's attributes, which only Node needs to know.
const HAS_ATTRIBUTES: &str = "some";

/// V8 binds imports itself, so a graph needs only a module's static requests: each specifier, and
/// whether it has attributes or a phase. With bytecode, they are V8's own list, in which Node links by position.
pub(crate) fn interface(syntax: Syntax, requests: Vec<(String, bool)>) -> Interface {
    let requests = requests.into_iter().map(|(specifier, has_attributes)| Request {
        specifier,
        attributes: if has_attributes { HAS_ATTRIBUTES } else { "" }.into(),
    });
    Interface { syntax, requests: requests.collect(), ..Interface::default() }
}

/// For a module without bytecode. Its requests only give the layout, and say which facts can be
/// checked before any program code runs.
pub(crate) fn scan_interface(syntax: Syntax, text: &str) -> Interface {
    let mentions = if syntax == Syntax::Module { scan::mentions(text) } else { Vec::new() };
    let mut seen = FxHashSet::default();
    let imports = (mentions.iter())
        .filter(|mention| mention.kind == MentionKind::Import && seen.insert(&mention.specifier));
    interface(syntax, imports.map(|mention| (mention.specifier.clone(), false)).collect())
}

impl Code<'_> {
    /// Whether it has bytecode that the file at `path` can use.
    pub fn fits(&self, path: &Utf8Path) -> bool {
        !self.bytecode.is_empty() && self.bound_to.is_none_or(|name| name == path)
    }
}
