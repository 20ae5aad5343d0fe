//! Rejected promises that have no handler yet.
//!
//! The engine reports a rejection at once, but a script has until the job queue is empty to
//! attach a handler.

use std::collections::HashMap;

use rquickjs::{Ctx, Value};

use super::state::State;

#[derive(Default)]
pub struct Rejections<'js> {
    /// For each promise, its place in the order of rejection and its reason.
    unhandled: HashMap<Value<'js>, (u64, Value<'js>)>,
    count: u64,
}

impl<'js> Rejections<'js> {
    /// Returns the reason of the earliest unhandled rejection and forgets the others.
    pub fn take_first(&mut self) -> Option<Value<'js>> {
        if self.unhandled.is_empty() {
            return None;
        }
        let rejections = self.unhandled.drain().map(|(_, rejection)| rejection);
        rejections.min_by_key(|(place, _)| *place).map(|(_, reason)| reason)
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
