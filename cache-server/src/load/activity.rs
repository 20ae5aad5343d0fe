//! What one connection is busy with.
//!
//! hyper stops polling an answer that its client does not read, so no layer can time that out.
//! Instead each piece of an answer is tracked here until hyper has written it and dropped it.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use axum::body::Body;
use bytes::Bytes;
use http_body_util::BodyExt;

use crate::{answers::guarded, locks::lock};

#[derive(Clone)]
pub(super) struct Activity(Arc<Mutex<State>>);

struct State {
    calls: usize,
    watches: usize,
    /// When each unwritten piece was handed to hyper, by its serial number.
    unsent: BTreeMap<u64, Instant>,
    pieces: u64,
    last_progress: Instant,
}

impl State {
    fn count(&mut self, is_watch: bool) -> &mut usize {
        if is_watch { &mut self.watches } else { &mut self.calls }
    }
}

impl Activity {
    pub fn new() -> Self {
        let (unsent, last_progress) = (BTreeMap::new(), Instant::now());
        Self(Arc::new(Mutex::new(State { calls: 0, watches: 0, unsent, pieces: 0, last_progress })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.0)
    }

    pub fn begin_call(&self, is_watch: bool) -> OpenCall {
        *self.state().count(is_watch) += 1;
        OpenCall { activity: self.clone(), is_watch }
    }

    /// How long the client has left the oldest piece of an answer unread.
    pub fn stalled_for(&self) -> Duration {
        self.state().unsent.values().next().map(Instant::elapsed).unwrap_or_default()
    }

    /// How long nothing but watches has been going on.
    pub fn quiet_for(&self) -> Duration {
        let state = self.state();
        let is_busy = state.calls > 0 || !state.unsent.is_empty();
        if is_busy { Duration::ZERO } else { state.last_progress.elapsed() }
    }

    pub fn is_watched(&self) -> bool {
        self.state().watches > 0
    }
}

pub(super) struct OpenCall {
    activity: Activity,
    is_watch: bool,
}

impl OpenCall {
    /// Keeps the call open for as long as its answer lasts.
    pub fn answer(self, body: Body) -> Body {
        Body::new(body.map_frame(move |frame| frame.map_data(|bytes| self.track(bytes))))
    }

    fn track(&self, bytes: Bytes) -> Bytes {
        let mut state = self.activity.state();
        state.pieces += 1;
        let serial = state.pieces;
        state.unsent.insert(serial, Instant::now());
        guarded(bytes, Unsent { serial, activity: self.activity.clone() })
    }
}

impl Drop for OpenCall {
    fn drop(&mut self) {
        let mut state = self.activity.state();
        *state.count(self.is_watch) -= 1;
        state.last_progress = Instant::now();
    }
}

struct Unsent {
    serial: u64,
    activity: Activity,
}

impl Drop for Unsent {
    fn drop(&mut self) {
        let mut state = self.activity.state();
        state.unsent.remove(&self.serial);
        state.last_progress = Instant::now();
    }
}
