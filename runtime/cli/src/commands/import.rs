//! `preheat import`: warms this checkout from an exported tag, or gives that to a server.

use std::{io::BufReader, path::PathBuf, process::ExitCode};

use anyhow::Context;
use preheat_client::{
    fleet::{Parcel, read_archive},
    remote::OtherPrograms,
};
use preheat_proto::TagName;

use super::push::{print_outcome, versions};
use crate::{
    output::{Format, Progress},
    warming::Warming,
    workplace::Workplace,
};

/// Like `warm`, from a file that `export` wrote
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat import app.preheat --require-hit-rate 95%")]
pub struct Args {
    /// The exported tag
    file: PathBuf,

    /// Set the tag on the server instead
    #[arg(long, conflicts_with = "require_hit_rate")]
    push: bool,

    /// Drop what the server's tag has for other entries, engines and options
    #[arg(long, requires = "push")]
    replace: bool,

    #[command(flatten)]
    format: Format,

    #[command(flatten)]
    warming: Warming,
}

pub fn run(Args { file, push, replace, format, warming }: Args) -> anyhow::Result<ExitCode> {
    let place = Workplace::here()?;
    let archive = read_archive(&place.config, BufReader::new(fs_err::File::open(&file)?));
    let (tag, parcels) = archive.with_context(|| format!("cannot import {}", file.display()))?;
    if push {
        return publish((&place, format), &tag, parcels, replace);
    }
    let programs: Vec<_> = parcels.iter().map(|parcel| parcel.tagged.clone()).collect();
    let mut parcels: Vec<_> = parcels.into_iter().map(Some).collect();
    warming.run((&place, format), &tag, &programs, |n| {
        Ok(parcels[n].take().expect("each is asked for once"))
    })
}

fn publish(
    (place, format): (&Workplace, Format),
    name: &TagName,
    parcels: Vec<Parcel>,
    replace: bool,
) -> anyhow::Result<ExitCode> {
    let (remote, deadline) = (place.remote()?, place.config.patience());
    let parcels = Vec::from_iter(parcels.into_iter().map(|p| (p.tagged.key.entry.clone(), p)));
    let progress = Progress::of(parcels.len());
    for (number, (label, parcel)) in parcels.iter().enumerate() {
        progress.show(number, "pushing", label);
        parcel.publish(&remote, deadline).with_context(|| format!("cannot push {label}"))?;
    }
    drop(progress);
    let others = if replace { OtherPrograms::Drop } else { OtherPrograms::Keep };
    let tag = remote.set_tag(name, &versions(&parcels), others, deadline);
    print_outcome(format, &remote, &tag.with_context(|| format!("cannot set {name}"))?, &parcels)
}
