//! `preheat.toml`: the settings that a project shares with all who check it out.
//!
//! A repository is not trusted as the user's variables are. So those win, a server that only the
//! file names is shown no secret, and what it sends stays apart from other projects' code.

use std::os::unix::fs::MetadataExt;

use camino::{Utf8Path, Utf8PathBuf};
use preheat_proto::Namespace;
use serde::{Deserialize, de::DeserializeOwned};

use crate::{Config, ConfigProblem, TlsFiles, TrustedKeys, project::Root, sharing::plain_address};

const NAME: &str = "preheat.toml";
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

/// What a project's `preheat.toml` has added to a [`Config`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProjectFile {
    /// Where it is.
    pub path: Utf8PathBuf,
    /// Whether the user's credentials are unused, because only the file names the server.
    pub withholds_credentials: bool,
    /// The server that it names, unless a variable names another.
    pub(crate) server: Option<String>,
    root: Root,
    exclude: Vec<String>,
}

impl ProjectFile {
    pub(crate) fn has_exclusions(&self) -> bool {
        !self.exclude.is_empty()
    }

    /// A pattern that matches a folder covers all that is in it.
    pub(crate) fn excludes(&self, path: &Utf8Path) -> bool {
        let relative = Utf8Path::new(self.root.relative(path));
        let matches = |pattern: &String| {
            relative.ancestors().any(|part| fast_glob::glob_match(pattern, part.as_str()))
        };
        self.exclude.iter().any(matches)
    }
}

impl Config {
    /// Adds the `preheat.toml` of the project that the real path `folder` lies in. A file that
    /// cannot be used turns the cache off, since it may have named the keys to trust.
    pub fn in_project(mut self, folder: &Utf8Path) -> (Self, Option<ConfigProblem>) {
        // A package that is installed in the project is part of it, even if it has a lockfile.
        let outside_packages = folder.components().take_while(|c| c.as_str() != "node_modules");
        let folder = Utf8PathBuf::from_iter(outside_packages);
        // Most projects have none, and this is cheaper than finding the root.
        let nearest = folder.ancestors().map(|folder| folder.join(NAME)).find(|path| path.exists());
        let Some(path) = nearest.filter(|_| self.store.is_some()) else { return (self, None) };
        let root = Root::of_folder(&folder);
        let read = match root.relative(&path) {
            NAME => self.read_project_file(&path, &folder, root),
            _ if root.contains(&path) => {
                Err(format!("it belongs in the project's root, {}", root.path()))
            }
            _ => Ok(()),
        };
        let Err(problem) = read else { return (self, None) };
        self.store = None;
        (self, Some(ConfigProblem::new(path.as_str(), format!("{problem}; the cache is off"))))
    }

    fn read_project_file(
        &mut self,
        path: &Utf8Path,
        folder: &Utf8Path,
        root: Root,
    ) -> Result<(), String> {
        let Ok(found) = path.metadata() else { return Ok(()) };
        // Anybody can make a project of a shared folder, such as /tmp.
        let code_owner = folder.metadata().map_or(0, |found| found.uid());
        if ![0, rustix::process::geteuid().as_raw(), code_owner].contains(&found.uid()) {
            return Err("it belongs to another user than the project does".into());
        }
        if !found.is_file() || found.len() > MAX_BYTES {
            return Err(format!("it is not a file of at most {} KiB", MAX_BYTES >> 10));
        }
        let bytes = std::fs::read(path).map_err(|error| error.to_string())?;
        let text = str::from_utf8(&bytes).map_err(|_| "it has to be saved as UTF-8")?;
        if let Versioned { version: Some(version @ (0 | 2..)) } = parse(text)? {
            return Err(format!("it is of version {version}, and this release reads version 1"));
        }
        let Written { server, namespace, trusted_keys, exclude, .. } = parse(text)?;

        let server = server.as_deref().map(plain_address).transpose();
        let server = server.map_err(|problem| format!("server: {problem}"))?;
        let namespace = namespace.map(|name| name.parse::<Namespace>()).transpose();
        let namespace = namespace.map_err(|problem| format!("namespace: {problem}"))?;
        let keys =
            (!trusted_keys.is_empty()).then(|| trusted_keys.join(",").parse::<TrustedKeys>());
        let keys = keys.transpose().map_err(|problem| format!("trusted_keys: {problem}"))?;
        let exclude =
            exclude.iter().map(|pattern| plain_pattern(pattern)).collect::<Result<_, _>>()?;

        if let Some(namespace) = namespace.filter(|_| !self.keeps_namespace) {
            self.namespace = namespace;
        }
        if let Some(keys) = keys.filter(|_| self.trusted_keys.is_empty()) {
            self.trusted_keys = keys;
            // The user would be signing whatever the project's keys have let in.
            (self.signing_key, self.signing_key_file) = (None, None);
        }
        let mut withholds_credentials = false;
        if self.server.is_none() && server.is_some() {
            self.server.clone_from(&server);
            withholds_credentials = self.forget_credentials();
        }
        let in_use = self.server.as_deref().and_then(|url| plain_address(url).ok());
        let (path, server) = (path.to_owned(), server.filter(|url| in_use.as_ref() == Some(url)));
        self.project = Some(ProjectFile { path, withholds_credentials, server, root, exclude });
        Ok(())
    }

    /// Says whether there were any.
    fn forget_credentials(&mut self) -> bool {
        let had_any = self.signs()
            || self.token.is_some()
            || self.token_file.is_some()
            || self.tls.key.is_some();
        (self.token, self.token_file, self.outbox) = (None, None, None);
        (self.signing_key, self.signing_key_file) = (None, None);
        self.tls = TlsFiles { ca: self.tls.ca.take(), ..TlsFiles::default() };
        had_any
    }

    /// Whether the project keeps the file at this real path out of the cache.
    pub fn excludes(&self, path: &Utf8Path) -> bool {
        self.project.as_ref().is_some_and(|project| project.excludes(path))
    }
}

/// The whole error would quote the line, which may hold a secret that has no place there.
fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    toml::from_str(text).map_err(|error| {
        let before = error.span().map_or("", |span| &text[..span.start]);
        format!("line {}: {}", before.matches('\n').count() + 1, error.message().trim_end())
    })
}

/// A pattern that matched nothing by mistake would let a file be published.
fn plain_pattern(pattern: &str) -> Result<String, String> {
    let plain = pattern.trim().trim_start_matches("./").trim_matches('/');
    let problem = match plain {
        "" => "it is empty",
        _ if plain.contains('\\') => "divide its folders with /",
        _ if plain.starts_with('!') => "a pattern cannot be negated",
        _ => match fast_glob::validate(plain) {
            Ok(()) => return Ok(plain.into()),
            Err(error) => &error.to_string(),
        },
    };
    Err(format!("exclude: {pattern:?}: {problem}"))
}
