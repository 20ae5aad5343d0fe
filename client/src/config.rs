//! Settings, and the environment variables that give them.

use std::{env, fmt, path::PathBuf, time::Duration};

use preheat_proto::Namespace;

/// How a process uses the cache. The default is the user's own store, with no server.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Config {
    /// The local store. `None` switches the cache off: nothing is read and nothing is written.
    pub store: Option<PathBuf>,
    /// The server's URL.
    pub server: Option<String>,
    /// Credentials for the server.
    pub token: Option<Token>,
    /// Code is never shared between namespaces, in the store or on the server.
    pub namespace: Namespace,
    /// How long a start may wait for the server.
    pub timeout: Duration,
    /// Whether publishing must finish before the program does.
    pub sync: bool,
    /// A file to which the process appends its [`crate::Report`], as one line of JSON.
    pub report: Option<PathBuf>,
}

/// A secret, which `Debug` does not show.
#[derive(Clone)]
pub struct Token(pub String);

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(..)")
    }
}

/// A variable that the user has to fix. The program runs all the same.
#[derive(Debug, thiserror::Error)]
#[error("{variable}: {problem}")]
pub struct ConfigProblem {
    variable: &'static str,
    problem: String,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            store: dirs::cache_dir().map(|folder| folder.join("preheat")),
            server: None,
            token: None,
            namespace: Namespace::default(),
            timeout: Duration::from_secs(3),
            sync: false,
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
        let config = Self {
            store: path("PREHEAT_DIR").or(default.store).filter(|_| !is_disabled && !is_misnamed),
            server: variables.parse("PREHEAT_SERVER", |url| {
                crate::sharing::check_address(url).map(|()| url.to_owned())
            }),
            token: variables.parse("PREHEAT_TOKEN", |token| Ok(Token(token.to_owned()))),
            namespace: namespace.unwrap_or_default(),
            timeout: variables.parse("PREHEAT_TIMEOUT_MS", milliseconds).unwrap_or(default.timeout),
            sync: variables.parse("PREHEAT_SYNC", switch).unwrap_or(false),
            report: path("PREHEAT_REPORT"),
        };
        (config, variables.problems)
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

fn switch(value: &str) -> Result<bool, String> {
    match value.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "on" => Ok(true),
        "0" | "false" | "no" | "off" => Ok(false),
        _ => Err(format!("{value:?} is neither 1 nor 0")),
    }
}

fn milliseconds(value: &str) -> Result<Duration, String> {
    let count: u32 = value.parse().map_err(|_| format!("{value:?} is not a number of ms"))?;
    Ok(Duration::from_millis(count.into()))
}
