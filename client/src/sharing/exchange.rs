//! One question, on its way to the server while the start waits or goes on.

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{Receiver, RecvTimeoutError, channel},
    },
    time::Duration,
};

use super::{
    fetch::HeadStart,
    question::{Answer, Question},
    server::Server,
    socket::Call,
};
use crate::{link::Engine, os::spawn_beside, report::Report};

pub(super) struct Exchange {
    answer: Receiver<Answer>,
    saved: Receiver<Report>,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    has_arrived: AtomicBool,
    is_late: AtomicBool,
    is_in_fetcher: AtomicBool,
}

impl Exchange {
    /// Has a fetcher answer if there is one for these settings, and otherwise a thread.
    pub fn begin(
        server: Server,
        engine: Arc<dyn Engine>,
        question: Question,
        is_tiny: bool,
    ) -> io::Result<Self> {
        let ((send_answer, answer), (send_saved, saved)) = (channel(), channel());
        let state = Arc::new(State::default());
        let exchange = Self { answer, saved, state: state.clone() };
        // A send fails only if the program has ended.
        spawn_beside("preheat-fetch", move || {
            let on_arrival = || state.has_arrived.store(true, Relaxed);
            let is_late = || state.is_late.load(Relaxed);
            if let Ok((answer, call)) =
                Call::ask(&server, &*engine, &question, is_tiny, (on_arrival, is_late))
            {
                state.is_in_fetcher.store(true, Relaxed);
                let _ = send_answer.send(answer);
                let _ = send_saved.send(call.report().unwrap_or_default());
                return;
            }
            let cache = server.cache.clone();
            let (answer, unsaved) =
                server.answer(&*engine, question, (HeadStart::default, &on_arrival));
            let _ = send_answer.send(answer);
            let report = unsaved.map(|unsaved| unsaved.save(&cache)).unwrap_or_default();
            let needs_trimming = report.is_unpublished;
            let _ = send_saved.send(report);
            if needs_trimming {
                cache.trim_store(&mut Report::default());
            }
        })?;
        Ok(exchange)
    }

    /// `None` if there is none after `time`.
    pub fn answer(&self, time: Duration) -> Option<Answer> {
        match self.answer.recv_timeout(time) {
            Err(RecvTimeoutError::Timeout) => None,
            // The thread has panicked, and has said so.
            answer => Some(answer.unwrap_or(Answer { has_failed: true, ..Answer::default() })),
        }
    }

    /// Whether the server has done its part in time, and the answer waits only for linking.
    pub fn is_linking(&self) -> bool {
        self.state.has_arrived.load(Relaxed) && !self.state.is_late.load(Relaxed)
    }

    /// Notes that the start has gone on, and so needs payloads in place of an image. False if that
    /// is no news.
    pub fn go_on_without(&self) -> bool {
        !self.state.is_late.swap(true, Relaxed)
    }

    /// Whether what it got is saved even if this process ends.
    pub fn is_in_fetcher(&self) -> bool {
        self.state.is_in_fetcher.load(Relaxed)
    }

    /// Waits, for at most `time`, until what it got is in the store.
    pub fn saved(self, time: Duration) -> Report {
        self.saved.recv_timeout(time).unwrap_or_default()
    }
}
