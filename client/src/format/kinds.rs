//! The kinds of requests, files and facts that a graph records.

use preheat_proto::{Digest, SourceKey, SourceKind};

/// Which of Node's two algorithms resolves a specifier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Mode {
    /// The specifier is a URL or a package's name, and must name its file exactly.
    Import,
    /// The specifier is a path or a package's name, and may leave out an extension or `/index.js`.
    Require,
}

/// How a file is loaded, as far as its name and its package tell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// An ES module.
    Module,
    /// A CommonJS module.
    CommonJs,
    /// `.js` or no extension, in a package without a `"type"`: the syntax decides.
    Ambiguous,
    /// JSON.
    Json,
    /// Any other extension.
    Other,
    /// TypeScript that is a [`Format::Module`] once its types are stripped.
    TypedModule,
    /// The same for [`Format::CommonJs`].
    TypedCommonJs,
    /// The same for [`Format::Ambiguous`].
    TypedAmbiguous,
}

impl Format {
    /// What a file of this format is without its types.
    pub fn untyped(self) -> Self {
        match self {
            Self::TypedModule => Self::Module,
            Self::TypedCommonJs => Self::CommonJs,
            Self::TypedAmbiguous => Self::Ambiguous,
            other => other,
        }
    }

    /// Whether it has types to be stripped.
    pub fn is_typescript(self) -> bool {
        self != self.untyped()
    }

    /// The key of the payload for a source with this hash. JSON is not compiled, and has none.
    pub(crate) fn key(self, hash: Digest) -> Option<SourceKey> {
        let kind = match self {
            Self::Module => 1,
            Self::CommonJs => 2,
            Self::Ambiguous => 3,
            Self::Other => 4,
            Self::TypedModule => 5,
            Self::TypedCommonJs => 6,
            Self::TypedAmbiguous => 7,
            Self::Json => return None,
        };
        Some(SourceKey { kind: SourceKind(kind), hash })
    }
}

/// What `lstat` finds at a path.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Entry {
    /// Nothing.
    Absent,
    /// A regular file.
    File,
    /// A directory.
    Directory,
    /// A symbolic link, with the text that `readlink` gives.
    Link(String),
}

/// Something that is true of a path in every checkout that a graph fits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Fact {
    /// What `lstat` finds there.
    Is(Entry),
    /// It is a regular file with this hash.
    Content(Digest),
}
