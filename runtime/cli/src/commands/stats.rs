//! `preheat stats`: hit rates and sizes, here and on the server.

use std::process::ExitCode;

use bytesize::ByteSize;
use preheat_client::{Totals, remote::ServerStats};
use serde::Serialize;

use crate::{
    output::{Format, count, time_saved, transforms},
    workplace::Workplace,
};

/// Show the hit rate of recent starts, the time saved, and what the store and the server hold
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat stats --json")]
pub struct Args {
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Stats {
    starts: usize,
    warm_starts: usize,
    modules: u64,
    cached: u64,
    transforms_served: u64,
    transforms_made: u64,
    saved_ms: i64,
    store: Totals,
    server: Option<ServerStats>,
}

pub fn run(Args { format }: Args) -> anyhow::Result<ExitCode> {
    let place = Workplace::here()?;
    let (catalog, has_server) = (place.catalog()?, place.config.server.is_some());
    let ask = || anyhow::Ok(place.remote()?.stats(place.config.background_timeout())?);
    let (server, failure) = match has_server.then(ask).transpose() {
        Ok(server) => (server, None),
        Err(error) => (None, Some(error)),
    };
    let mut starts = catalog.starts();
    starts.retain(|start| !start.is_warming());
    let stats = Stats {
        starts: starts.iter().filter(|s| s.transforms_served + s.transforms_made == 0).count(),
        warm_starts: starts.iter().filter(|s| s.modules > 0 && s.cached == s.modules).count(),
        modules: starts.iter().map(|start| start.modules).sum(),
        cached: starts.iter().map(|start| start.cached).sum(),
        transforms_served: starts.iter().map(|start| start.transforms_served).sum(),
        transforms_made: starts.iter().map(|start| start.transforms_made).sum(),
        saved_ms: starts.iter().map(|start| start.saved_ms).sum(),
        store: catalog.totals(),
        server,
    };
    format.print(&stats, Stats::lines)?;
    failure.map_or(Ok(ExitCode::SUCCESS), Err)
}

impl Stats {
    fn lines(&self) -> Vec<String> {
        let Self { starts, warm_starts, modules, cached, saved_ms, store, server, .. } = self;
        let rate = 100.0 * *cached as f64 / (*modules).max(1) as f64;
        let (programs, payloads) =
            (count(store.programs, "program"), count(store.payloads, "payload"));
        let mut lines = vec![
            format!("starts   {warm_starts} of the last {starts} compiled nothing"),
            format!("modules  {cached} of {modules} were cached ({rate:.1}%)"),
            format!("time     {}", time_saved(*saved_ms)),
            format!("store    {programs} and {payloads} in {}", ByteSize(store.bytes)),
        ];
        if let Some(transforms) = transforms(self.transforms_served, self.transforms_made) {
            lines.insert(2, format!("jest     {transforms}"));
        }
        if let Some(server) = server {
            let (programs, tags) = (count(server.programs, "program"), count(server.tags, "tag"));
            let quota =
                server.quota_bytes.map(|quota| format!("; its quota is {}", ByteSize(quota)));
            let (size, pinned) = (ByteSize(server.bytes), ByteSize(server.pinned_bytes));
            let part = if server.has_bucket { " on one replica's disk" } else { "" };
            let quota = quota.unwrap_or_default();
            lines.push(format!(
                "server   {programs} and {tags} in {size}{part}, {pinned} of it pinned{quota}"
            ));
        }
        lines
    }
}
