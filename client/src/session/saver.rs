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

use preheat_proto::{Digest, SourceKey, Verified};
use rustc_hash::FxHashSet;

use crate::{
    facts::Observer,
    link::{Engine, EngineAnswer, Update, confirm},
    os::spawn_beside,
    program::{Fault, ProgramCache, save, save_payloads},
    report::{Reason, Report},
    resolve::Resolver,
    sharing::{publish_current, should_publish},
};

/// A program that has loaded nothing for this long has probably started.
const QUIET: Duration = Duration::from_millis(250);
/// One that keeps loading is saved this often.
const LONGEST_DELAY: Duration = Duration::from_secs(5);
/// The longest wait for another process to finish linking.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) enum Task {
    /// Save these at the next `Save`, or once no task has come for [`QUIET`].
    Update(Vec<Update>),
    /// Save at the next `Save` those of these answers that this resolver agrees with.
    Confirm(Resolver, Vec<EngineAnswer>),
    Save,
    /// Store a payload that the next `Save` needs, unless that is waiting already.
    SaveAhead(SourceKey, Arc<Verified>),
    SavePayload(SourceKey, Arc<Verified>),
    Publish,
}

/// What the worker has to know before its turn in the queue.
#[derive(Default)]
struct Signs {
    has_ended: AtomicBool,
    is_save_queued: AtomicBool,
}

pub(super) struct Saver {
    tasks: Sender<Task>,
    signs: Arc<Signs>,
    thread: JoinHandle<Report>,
}

impl Saver {
    pub fn start(cache: Arc<ProgramCache>, engine: Arc<dyn Engine>) -> std::io::Result<Self> {
        let (tasks, inbox) = channel();
        let signs = Arc::new(Signs::default());
        let worker = Worker {
            cache,
            engine,
            signs: signs.clone(),
            unsaved: None,
            stored: FxHashSet::default(),
            publisher: None,
            report: Report::default(),
        };
        let thread = spawn_beside("preheat-save", || worker.run(inbox))?;
        Ok(Self { tasks, signs, thread })
    }

    pub fn send(&self, task: Task) {
        self.signs.is_save_queued.fetch_or(matches!(task, Task::Save), Relaxed);
        // If the thread has died, `finish` reports it.
        let _ = self.tasks.send(task);
    }

    /// Waits for the local save, and for publishing too if the settings ask for that.
    /// What is not done by `deadline` is left.
    pub fn finish(self, report: &mut Report, deadline: Option<Instant>) {
        self.signs.has_ended.store(true, Relaxed);
        drop(self.tasks);
        while let Some(deadline) = deadline.filter(|_| !self.thread.is_finished()) {
            if Instant::now() > deadline {
                return report.miss(Reason::NotSaved, "the process had to end first");
            }
            std::thread::sleep(Duration::from_millis(1));
        }
        match self.thread.join() {
            Ok(background) => report.merge(background),
            Err(_) => report.miss(Reason::NotSaved, "the saving thread panicked"),
        }
    }
}

struct Worker {
    cache: Arc<ProgramCache>,
    engine: Arc<dyn Engine>,
    signs: Arc<Signs>,
    /// Updates, and when the first of them came.
    unsaved: Option<(Vec<Update>, Instant)>,
    /// The payloads that have been stored ahead of the next save.
    stored: FxHashSet<Digest>,
    publisher: Option<JoinHandle<Report>>,
    report: Report,
}

impl Worker {
    fn run(mut self, inbox: Receiver<Task>) -> Report {
        let (mut confirmed, mut resolving) = (Vec::new(), None);
        loop {
            let task = match &self.unsaved {
                None => inbox.recv().map_err(|_| RecvTimeoutError::Disconnected),
                Some((_, since)) if since.elapsed() > LONGEST_DELAY => {
                    Err(RecvTimeoutError::Timeout)
                }
                Some(_) => inbox.recv_timeout(QUIET),
            };
            let is_asked = task.is_ok();
            match task {
                Ok(Task::Update(updates)) => self.add(updates),
                Ok(Task::Confirm(resolver, answers)) => {
                    // The first resolver has parsed the packages that later answers need too.
                    let resolving = resolving.get_or_insert((resolver, Observer::default()));
                    confirmed.extend(confirm(resolving, answers));
                }
                Ok(Task::SaveAhead(key, payload)) => {
                    // A save stores the rest while it links, and reports what fails.
                    if !self.signs.is_save_queued.load(Relaxed)
                        && self.cache.store.put_payload(key, &payload).is_ok()
                    {
                        self.stored.insert(payload.digest());
                    }
                }
                Ok(Task::SavePayload(key, payload)) => {
                    let stored = self.cache.store.put_payload(key, &payload);
                    stored.unwrap_or_else(|error| self.report.miss(Reason::NotSaved, error));
                }
                Ok(Task::Save) | Err(RecvTimeoutError::Timeout) => {
                    // Answers wait for their modules, which the loader may still be serializing.
                    if is_asked && !confirmed.is_empty() {
                        self.add(std::mem::take(&mut confirmed));
                    }
                    self.save();
                    self.trim();
                    self.signs.is_save_queued.store(false, Relaxed);
                    resolving = None;
                }
                Ok(Task::Publish) => self.publish(),
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
        self.save();
        self.trim();
        if let Some(publisher) = self.publisher.take() {
            if self.cache.config.sync || publisher.is_finished() {
                self.report.merge(publisher.join().unwrap_or_default());
            } else {
                self.report.is_unpublished = true;
            }
        }
        self.report
    }

    fn add(&mut self, updates: Vec<Update>) {
        self.unsaved.get_or_insert((Vec::new(), Instant::now())).0.extend(updates);
    }

    /// Whether the program has ended, and waits for nothing but its own local save.
    fn is_in_a_hurry(&self) -> bool {
        self.signs.has_ended.load(Relaxed) && !self.cache.config.sync
    }

    fn save(&mut self) {
        let Some((updates, _)) = self.unsaved.take() else { return };
        let (since, stored) = (Instant::now(), std::mem::take(&mut self.stored));
        let saved = (self.cache.folder)
            .lock(|| !self.is_in_a_hurry() && since.elapsed() < LOCK_TIMEOUT)
            .map_err(Fault::from)
            .and_then(|lock| match lock {
                Some(lock) => save((&self.cache, &*self.engine), &lock, updates, &stored),
                None => save_payloads(&self.cache, &updates).and(Err(Fault::Busy)),
            });
        match saved {
            Ok(is_new) => {
                self.report.linked += u64::from(is_new);
                self.publish();
            }
            Err(fault) => self.report.miss(Reason::NotSaved, fault),
        }
    }

    /// Every publish of a running program starts here.
    fn publish(&mut self) {
        if should_publish(&self.cache) {
            self.follow_up(publish_current);
        }
    }

    fn trim(&mut self) {
        if self.cache.store.has_outgrown(self.cache.config.max_store_size) {
            self.follow_up(|cache, report| cache.trim_store(report));
        }
    }

    /// Queues work that no save waits for. It runs in order, so a trim never removes what an earlier
    /// publish is about to read.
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
