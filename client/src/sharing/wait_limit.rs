//! How long a start may wait for the server: as long as it would take to load from source.
//!
//! That grows with each file that the program seems to need. Files are found while the start waits,
//! and only as many as it takes to justify waiting on.

use std::{collections::VecDeque, time::Duration};

use camino::{Utf8Path, Utf8PathBuf};
use rustc_hash::FxHashSet;

use super::look_up::leads_to;
use crate::{
    facts::{Source, read_at},
    format::text_of,
    program::Finder,
    scan::MentionKind,
};

/// What Node takes on a fast machine. It is lazy, so other engines take longer.
const COMPILING_A_BYTE: Duration = Duration::from_nanos(15);
const COMPILING_A_MODULE: Duration = Duration::from_micros(30);
/// Resolving and reading a module, which an image spares too.
const FINDING_A_MODULE: Duration = Duration::from_micros(170);
/// Node resolves each static import anew, and takes far longer over it than over a `require`.
const FOLLOWING_AN_IMPORT: Duration = Duration::from_micros(60);
/// Saving the smallest image, which a start without one has to do.
const SAVING: Duration = Duration::from_millis(5);
/// Less than this is not worth even an exchange on loopback.
pub(super) const TINY: Duration = Duration::from_millis(1);

/// The time that a source of this length takes to compile.
pub(super) fn compiling(bytes: u64) -> Duration {
    COMPILING_A_MODULE + COMPILING_A_BYTE * bytes.try_into().unwrap_or(u32::MAX)
}

#[derive(Default)]
pub(super) struct WaitLimit {
    /// The time that the files found so far would take.
    earned: Duration,
    pub waited: Duration,
    counted: FxHashSet<Utf8PathBuf>,
    unread: VecDeque<Utf8PathBuf>,
}

impl WaitLimit {
    pub fn left(&self) -> Duration {
        self.estimate().saturating_sub(self.waited)
    }

    /// How long loading from source would take, as far as is known.
    pub fn estimate(&self) -> Duration {
        SAVING + self.earned
    }

    /// Adds a file that has to be loaded. Its size is enough, so a large one is seldom read.
    pub fn count(&mut self, path: &Utf8Path) {
        if self.counted.insert(path.into()) {
            let bytes = path.metadata().map_or(0, |found| found.len());
            self.earned += FINDING_A_MODULE + compiling(bytes);
            self.unread.push_back(path.into());
        }
    }

    /// Adds a source whose specifiers have been followed already.
    pub fn count_read(&mut self, source: &Source) {
        if self.counted.insert(source.path().into()) {
            self.earned += compiling(source.text.len() as u64);
        }
    }

    /// Adds what one more file leads to. False if there is none.
    pub fn search(&mut self, finder: &mut Finder) -> bool {
        let Some(path) = self.unread.pop_front() else { return false };
        if path.extension() != Some("json")
            && let Ok((bytes, _)) = read_at(path.as_str())
        {
            for (place, kind) in leads_to(&path, &text_of(&bytes), finder) {
                if kind == MentionKind::Import {
                    self.earned += FOLLOWING_AN_IMPORT;
                }
                self.count(&finder.path(&place));
            }
        }
        true
    }

    /// Whether all that the program seems to need is a [`TINY`].
    pub fn is_tiny(&mut self, finder: &mut Finder) -> bool {
        while self.earned < TINY && self.search(finder) {}
        self.earned < TINY
    }
}
