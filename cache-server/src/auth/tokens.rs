//! The tokens file, which holds no secret.
//!
//! ```toml
//! [ci]
//! hash = "64 hexadecimal digits"
//! read = ["main"]
//! write = ["pr-*"]
//! ```

use std::{
    collections::{BTreeMap, HashMap},
    fs::File,
    io::{self, Write},
    os::unix::fs::OpenOptionsExt,
    path::{Path, PathBuf},
    sync::{Arc, Mutex},
};

use preheat_proto::{Digest, Namespace, Token};
use serde::Deserialize;

use crate::{Pattern, ServerError, locks::lock, methods::Right};

/// The namespaces on which a token has each right.
#[derive(Clone, Debug, Default)]
pub struct Grants {
    /// It may fetch and look up.
    pub read: Vec<Pattern>,
    /// It may also publish.
    pub write: Vec<Pattern>,
    /// It may make every call.
    pub admin: Vec<Pattern>,
}

impl Grants {
    fn by_right(&self) -> [(Right, &[Pattern]); 3] {
        [(Right::Read, &self.read), (Right::Write, &self.write), (Right::Admin, &self.admin)]
    }

    /// The highest right on `namespace`.
    pub(super) fn on(&self, namespace: &Namespace) -> Option<Right> {
        let applies = |patterns: &[Pattern]| patterns.iter().any(|p| p.matches(namespace));
        self.by_right().into_iter().rfind(|(_, patterns)| applies(patterns)).map(|(right, _)| right)
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Entry {
    hash: String,
    read: Vec<Pattern>,
    write: Vec<Pattern>,
    admin: Vec<Pattern>,
}

pub(super) struct Holder {
    pub name: String,
    pub grants: Grants,
}

type ByFingerprint = HashMap<Digest, Arc<Holder>>;

fn parse(text: &str) -> Result<ByFingerprint, String> {
    // The full error quotes its line, where someone may have pasted a token.
    let entries: BTreeMap<String, Entry> = toml::from_str(text).map_err(|error| {
        let before = text.bytes().take(error.span().unwrap_or_default().start);
        format!("line {}: {}", before.filter(|&byte| byte == b'\n').count() + 1, error.message())
    })?;
    let mut tokens = HashMap::new();
    for (name, Entry { hash, read, write, admin }) in entries {
        let hash = Digest::from_hex(&hash)
            .ok_or_else(|| format!("the hash of {name} is not 64 hexadecimal digits"))?;
        let holder = Holder { name: name.clone(), grants: Grants { read, write, admin } };
        if tokens.insert(hash, Arc::new(holder)).is_some() {
            return Err(format!("{name} has the hash of another token"));
        }
    }
    Ok(tokens)
}

pub(super) struct TokenFile {
    path: PathBuf,
    /// The file's text when it was last read, or why that failed, and the tokens found in it.
    last: Mutex<(Result<String, String>, ByFingerprint)>,
}

impl TokenFile {
    pub fn open(path: &Path) -> Result<Self, ServerError> {
        let text = std::fs::read_to_string(path).map_err(|error| ServerError::file(path, error))?;
        let tokens = parse(&text).map_err(|problem| ServerError::file(path, problem))?;
        Ok(Self { path: path.into(), last: Mutex::new((Ok(text), tokens)) })
    }

    /// Reads the small file each time, so that a token is dead the moment that it is removed.
    pub fn holder_of(&self, token: &Token) -> Option<Arc<Holder>> {
        let text = std::fs::read_to_string(&self.path).map_err(|error| error.to_string());
        let mut last = lock(&self.last);
        if last.0 != text {
            // Keeping the old list would keep alive a token that the edit was meant to remove.
            let tokens = text.clone().and_then(|text| parse(&text)).unwrap_or_else(|problem| {
                let error = ServerError::file(&self.path, problem);
                tracing::error!("every token is refused: {error}");
                HashMap::new()
            });
            *last = (text, tokens);
        }
        // The time that this takes can reveal something of a hash, but nothing of a token.
        last.1.get(&token.fingerprint()).cloned()
    }
}

/// Makes a token and adds its hash to the tokens file, which is created if it is absent.
pub fn create_token(file: &Path, name: &str, grants: &Grants) -> Result<Token, ServerError> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
    if name.is_empty() || !name.bytes().all(is_plain) {
        return Err(ServerError::Settings("a token's name has only letters, digits, '-' and '_'"));
    }
    append(file, name, grants).map_err(|error| ServerError::file(file, error))
}

fn append(path: &Path, name: &str, grants: &Grants) -> io::Result<Token> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    let token = Token::from_random(random);

    let mut entry = format!("\n[{name}]\nhash = \"{}\"\n", token.fingerprint());
    for (right, patterns) in grants.by_right().into_iter().filter(|(_, list)| !list.is_empty()) {
        entry += &format!("{right} = {:?}\n", Vec::from_iter(patterns.iter().map(Pattern::as_str)));
    }

    let mut file = File::options().read(true).append(true).create(true).mode(0o644).open(path)?;
    file.lock()?;
    let text = io::read_to_string(&file)?;
    parse(&text).map_err(io::Error::other)?;
    parse(&(text + &entry)).map_err(|_| io::Error::other(format!("it has {name} already")))?;
    file.write_all(entry.as_bytes())?;
    file.sync_data()?;

    // A client that has the read-only form knows not to publish, without asking the server.
    let only_reads = grants.write.is_empty() && grants.admin.is_empty();
    Ok(if only_reads { token.read_only() } else { token })
}
