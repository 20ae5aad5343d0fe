//! `preheat doctor`: checks each part of the set-up.

use std::process::ExitCode;

use anyhow::{Context, bail, ensure};
use bytesize::ByteSize;
use preheat_client::{Config, Reason, remote::SigningKey};
use serde::Serialize;

use crate::{
    output::{Format, count, status_of_check},
    probe::Probe,
    workplace::Workplace,
};

/// Check the project, the engine, the keys, the store and the server; exit with 3 if one is at fault
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat doctor --json")]
pub struct Args {
    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Check {
    of: &'static str,
    ok: bool,
    finding: String,
}

pub fn run(Args { format }: Args) -> anyhow::Result<ExitCode> {
    let (place, problems) = Workplace::with_problems()?;
    let probe = Probe::run(&place, &[]);
    let problems = Vec::from_iter(problems.iter().map(ToString::to_string)).join("; ");
    let findings = [
        (
            "settings",
            if problems.is_empty() {
                Ok("all valid".into())
            } else {
                Err(anyhow::anyhow!(problems))
            },
        ),
        ("project", Ok(project(&place))),
        ("store", store(&place)),
        ("node", node(&probe)),
        ("other tools", conflicts(&place, probe.as_ref().ok())),
        ("keys", keys(&place.config)),
        ("server", server(&place)),
    ];
    let checks = findings.map(|(of, finding)| Check {
        of,
        ok: finding.is_ok(),
        finding: finding.unwrap_or_else(|error| format!("{error:#}")),
    });
    let line = |Check { of, ok, finding }: &Check| {
        format!("{:5} {of:12} {finding}", if *ok { "ok" } else { "FAULT" })
    };
    format.print(&checks, |checks| checks.iter().map(line).collect())?;
    Ok(status_of_check(checks.iter().all(|check| check.ok)))
}

fn project(Workplace { root, config }: &Workplace) -> String {
    format!("{root}{}", if config.project.is_some() { ", with a preheat.toml" } else { "" })
}

fn store(place: &Workplace) -> anyhow::Result<String> {
    let catalog = place.catalog()?;
    let folder = catalog.folder().display();
    if place.config.read_only {
        let programs = count(catalog.contents().programs, "program");
        return Ok(format!("{folder}, which is only read, and holds {programs}"));
    }
    tempfile::tempfile_in(catalog.folder()).with_context(|| format!("cannot write to {folder}"))?;
    let [used, cap] = [catalog.contents().bytes, place.config.max_store_size].map(ByteSize);
    Ok(format!("{folder}, which takes {used} of {cap}"))
}

fn node(probe: &anyhow::Result<Probe>) -> anyhow::Result<String> {
    let probe = probe.as_ref().map_err(|error| anyhow::anyhow!("{error:#}"))?;
    Ok(format!("{}, with the engine id {}", probe.setup.runtime, probe.ids()?.0.0))
}

fn conflicts(place: &Workplace, probe: Option<&Probe>) -> anyhow::Result<String> {
    let has_pnp = place.root.join(".pnp.cjs").exists();
    ensure!(!has_pnp, "Yarn's Plug'n'Play resolves here, so resolutions cannot be replayed");
    let mut misses = probe.iter().flat_map(|probe| &probe.misses);
    if let Some(miss) = misses.find(|miss| miss.reason == Reason::ForeignHooks) {
        bail!("a preload in NODE_OPTIONS is in the way: {}", miss.detail);
    }
    Ok("no conflict".into())
}

fn keys(config: &Config) -> anyhow::Result<String> {
    let trusted = config.trusted_keys.pairs(&config.namespace).count();
    let trusts = format!("{} trusted", count(trusted, "key"));
    Ok(match SigningKey::of(config)? {
        Some(key) => key
            .check_is_trusted(config)
            .map(|()| format!("{trusts}; signing as {}", key.public_key()))?,
        None if trusted == 0 => "none, so whoever writes to the server is trusted".into(),
        None => format!("{trusts}; with no signing key, nothing is published"),
    })
}

fn server(place: &Workplace) -> anyhow::Result<String> {
    let Some(url) = &place.config.server else { return Ok("none is in use".into()) };
    let remote = place.remote()?;
    remote.stats(place.config.patience()).with_context(|| url.clone())?;
    let rights = if remote.is_read_only() { "read" } else { "read and write" };
    Ok(format!("{url}, with the right to {rights} {}", place.config.namespace))
}
