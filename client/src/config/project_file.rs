//! Reads one `preheat.toml`: the settings that a project shares with all who check it out.

use std::{io::ErrorKind, os::unix::fs::MetadataExt};

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::Namespace;
use serde::{Deserialize, de::DeserializeOwned};
use walkdir::WalkDir;

use super::patterns::{self, Rule};
use super::{ConfigProblem, TrustedKeys};

const MAX_BYTES: u64 = 64 << 10;

#[derive(Deserialize)]
struct Versioned {
    version: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    #[serde(rename = "version")]
    _version: Option<u32>,
    server: Option<String>,
    namespace: Option<String>,
    #[serde(default)]
    trusted_keys: Vec<String>,
    #[serde(default)]
    exclude: Vec<String>,
}

/// What a `preheat.toml` says.
#[derive(Debug)]
pub struct ProjectFile {
    pub(super) path: Utf8PathBuf,
    pub(super) owner: u32,
    /// As it was written.
    pub(super) server: Option<String>,
    pub(super) namespace: Option<Namespace>,
    pub(super) trusted_keys: TrustedKeys,
    exclude: Vec<Rule>,
}

impl ProjectFile {
    /// The file's name.
    pub const NAME: &str = "preheat.toml";

    /// Reads the one in the folder with this real path, if there is one.
    pub fn in_folder(folder: &Utf8Path) -> Result<Option<Self>, ConfigProblem> {
        let path = folder.join(Self::NAME);
        // A link that leads nowhere is a file that cannot be read, not an absent one.
        let read = match path.symlink_metadata() {
            Err(error)
                if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            _ => Self::read(&path, folder),
        };
        read.map(Some).map_err(|problem| ConfigProblem::new(path.as_str(), problem))
    }

    fn read(path: &Utf8Path, folder: &Utf8Path) -> Result<Self, String> {
        let found = path.metadata().map_err(|error| error.to_string())?;
        if !found.is_file() || found.len() > MAX_BYTES {
            return Err(format!("it is not a file of at most {} KiB", MAX_BYTES >> 10));
        }
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let text = str::from_utf8(&bytes).map_err(|_| "it has to be saved as UTF-8")?;
        if let Versioned { version: Some(version @ (0 | 2..)) } = parse(text)? {
            return Err(format!("it is of version {version}, and this release reads version 1"));
        }
        let Written { server, namespace, trusted_keys, exclude, .. } = parse(text)?;

        let namespace = namespace.map(|name| name.trim().parse::<Namespace>()).transpose();
        let keys =
            (!trusted_keys.is_empty()).then(|| trusted_keys.join(",").parse::<TrustedKeys>());
        let keys = keys.transpose().map_err(|problem| format!("trusted_keys: {problem}"))?;
        let exclude = exclude.iter().map(|pattern| Rule::parse(pattern, folder));
        Ok(Self {
            path: path.to_owned(),
            owner: found.uid(),
            server,
            namespace: namespace.map_err(|problem| format!("namespace: {problem}"))?,
            trusted_keys: keys.unwrap_or_default(),
            exclude: exclude.collect::<Result<_, _>>()?,
        })
    }

    /// Where it is.
    pub fn path(&self) -> &Utf8Path {
        &self.path
    }

    pub(super) fn folder(&self) -> &Utf8Path {
        self.path.parent().expect("it was found in a folder")
    }

    pub(crate) fn has_exclusions(&self) -> bool {
        !self.exclude.is_empty()
    }

    /// Whether its patterns exclude the file at this real path.
    pub(crate) fn excludes(&self, path: &Utf8Path) -> bool {
        self.relative(path.as_str()).is_some_and(|path| patterns::exclude(&self.exclude, path))
    }

    fn relative<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(self.path.as_str().strip_suffix(Self::NAME)?)
    }

    /// The patterns that match no file. This may take a look at every file below it.
    pub fn idle_patterns(&self) -> Vec<&str> {
        let mut idle = Vec::from_iter(&self.exclude);
        let mut entries = WalkDir::new(self.folder()).into_iter().flatten();
        while !idle.is_empty()
            && let Some(entry) = entries.next()
        {
            // Modules go by their real paths, so a match with a link excludes nothing.
            let path = entry.path().to_str().filter(|_| entry.file_type().is_file());
            if let Some(path) = path.and_then(|path| self.relative(path)) {
                idle.retain(|rule| !rule.concerns(path));
            }
        }
        idle.into_iter().map(|rule| &*rule.written).collect()
    }
}

/// The whole error would quote the line, which may hold a secret that has no place there.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().map_or("", |span| &text[..span.start]);
        format!("line {}: {}", before.matches('\n').count() + 1, error.message().trim_end())
    })
}
