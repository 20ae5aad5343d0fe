//! Rejected promises that have no handler yet.
//!
//! The engine reports a rejection at once, but a script has until the job queue is empty to
//! attach a handler.

use std::collections::HashMap;

use rquickjs::{Ctx, Value};

use super::state::State;
use crate::engine::ContextId;

#[derive(Default)]
pub struct Rejections<'js> {
    /// For each promise, its place in the order of rejection and its reason.
    unhandled: HashMap<Value<'js>, (u64, Value<'js>)>,
    count: u64,
}

impl<'js> Rejections<'js> {
    /// Takes the reasons, the earliest first. Each has the context that it was rejected in.
    pub fn take(&mut self) -> impl Iterator<Item = Value<'js>> + use<'js> {
        let mut rejections = Vec::new();
        if !self.unhandled.is_empty() {
            rejections.extend(self.unhandled.drain().map(|(_, rejection)| rejection));
            rejections.sort_unstable_by_key(|(place, _)| *place);
        }
        rejections.into_iter().map(|(_, reason)| reason)
    }

    pub fn forget_all_of(&mut self, context: ContextId) {
        self.unhandled.retain(|promise, _| ContextId::of(promise.ctx()) != context);
    }
}

pub fn track<'js>(ctx: Ctx<'js>, promise: Value<'js>, reason: Value<'js>, handled: bool) {
    let state = State::of(&ctx);
    let rejections = &mut *state.rejections.borrow_mut();
    if handled {
        rejections.unhandled.remove(&promise);
    } else {
        rejections.count += 1;
        rejections.unhandled.insert(promise, (rejections.count, reason));
    }
}
