//! Settings, and the environment variables that give them.

use std::{
    env, io,
    path::{self, Path, PathBuf},
    time::Duration,
};

use preheat_proto::{Namespace, Token};

use crate::{TrustedKeys, source::text_of};

const TOKEN_FILE: &str = "PREHEAT_TOKEN_FILE";
const SIGNING_KEY_FILE: &str = "PREHEAT_SIGNING_KEY_FILE";
const TLS_CA: &str = "PREHEAT_TLS_CA";
const TLS_CERT: &str = "PREHEAT_TLS_CERT";
const TLS_KEY: &str = "PREHEAT_TLS_KEY";

/// How a process uses the cache. The default is the user's own store, with no server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The local store. `None` switches the cache off: nothing is read and nothing is written.
    pub store: Option<PathBuf>,
    /// The most bytes that the local store should take.
    pub max_store_size: u64,
    /// The server's URL.
    pub server: Option<String>,
    /// Credentials for the server.
    pub token: Option<Token>,
    /// A file that holds the token, if `token` is `None`. It is read only when it is needed.
    pub token_file: Option<PathBuf>,
    /// How an `https` server is checked, and what it is shown.
    pub tls: TlsFiles,
    /// If there are any, nothing is loaded from the server unless one of them signed it.
    pub trusted_keys: TrustedKeys,
    /// The secret that signs what is published. It needs `trusted_keys`.
    pub signing_key: Option<Token>,
    /// A file that holds that secret, if `signing_key` is `None`.
    pub signing_key_file: Option<PathBuf>,
    /// Where a process with no secrets names the programs that another is to publish for it.
    pub outbox: Option<PathBuf>,
    /// Code is never shared between namespaces, in the store or on the server.
    pub namespace: Namespace,
    /// How long a start may wait for the server.
    pub timeout: Duration,
    /// The trace that calls to the server are part of.
    pub trace: TraceContext,
    /// Whether publishing must finish before the program does.
    pub sync: bool,
    /// Whether an engine with a resolver of its own is to use that, and check each replay against it.
    pub verify: bool,
    /// A file to which the process appends its [`crate::Report`], as one line of JSON.
    pub report: Option<PathBuf>,
}

/// PEM files for an `https` server.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TlsFiles {
    /// The authorities that may vouch for the server, in place of the system's.
    pub ca: Option<PathBuf>,
    /// The client's certificate chain, for mutual TLS.
    pub cert: Option<PathBuf>,
    /// Its private key.
    pub key: Option<PathBuf>,
}

/// A W3C trace context, which the client passes on unread.
#[derive(Clone, Debug, Default)]
pub struct TraceContext {
    /// The value of `traceparent`.
    pub parent: Option<String>,
    /// The value of `tracestate`.
    pub state: Option<String>,
}

/// A variable that the user has to fix. The program runs all the same.
#[derive(Debug, thiserror::Error)]
#[error("{variable}: {problem}")]
pub struct ConfigProblem {
    /// The variable's name.
    pub variable: &'static str,
    problem: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            store: dirs::cache_dir().map(|folder| folder.join("preheat")),
            max_store_size: 2 << 30,
            server: None,
            token: None,
            token_file: None,
            tls: TlsFiles::default(),
            trusted_keys: TrustedKeys::default(),
            signing_key: None,
            signing_key_file: None,
            outbox: None,
            namespace: Namespace::default(),
            timeout: Duration::from_secs(3),
            trace: TraceContext::default(),
            sync: false,
            verify: false,
            report: None,
        }
    }
}

impl Config {
    /// Reads the `PREHEAT_*` variables. An empty one counts as unset.
    pub fn from_env() -> (Self, Vec<ConfigProblem>) {
        let mut variables = Variables::default();
        let default = Self::default();
        let is_disabled = variables.parse("PREHEAT_DISABLE", switch).unwrap_or(false);
        let namespace = variables.parse("PREHEAT_NAMESPACE", |name| {
            name.parse::<Namespace>().map_err(|error| format!("{error}; the cache is off"))
        });
        // Falling back to the default namespace would run other people's code.
        let is_misnamed = namespace.is_none() && path("PREHEAT_NAMESPACE").is_some();
        let trusted_keys = variables.parse("PREHEAT_TRUSTED_KEYS", |keys| {
            keys.parse::<TrustedKeys>().map_err(|error| format!("{error}; the cache is off"))
        });
        // So would falling back to no keys.
        let is_misnamed =
            is_misnamed || (trusted_keys.is_none() && path("PREHEAT_TRUSTED_KEYS").is_some());
        let config = Self {
            store: path("PREHEAT_DIR").or(default.store).filter(|_| !is_disabled && !is_misnamed),
            max_store_size: variables
                .parse("PREHEAT_DIR_MAX_SIZE", size)
                .unwrap_or(default.max_store_size),
            server: variables.parse("PREHEAT_SERVER", |url| {
                crate::sharing::check_address(url).map(|()| url.to_owned())
            }),
            token: variables.parse("PREHEAT_TOKEN", |token| Ok(Token(token.to_owned()))),
            token_file: absolute(TOKEN_FILE),
            tls: TlsFiles {
                ca: absolute(TLS_CA),
                cert: absolute(TLS_CERT),
                key: absolute(TLS_KEY),
            },
            trusted_keys: trusted_keys.unwrap_or_default(),
            signing_key: variables.parse("PREHEAT_SIGNING_KEY", |key| Ok(Token(key.to_owned()))),
            signing_key_file: absolute(SIGNING_KEY_FILE),
            outbox: path("PREHEAT_OUTBOX"),
            namespace: namespace.unwrap_or_default(),
            timeout: variables.parse("PREHEAT_TIMEOUT_MS", milliseconds).unwrap_or(default.timeout),
            trace: TraceContext {
                parent: env::var("TRACEPARENT").ok(),
                state: env::var("TRACESTATE").ok(),
            },
            sync: variables.parse("PREHEAT_SYNC", switch).unwrap_or(false),
            verify: variables.parse("PREHEAT_VERIFY", switch).unwrap_or(false),
            report: path("PREHEAT_REPORT"),
        };
        if config.signs() && config.trusted_keys.is_empty() {
            let problem = "signing needs PREHEAT_TRUSTED_KEYS too, so nothing is published".into();
            variables.problems.push(ConfigProblem { variable: "PREHEAT_SIGNING_KEY", problem });
        }
        (config, variables.problems)
    }

    /// The token, from its file if need be.
    pub fn read_token(&self) -> io::Result<Option<Token>> {
        secret(&self.token, &self.token_file)
    }

    pub(crate) fn read_signing_key(&self) -> io::Result<Option<Token>> {
        secret(&self.signing_key, &self.signing_key_file)
    }

    /// The part of the local store that this namespace has under these trusted keys.
    pub(crate) fn partition(&self) -> Namespace {
        self.trusted_keys.partition(&self.namespace)
    }

    /// How long an exchange may take that no start waits for, such as a publish.
    pub fn patience(&self) -> Duration {
        self.timeout * 10
    }

    /// Whether the keys allow publishing. Unsigned code would replace what is signed, and a signer
    /// that checks nothing would put its name to whatever the server had sent it.
    pub(crate) fn keys_allow_publishing(&self) -> bool {
        self.signs() != self.trusted_keys.is_empty()
    }

    /// Whether a signing key is set.
    pub fn signs(&self) -> bool {
        self.signing_key.is_some() || self.signing_key_file.is_some()
    }

    /// The variables that name files of credentials, for a process that starts in another folder.
    pub fn credential_files(&self) -> impl Iterator<Item = (&'static str, &Path)> {
        let files = [
            (TOKEN_FILE, &self.token_file),
            (SIGNING_KEY_FILE, &self.signing_key_file),
            (TLS_CA, &self.tls.ca),
            (TLS_CERT, &self.tls.cert),
            (TLS_KEY, &self.tls.key),
        ];
        files.into_iter().filter_map(|(variable, file)| Some((variable, file.as_deref()?)))
    }
}

fn secret(given: &Option<Token>, file: &Option<PathBuf>) -> io::Result<Option<Token>> {
    match (given, file) {
        (None, Some(file)) => Ok(Some(Token(text_of(&fs_err::read(file)?).trim().into()))),
        _ => Ok(given.clone()),
    }
}

#[derive(Default)]
struct Variables {
    problems: Vec<ConfigProblem>,
}

impl Variables {
    fn parse<T>(
        &mut self,
        variable: &'static str,
        parse: impl FnOnce(&str) -> Result<T, String>,
    ) -> Option<T> {
        let value = env::var_os(variable).filter(|value| !value.is_empty())?;
        parse(value.to_string_lossy().trim())
            .map_err(|problem| self.problems.push(ConfigProblem { variable, problem }))
            .ok()
    }
}

fn path(variable: &str) -> Option<PathBuf> {
    env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// For a file that is read later, by when the program may have changed its folder.
fn absolute(variable: &str) -> Option<PathBuf> {
    path(variable).map(|file| path::absolute(&file).unwrap_or(file))
}

fn switch(value: &str) -> Result<bool, String> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(format!("{value:?} is neither 1 nor 0")),
    }
}

fn size(value: &str) -> Result<u64, String> {
    let size = value.parse::<bytesize::ByteSize>();
    Ok(size.map_err(|_| format!("{value:?} is not a size such as 500MB or 2GiB"))?.as_u64())
}

fn milliseconds(value: &str) -> Result<Duration, String> {
    let count: u32 = value.parse().map_err(|_| format!("{value:?} is not a number of ms"))?;
    Ok(Duration::from_millis(count.into()))
}
