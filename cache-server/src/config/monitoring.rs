//! The `[monitoring]` table.

use serde::Deserialize;

use super::Endpoint;

/// What the server tells about itself, and to whom.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MonitoringConfig {
    /// `host:port` for health, metrics and status over HTTP. Without it there are no such pages.
    pub listen: Option<String>,
    /// A receiver of traces and metrics, in OTLP over gRPC. Without it nothing is sent.
    pub otlp_endpoint: Option<Endpoint>,
    /// The form of the log. The program that runs the server applies it.
    pub log_format: LogFormat,
    /// How much is logged. That program applies this too.
    pub log_level: LogLevel,
}

/// The form of a log line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[derive(strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LogFormat {
    /// A message, and then `key=value` pairs.
    #[default]
    Text,
    /// One JSON object.
    Json,
}

/// How much is logged. Each level includes those before it.
#[derive(Clone, Copy, Debug, Default, Deserialize, strum::EnumString, strum::VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum LogLevel {
    /// Failures of the server.
    Error,
    /// Faults that it recovers from.
    Warn,
    /// Calls that fail or are refused.
    #[default]
    Info,
    /// Every call.
    Debug,
}
