//! Saves, publishes and trims the store off the program's critical path.
//!
//! Saving has a thread of its own, so that a slow server never holds up a local save.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread::JoinHandle,
    time::{Duration, Instant},
};

use preheat_proto::{SourceKey, Verified};

use super::{
    Witnessed,
    save::{save, save_payloads},
    witness::confirm,
};
use crate::{
    Reason, Report,
    program::Lesson,
    program_cache::{Fault, ProgramCache},
    resolve::Resolver,
    sharing::{self, Fetched},
    threads::spawn_beside,
};

/// A program that has loaded nothing for this long has probably started.
const QUIET: Duration = Duration::from_millis(250);
/// One that keeps loading is saved this often.
const LONGEST_DELAY: Duration = Duration::from_secs(5);
/// The longest wait for another process to finish linking.
const LOCK_PATIENCE: Duration = Duration::from_secs(30);

pub(super) enum Task {
    /// Save these soon. An empty list renews the stamps.
    Learn(Vec<Lesson>),
    /// Save those of these that this resolver agrees with.
    Confirm(Resolver, Vec<Witnessed>),
    /// Store a payload at once.
    Store(SourceKey, Arc<Verified>),
    SaveNow,
    /// Store what a start fetched.
    Keep(Box<Fetched>),
    Publish,
}

pub(super) struct Background {
    tasks: Sender<Task>,
    is_leaving: Arc<AtomicBool>,
    thread: JoinHandle<Report>,
}

impl Background {
    pub fn start(cache: Arc<ProgramCache>) -> std::io::Result<Self> {
        let (tasks, inbox) = channel();
        let is_leaving = Arc::new(AtomicBool::new(false));
        let saver = Saver {
            cache,
            is_leaving: is_leaving.clone(),
            unsaved: None,
            publisher: None,
            report: Report::default(),
        };
        let thread = spawn_beside("preheat-save", || saver.run(inbox))?;
        Ok(Self { tasks, is_leaving, thread })
    }

    pub fn send(&self, task: Task) {
        // If the thread has died, `finish` reports it.
        let _ = self.tasks.send(task);
    }

    /// Waits for the local save, and for publishing too if the settings ask for that.
    /// What is not done by `deadline` is left.
    pub fn finish(self, report: &mut Report, deadline: Option<Instant>) {
        self.is_leaving.store(true, Relaxed);
        drop(self.tasks);
        while let Some(deadline) = deadline.filter(|_| !self.thread.is_finished()) {
            if Instant::now() > deadline {
                return report.miss(Reason::NotSaved, "the process had to end first");
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        match self.thread.join() {
            Ok(background) => {
                report.is_unpublished |= background.is_unpublished;
                report.absorb(background);
            }
            Err(_) => report.miss(Reason::NotSaved, "the saving thread panicked"),
        }
    }
}

struct Saver {
    cache: Arc<ProgramCache>,
    is_leaving: Arc<AtomicBool>,
    /// Lessons, and when the first of them came.
    unsaved: Option<(Vec<Lesson>, Instant)>,
    publisher: Option<JoinHandle<Report>>,
    report: Report,
}

impl Saver {
    fn run(mut self, inbox: Receiver<Task>) -> Report {
        loop {
            let task = match &self.unsaved {
                None => inbox.recv().map_err(|_| RecvTimeoutError::Disconnected),
                Some((_, since)) if since.elapsed() > LONGEST_DELAY => Ok(Task::SaveNow),
                Some(_) => inbox.recv_timeout(QUIET),
            };
            match task {
                Ok(Task::Learn(lessons)) => self.learn(lessons),
                Ok(Task::Confirm(resolver, witnessed)) => {
                    let lessons = confirm(resolver, witnessed);
                    if !lessons.is_empty() {
                        self.learn(lessons);
                    }
                }
                Ok(Task::Store(key, payload)) => {
                    let stored = self.cache.store.put_payload(key, &payload);
                    stored.unwrap_or_else(|error| self.report.miss(Reason::NotSaved, error));
                }
                Ok(Task::SaveNow) | Err(RecvTimeoutError::Timeout) => {
                    self.save();
                    self.trim();
                }
                Ok(Task::Keep(fetched)) => {
                    let kept = fetched.keep(&self.cache);
                    kept.unwrap_or_else(|fault| self.report.miss(Reason::NotSaved, fault));
                    self.trim();
                }
                Ok(Task::Publish) => self.publish(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.save();
        self.trim();
        if let Some(publisher) = self.publisher.take() {
            if self.cache.config.sync || publisher.is_finished() {
                self.report.absorb(publisher.join().unwrap_or_default());
            } else {
                self.report.is_unpublished = true;
            }
        }
        self.report
    }

    fn learn(&mut self, lessons: Vec<Lesson>) {
        self.unsaved.get_or_insert((Vec::new(), Instant::now())).0.extend(lessons);
    }

    /// Whether the program has ended, and waits for nothing but its own local save.
    fn is_in_a_hurry(&self) -> bool {
        self.is_leaving.load(Relaxed) && !self.cache.config.sync
    }

    fn save(&mut self) {
        let Some((lessons, _)) = self.unsaved.take() else { return };
        let since = Instant::now();
        let saved = (self.cache.folder)
            .lock(|| !self.is_in_a_hurry() && since.elapsed() < LOCK_PATIENCE)
            .map_err(Fault::from)
            .and_then(|lock| match lock {
                Some(lock) => save(&self.cache, &lock, lessons),
                None => save_payloads(&self.cache, &lessons).and(Err(Fault::Busy)),
            });
        match saved {
            Ok(is_new) => {
                self.report.linked += u64::from(is_new);
                self.publish();
            }
            Err(fault) => self.report.miss(Reason::NotSaved, fault),
        }
    }

    fn publish(&mut self) {
        sharing::leave_in_outbox(&self.cache);
        if sharing::is_due(&self.cache) {
            self.follow_up(sharing::publish_current);
        }
    }

    fn trim(&mut self) {
        if self.cache.store.has_outgrown(self.cache.config.max_store_size) {
            self.follow_up(|cache, report| cache.trim_store(report));
        }
    }

    /// Queues work that no save waits for. A trim thus spares what a publish is about to read.
    fn follow_up(&mut self, work: fn(&Arc<ProgramCache>, &mut Report)) {
        if self.is_in_a_hurry() {
            self.report.is_unpublished = true;
            return;
        }
        let (cache, earlier) = (self.cache.clone(), self.publisher.take());
        let in_turn = move || {
            let mut report = earlier.and_then(|thread| thread.join().ok()).unwrap_or_default();
            work(&cache, &mut report);
            report
        };
        self.publisher = spawn_beside("preheat-publish", in_turn).ok();
    }
}
