//! What `preheat serve` writes to standard error.

use std::io::{self, Write};

use preheat_cache_server::{LogFormat, LogLevel, MonitoringConfig, Server};
use tracing::Level;
use tracing_subscriber::{filter::Targets, layer::SubscriberExt, util::SubscriberInitExt};

/// The target of the line that gives the addresses, which no level hides.
const ANNOUNCEMENT: &str = "announcement";

pub fn start(config: &MonitoringConfig) {
    let level = match config.log_level {
        LogLevel::Error => Level::ERROR,
        LogLevel::Warn => Level::WARN,
        LogLevel::Info => Level::INFO,
        LogLevel::Debug => Level::DEBUG,
    };
    // Libraries get to say only what is wrong.
    let filter = Targets::new().with_default(level.min(Level::WARN));
    let filter = filter.with_targets([("preheat", level), (ANNOUNCEMENT, Level::INFO)]);
    let log = tracing_subscriber::fmt().with_writer(io::stderr).with_target(false);
    let log = log.with_max_level(Level::DEBUG).log_internal_errors(false);
    match config.log_format {
        LogFormat::Text => log.finish().with(filter).init(),
        LogFormat::Json => log.json().flatten_event(true).finish().with(filter).init(),
    }
}

pub fn announce(server: &Server, format: LogFormat) -> io::Result<()> {
    let url = server.url();
    let monitoring = server.monitoring_address().map(|address| format!("http://{address}"));
    if format == LogFormat::Json {
        tracing::info!(target: ANNOUNCEMENT, url, monitoring, "listening");
        return Ok(());
    }
    let monitoring = monitoring.map(|url| format!("preheat: monitoring on {url}\n"));
    // One write, so that a reader never sees half an address.
    let lines = format!("preheat: listening on {url}\n{}", monitoring.unwrap_or_default());
    io::stderr().write_all(lines.as_bytes())
}
