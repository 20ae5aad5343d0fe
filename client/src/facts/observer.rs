//! The resolver's view of the file system, which notes what each answer rests on.

use std::{io, sync::Arc};

use camino::Utf8Path;
use preheat_proto::Digest;
use rustc_hash::FxHashMap;

use super::{Observation, entry_at, read_at};
use crate::{
    format::{Entry, Fact},
    os::stamp_at,
    resolve::{FileContent, FileView},
};

struct ReadFile {
    content: Arc<FileContent>,
    seen: Arc<Observation>,
    is_current: bool,
}

/// Asks the file system about each path once per moment.
#[derive(Default)]
pub(crate) struct Observer {
    entries: FxHashMap<String, Arc<Observation>>,
    files: FxHashMap<String, ReadFile>,
    trail: Vec<Arc<Observation>>,
    /// A read failed. No fact says that, so the answer cannot be kept.
    trail_has_gap: bool,
}

impl Observer {
    /// Forgets what may have changed since.
    pub fn next_moment(&mut self) {
        self.entries.clear();
        self.files.values_mut().for_each(|file| file.is_current = false);
    }

    /// Runs `question`, and gives the facts that its answer rests on, if facts can say it all.
    pub fn trace<T>(
        &mut self,
        question: impl FnOnce(&mut Self) -> T,
    ) -> (T, Option<Vec<Arc<Observation>>>) {
        self.trail.clear();
        self.trail_has_gap = false;
        let answer = question(self);
        (answer, (!self.trail_has_gap).then(|| std::mem::take(&mut self.trail)))
    }

    fn note(&mut self, seen: Arc<Observation>) {
        // A file's content implies that it is a file, so one fact per path is enough.
        match self.trail.iter_mut().find(|noted| noted.path.as_str() == seen.path.as_str()) {
            Some(noted) if matches!(seen.fact, Fact::Content(_)) => *noted = seen,
            Some(_) => {}
            None => self.trail.push(seen),
        }
    }

    fn current_file(&mut self, path: &Utf8Path) -> io::Result<&ReadFile> {
        let is_current = self.files.get_mut(path.as_str()).is_some_and(|file| {
            let stamp = || stamp_at(path.as_str());
            file.is_current =
                file.is_current || file.seen.stamp.is_some_and(|s| Some(s) == stamp());
            file.is_current
        });
        if !is_current {
            let (bytes, stamp) = read_at(path.as_str())?;
            let digest = Digest::of(&bytes);
            let seen = Observation { path: path.into(), fact: Fact::Content(digest), stamp };
            let content = Arc::new(FileContent { bytes, digest });
            let file = ReadFile { content, seen: Arc::new(seen), is_current: true };
            self.files.insert(path.as_str().into(), file);
        }
        Ok(&self.files[path.as_str()])
    }
}

impl FileView for Observer {
    fn entry(&mut self, path: &Utf8Path) -> Entry {
        let seen = self.entries.get(path.as_str()).cloned().unwrap_or_else(|| {
            let fact = Fact::Is(entry_at(path.as_str()));
            let seen = Arc::new(Observation { path: path.into(), fact, stamp: None });
            self.entries.insert(path.as_str().into(), seen.clone());
            seen
        });
        let entry = match &seen.fact {
            Fact::Is(entry) => entry.clone(),
            Fact::Content(_) => Entry::File,
        };
        self.note(seen);
        entry
    }

    fn read(&mut self, path: &Utf8Path) -> io::Result<Arc<FileContent>> {
        let file = self.current_file(path).map(|file| (file.content.clone(), file.seen.clone()));
        let (content, seen) = file.inspect_err(|_| self.trail_has_gap = true)?;
        self.note(seen);
        Ok(content)
    }
}
