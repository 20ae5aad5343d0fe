//! Decides when bytecode is made again.
//!
//! V8 compiles a function when it is first called, so a cache holds only what its run used. Making
//! all caches again to see whether they have grown would slow every start. It is done when a run
//! has taken far more CPU time than any that made them, which soon stops happening.
//!
//! Below `preheat train` it is always done. Several threads may then have run the same module in
//! different ways, so they save in turns, and the longest bytecode stays.

use std::{
    cell::OnceCell,
    fs::{DirBuilder, File},
    os::unix::fs::DirBuilderExt,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use preheat_proto::{SourceKey, Verified};
use rustix::time::{ClockId, clock_gettime};

use super::Program;
use crate::{code::Code, engine::V8Flags, loader::LOADER_HASH};

/// Where `preheat train` listens, in the folder that `PREHEAT_TRAINER` names.
pub const TRAINER_SOCKET: &str = "socket";

const LEAST_EXTRA_EFFORT: Duration = Duration::from_millis(50);

pub(super) struct Training {
    /// Holds the CPU time, in ms, of the longest run that made bytecode.
    effort_file: PathBuf,
    /// Exists if the program has been seen to change V8's flags.
    flags_file: PathBuf,
    changes_flags: OnceCell<bool>,
    compiling_since: Option<Duration>,
    /// Time that a warm start does not spend.
    spent_compiling: Duration,
    /// The trainer's lock, while this thread saves.
    turn: Option<File>,
    /// Payloads that were replaced by richer ones.
    pub count: u64,
}

fn thread_time() -> Duration {
    clock_gettime(ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}

/// These notes are only hints, so a store that cannot take them loses little.
fn write_note(file: &Path, text: &str) {
    let _ =
        file.parent().map(|folder| DirBuilder::new().recursive(true).mode(0o700).create(folder));
    let _ = fs_err::write(file, text);
}

impl Training {
    pub fn new(engine_folder: &Path) -> Self {
        Self {
            effort_file: engine_folder.join("effort"),
            flags_file: engine_folder.join("changes-flags"),
            changes_flags: OnceCell::new(),
            compiling_since: None,
            spent_compiling: Duration::ZERO,
            turn: None,
            count: 0,
        }
    }

    pub fn begin_compiling(&mut self) {
        self.compiling_since = Some(thread_time());
    }

    pub fn end_compiling(&mut self) {
        self.spent_compiling +=
            self.compiling_since.take().map_or(Duration::ZERO, |at| thread_time() - at);
    }

    pub fn note_changing_flags(&self) {
        if !self.flags_file.exists() {
            write_note(&self.flags_file, "");
        }
    }

    /// Whether bytecode has to be made as each module is compiled. V8 marks it with the flags of
    /// the moment when it is written out, so it is of no use once those have changed.
    pub fn changes_v8_flags(&self) -> bool {
        *self.changes_flags.get_or_init(|| self.flags_file.exists())
    }

    /// Whether this run has done so much that all its bytecode should be made again.
    pub fn is_richer_run(&self) -> bool {
        let Self { effort_file, spent_compiling, .. } = self;
        let effort = thread_time().saturating_sub(*spent_compiling);
        let known = fs_err::read_to_string(effort_file).ok().and_then(|ms| ms.parse().ok());
        let known = known.map(|ms: u32| Duration::from_millis(ms.into()));
        let is_richer =
            known.is_some_and(|known| effort > known + LEAST_EXTRA_EFFORT.max(known / 2));
        if is_richer || known.is_none() {
            write_note(effort_file, &effort.as_millis().to_string());
        }
        is_richer
    }
}

impl Program {
    pub(super) fn has_trainer(&self) -> bool {
        self.thread.settings.config.trainer.is_some()
    }

    /// Waits until no other thread below the trainer is saving.
    pub(super) fn take_turn(&mut self) {
        if let (None, Some(folder)) = (&self.training.turn, &self.thread.settings.config.trainer) {
            let file = File::create(folder.join("lock")).ok();
            self.training.turn = file.filter(|file| file.lock().is_ok());
        }
    }

    pub(super) fn end_turn(&mut self) {
        if let Some(_turn) = self.training.turn.take() {
            self.wait_until_saved();
        }
    }

    /// Below a trainer, the store's payload in place of `made` if it differs only by more bytecode.
    pub(super) fn richest(&mut self, key: SourceKey, made: Arc<Verified>) -> Arc<Verified> {
        let stored = self.has_trainer().then(|| self.session.local_payload(key)).flatten();
        let is_richer = |stored: &Arc<Verified>| {
            let [theirs, ours] = [stored, &made].map(|it| Code::of(it, self.thread.engine, key));
            theirs.zip(ours).is_some_and(|((theirs, _), (ours, _))| {
                (theirs.has_bom, theirs.bound_to, theirs.stripping)
                    == (ours.has_bom, ours.bound_to, ours.stripping)
                    && V8Flags::of(theirs.bytecode) == V8Flags::of(ours.bytecode)
                    && theirs.bytecode.len() > ours.bytecode.len()
            })
        };
        stored.filter(is_richer).unwrap_or(made)
    }

    /// Whether the loader's own bytecode should be made: if there is none, and once more at the end
    /// of a program's first warm start, which calls other functions of the loader than a cold one.
    pub fn should_save_loader(&self, has_bytecode: bool, is_ending: bool) -> bool {
        let note = || self.engine_folder.join(format!("warm-{}", &LOADER_HASH.to_string()[..16]));
        let is_first_warm_run = || self.image.is_some() && File::create_new(note()).is_ok();
        !self.thread.settings.config.read_only
            && ((is_ending && is_first_warm_run()) || !has_bytecode)
    }
}
