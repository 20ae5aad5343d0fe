//! Why a specifier leads to no file.

use std::io;

use camino::{Utf8Path, Utf8PathBuf};

use super::Mode;

/// Why a specifier leads to no file. The caller adds the importer and the line.
///
/// Programs that probe for optional dependencies look for "Cannot find module" and "Cannot find
/// package" in a message, so those messages start as Node's do.
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "each message explains its fields")]
pub enum ResolveError {
    /// One of Node's own modules, as it was written: `fs` or `node:fs`.
    #[error("'{0}' is built into Node")]
    Builtin(String),

    /// The path that an import, `"exports"` or `"imports"` spells out does not exist.
    #[error("Cannot find module '{path}'")]
    NoSuchFile { path: Utf8PathBuf, suffix: String, mode: Mode },

    /// None of the paths that `require` tries exists.
    #[error("Cannot find module '{specifier}'")]
    NoCandidate { specifier: String },

    /// No `node_modules` has the package that an import names.
    #[error("Cannot find package '{name}' in any node_modules from {from} upward")]
    NoSuchPackage { name: String, from: Utf8PathBuf, mode: Mode },

    /// A package without `"exports"` has no file to start from.
    #[error("Cannot find module '{package}': neither its \"main\" nor an index.js names a file")]
    NoEntryPoint { package: Utf8PathBuf, mode: Mode },

    /// An import names a directory.
    #[error("'{path}' names a directory, and only files can be imported")]
    DirectoryImport { path: Utf8PathBuf, suffix: String },

    /// `"exports"` hides the subpath, at least under these conditions.
    #[error("the \"exports\" of {package_json} give no target for '{subpath}'")]
    NotExported { subpath: String, package_json: Utf8PathBuf },

    /// `"imports"` lacks the `#name`, or the importer is in no package.
    #[error(
        "the \"imports\" of {} give no target for '{specifier}'",
        package_json.as_deref().map_or("a file without a package.json", Utf8Path::as_str)
    )]
    ImportNotDefined { specifier: String, package_json: Option<Utf8PathBuf> },

    /// A target in `"exports"` or `"imports"` is not allowed.
    #[error("{package_json} maps '{key}' to {target}, which is not a './' path within the package")]
    InvalidTarget { key: String, target: String, package_json: Utf8PathBuf },

    /// A `package.json` is not JSON, or breaks Node's rules.
    #[error("{package_json} is invalid: {cause}")]
    InvalidPackageJson { package_json: Utf8PathBuf, cause: String },

    /// A `package.json` exists but could not be read.
    #[error("cannot read {package_json}: {cause}")]
    UnreadablePackageJson { package_json: Utf8PathBuf, cause: io::Error },

    /// The specifier is malformed.
    #[error("'{specifier}' is not a valid specifier: {cause}")]
    InvalidSpecifier { specifier: String, cause: &'static str },

    /// The specifier is a URL, but not of a file.
    #[error("cannot import a '{scheme}:' URL: only 'file:' URLs are supported")]
    UnsupportedScheme { scheme: String },

    /// The specifier is the URL of a file on another machine.
    #[error("cannot import a file from the host '{host}'")]
    RemoteFile { host: String },
}

impl ResolveError {
    /// The `code` of the error that Node throws.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Builtin(_) => "ERR_UNKNOWN_BUILTIN_MODULE",
            Self::NoSuchFile { mode, .. }
            | Self::NoSuchPackage { mode, .. }
            | Self::NoEntryPoint { mode, .. } => match mode {
                Mode::Import => "ERR_MODULE_NOT_FOUND",
                Mode::Require => "MODULE_NOT_FOUND",
            },
            Self::NoCandidate { .. } => "MODULE_NOT_FOUND",
            Self::DirectoryImport { .. } => "ERR_UNSUPPORTED_DIR_IMPORT",
            Self::NotExported { .. } => "ERR_PACKAGE_PATH_NOT_EXPORTED",
            Self::ImportNotDefined { .. } => "ERR_PACKAGE_IMPORT_NOT_DEFINED",
            Self::InvalidTarget { .. } => "ERR_INVALID_PACKAGE_TARGET",
            Self::InvalidPackageJson { .. } | Self::UnreadablePackageJson { .. } => {
                "ERR_INVALID_PACKAGE_CONFIG"
            }
            Self::InvalidSpecifier { .. } => "ERR_INVALID_MODULE_SPECIFIER",
            Self::UnsupportedScheme { .. } => "ERR_UNSUPPORTED_ESM_URL_SCHEME",
            Self::RemoteFile { .. } => "ERR_INVALID_FILE_URL_HOST",
        }
    }

    /// The path and suffix of an import that names no file, which `import.meta.resolve` still
    /// returns. The path may name a directory, and keeps a trailing slash.
    pub fn missing_path(&self) -> Option<(&Utf8Path, &str)> {
        match self {
            Self::NoSuchFile { path, suffix, mode: Mode::Import }
            | Self::DirectoryImport { path, suffix } => Some((path, suffix)),
            _ => None,
        }
    }

    pub(super) fn invalid_specifier(specifier: &str, cause: &'static str) -> Self {
        Self::InvalidSpecifier { specifier: specifier.into(), cause }
    }
}
