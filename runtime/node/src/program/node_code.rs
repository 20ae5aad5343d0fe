//! Bytecode for Node's own built-in modules.
//!
//! Node ships bytecode for those that are not in its snapshot, but only for their top level. So each
//! start of a service compiles much of `net`, `http` and the streams. One local payload for each
//! program holds those modules with the functions that the program calls.

use std::{ops::Range, sync::Arc};

use preheat_client::ImageOrigin;
use preheat_proto::{Digest, SourceKey, SourceKind, Verified};
use rustc_hash::FxHashMap;
use serde_bytes::Bytes;

use super::Program;
use crate::engine::V8Flags;

const KIND: SourceKind = SourceKind(18);

/// The payload is a list of these: the digest of a module's text, and its bytecode.
type Entry<'a> = (Digest, &'a Bytes);

#[derive(Default)]
pub(super) struct NodeCode {
    is_read: bool,
    saved: Option<Arc<Verified>>,
    ranges: FxHashMap<Digest, Range<usize>>,
    made: Vec<(Digest, Vec<u8>)>,
}

impl NodeCode {
    fn of(saved: Arc<Verified>) -> Self {
        let range = |(text, bytecode): Entry| {
            let start = bytecode.as_ptr().addr() - saved.as_ptr().addr();
            (text, start..start + bytecode.len())
        };
        let entries: Vec<Entry> = postcard::from_bytes(&saved).unwrap_or_default();
        let ranges = entries.into_iter().map(range).collect();
        Self { is_read: true, saved: Some(saved), ranges, made: Vec::new() }
    }
}

impl Program {
    fn node_code_key(&self) -> SourceKey {
        SourceKey { kind: KIND, hash: Digest::of(self.session.program().entry.as_str().as_bytes()) }
    }

    /// Whether built-in modules are cached in this run. A first start has enough to save already.
    pub fn caches_builtins(&mut self) -> bool {
        self.session.report().image == ImageOrigin::Local && !self.thread.release.has_old_v8
    }

    /// The bytecode of the built-in module with this text. It is empty if it should be made.
    pub fn builtin_bytecode(&mut self, text: &[u8]) -> Option<&[u8]> {
        self.has_first_flags().then_some(())?;
        if !std::mem::replace(&mut self.node_code.is_read, true)
            && let Some(saved) = self.session.local_payload(self.node_code_key())
        {
            self.node_code = NodeCode::of(saved);
        }
        let NodeCode { saved, ranges, .. } = &self.node_code;
        match saved.as_ref().zip(ranges.get(&Digest::of(text))) {
            Some((saved, range)) => {
                self.builtins += 1;
                Some(&saved[range.clone()])
            }
            None if self.thread.settings.config.read_only => None,
            None => {
                self.has_unsaved = true;
                Some(&[])
            }
        }
    }

    /// Takes the bytecode of a built-in module for the next save.
    pub fn put_builtin_bytecode(&mut self, text: &[u8], bytecode: &[u8]) {
        if V8Flags::of(bytecode) == Some(self.thread.v8_flags) {
            self.node_code.made.push((Digest::of(text), bytecode.to_vec()));
        }
    }

    pub(super) fn save_node_code(&mut self) {
        let NodeCode { saved, ranges, made, .. } = &self.node_code;
        if made.is_empty() {
            return;
        }
        let earlier = saved.iter().flat_map(|saved| {
            ranges.iter().map(|(text, range)| (*text, Bytes::new(&saved[range.clone()])))
        });
        let new = made.iter().map(|(text, bytecode)| (*text, Bytes::new(bytecode)));
        let all: Vec<Entry> = earlier.chain(new).collect();
        let bytes = postcard::to_stdvec(&all).expect("a vector takes any value");
        let payload = Arc::new(Verified::made_here(bytes));
        self.session.save_payload(self.node_code_key(), payload.clone());
        self.node_code = NodeCode::of(payload);
    }
}
