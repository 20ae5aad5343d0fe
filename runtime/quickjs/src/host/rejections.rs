//! Rejected promises that have no handler yet.
//!
//! The engine reports a rejection at once, but a script has until the job queue is empty to
//! attach a handler.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use rquickjs::{Ctx, Value};

use super::state::per_runtime;
use crate::engine::ContextId;

#[derive(Default)]
pub struct Rejections<'js> {
    /// For each promise, its place in the order of rejection and its reason.
    unhandled: RefCell<HashMap<Value<'js>, (u64, Value<'js>)>>,
    count: Cell<u64>,
}

per_runtime!(Rejections<'js>);

impl<'js> Rejections<'js> {
    /// Takes the reasons, the earliest first. Each has the context that it was rejected in.
    pub fn take(&self) -> impl Iterator<Item = Value<'js>> + use<'js> {
        let (mut unhandled, mut rejections) = (self.unhandled.borrow_mut(), Vec::new());
        if !unhandled.is_empty() {
            rejections.extend(unhandled.drain().map(|(_, rejection)| rejection));
            rejections.sort_unstable_by_key(|(place, _)| *place);
        }
        rejections.into_iter().map(|(_, reason)| reason)
    }

    pub fn forget_all_of(&self, context: ContextId) {
        self.unhandled.borrow_mut().retain(|promise, _| ContextId::of(promise.ctx()) != context);
    }
}

pub fn track<'js>(ctx: Ctx<'js>, promise: Value<'js>, reason: Value<'js>, handled: bool) {
    let Rejections { unhandled, count } = &*Rejections::of(&ctx);
    if handled {
        unhandled.borrow_mut().remove(&promise);
    } else {
        count.update(|count| count + 1);
        unhandled.borrow_mut().insert(promise, (count.get(), reason));
    }
}
