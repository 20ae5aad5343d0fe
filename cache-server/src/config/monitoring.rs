//! The `[monitoring]` table.

use std::str::FromStr;

use http::Uri;
use serde::Deserialize;

/// What the server tells about itself, and to whom.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MonitoringConfig {
    /// `host:port` for health, metrics and status over HTTP. Without it there are no such pages.
    pub listen: Option<String>,
    /// Where traces and metrics are sent. Without it nothing is sent.
    pub otlp_endpoint: Option<OtlpEndpoint>,
    /// The form of the log. The program that runs the server applies it.
    pub log_format: LogFormat,
    /// How much is logged. That program applies this too.
    pub log_level: LogLevel,
}

/// The form of a log line.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Deserialize,
    strum::EnumString,
    strum::VariantNames
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LogFormat {
    /// A message, and then `key=value` pairs.
    #[default]
    Text,
    /// One JSON object.
    Json,
}

/// The least that is worth a log line.
#[derive(Clone, Copy, Debug, Default, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LogLevel {
    /// Failures of the server.
    Error,
    /// Faults that it gets over.
    Warn,
    /// Calls that fail or are refused.
    #[default]
    Info,
    /// Every call.
    Debug,
}

/// The URL of a receiver of OTLP over gRPC.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub struct OtlpEndpoint(pub(crate) Uri);

impl FromStr for OtlpEndpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_usable =
            |url: &Uri| matches!(url.scheme_str(), Some("http" | "https")) && url.path() == "/";
        text.parse().ok().filter(is_usable).map(Self).ok_or(
            "it has to start with http:// or https:// and have no path, as in \
             http://collector:4317, since the server speaks OTLP over gRPC",
        )
    }
}

impl TryFrom<String> for OtlpEndpoint {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}
