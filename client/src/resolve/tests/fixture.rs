//! A temporary folder, and a view of it that records its answers and checks the resolver's promises.

use std::{collections::BTreeMap, fs, io, os::unix::fs::symlink, sync::Arc};

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::Digest;
use tempfile::TempDir;

use crate::resolve::{Entry, FileContent, FileView, Mode, ResolveError, Resolved, Resolver};

#[derive(Debug, Default)]
pub struct Recorder {
    pub entries: BTreeMap<Utf8PathBuf, Entry>,
    pub digests: BTreeMap<Utf8PathBuf, Digest>,
}

impl Recorder {
    /// Whether the file system would still give every recorded answer.
    pub fn still_holds(&self) -> bool {
        self.entries.iter().all(|(path, entry)| lstat(path) == *entry)
            && self.digests.iter().all(|(path, digest)| {
                fs::read(path).is_ok_and(|bytes| Digest::of(&bytes) == *digest)
            })
    }
}

impl FileView for Recorder {
    fn entry(&mut self, path: &Utf8Path) -> Entry {
        let real_parent = path.parent().unwrap().canonicalize_utf8().unwrap();
        assert!(real_parent.is_dir(), "{path} is below a file");
        assert_eq!(path.as_str(), real_parent.join(path.file_name().unwrap()).as_str());
        let entry = lstat(path);
        self.entries.insert(path.into(), entry.clone());
        entry
    }

    fn read(&mut self, path: &Utf8Path) -> io::Result<Arc<FileContent>> {
        assert_eq!(path.as_str(), path.canonicalize_utf8()?.as_str());
        let bytes = fs::read(path)?;
        let digest = Digest::of(&bytes);
        self.digests.insert(path.into(), digest);
        Ok(Arc::new(FileContent { bytes, digest }))
    }
}

fn lstat(path: &Utf8Path) -> Entry {
    match path.symlink_metadata() {
        Err(_) => Entry::Absent,
        Ok(found) if found.is_symlink() => Entry::Link(path.read_link_utf8().unwrap().into()),
        Ok(found) if found.is_dir() => Entry::Directory,
        Ok(_) => Entry::File,
    }
}

pub fn resolver() -> Resolver {
    Resolver::new(vec!["node".into()])
}

/// In paths, texts and specifiers, `$ROOT` stands for the folder's real path.
pub struct Tree {
    pub root: Utf8PathBuf,
    _folder: TempDir,
}

impl Tree {
    /// Each item is `path` for an empty file, `path = text` or `path -> target`.
    pub fn new(items: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = Utf8PathBuf::try_from(folder.path().canonicalize().unwrap()).unwrap();
        let tree = Self { root, _folder: folder };
        items.iter().for_each(|item| tree.add(item).unwrap());
        tree
    }

    pub fn add(&self, item: &str) -> io::Result<()> {
        let item = item.replace("$ROOT", self.root.as_str());
        let link = item.split_once(" -> ");
        let (path, text) = link.or(item.split_once(" = ")).unwrap_or((&item, ""));
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap())?;
        if link.is_some() { symlink(text, path) } else { fs::write(path, text) }
    }

    pub fn resolve(
        &self,
        importer: &str,
        specifier: &str,
        mode: Mode,
    ) -> (Result<Resolved, ResolveError>, Recorder) {
        let importer = self.root.join(importer);
        fs::create_dir_all(importer.parent().unwrap()).unwrap();
        let specifier = specifier.replace("$ROOT", self.root.as_str());
        let mut view = Recorder::default();
        (resolver().resolve(&mut view, &importer, &specifier, mode), view)
    }

    pub fn error(&self, importer: &str, specifier: &str, mode: Mode) -> ResolveError {
        self.resolve(importer, specifier, mode).0.unwrap_err()
    }

    /// Each case is a specifier, then the file and suffix or the error code that it must give.
    #[track_caller]
    pub fn check(&self, importer: &str, mode: Mode, cases: &[(&str, &str)]) {
        for &(specifier, expected) in cases {
            let found = match self.resolve(importer, specifier, mode).0 {
                Ok(resolved) => format!("{}{}", self.relative(&resolved.path), resolved.suffix),
                Err(error) => error.code().into(),
            };
            assert_eq!(found, expected, "{mode:?} of {specifier:?} in {importer}");
        }
    }

    #[track_caller]
    pub fn check_both(&self, importer: &str, cases: &[(&str, &str)]) {
        self.check(importer, Mode::Import, cases);
        self.check(importer, Mode::Require, cases);
    }

    pub fn relative<'a>(&self, path: &'a Utf8Path) -> &'a str {
        path.strip_prefix(&self.root).unwrap_or(path).as_str()
    }
}
