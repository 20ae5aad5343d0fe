//! `preheat push`: publishes this project's programs under a tag.

use std::process::ExitCode;

use anyhow::Context;
use preheat_client::{
    fleet::Parcel,
    remote::{OtherPrograms, Remote},
};
use preheat_proto::TagName;
use serde_json::json;

use crate::{
    output::{Format, Progress, count},
    workplace::{Selection, Workplace},
};

/// Publish this project's programs under a tag, which keeps them on the server
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  preheat exec -- npm run smoke-test\n  preheat push --tag v1.4.0 dist/server.js"
)]
pub struct Args {
    /// The tag to set
    #[arg(long, value_name = "TAG")]
    tag: TagName,

    /// Drop what the tag has for other entries, engines and options; by default that stays
    #[arg(long)]
    replace: bool,

    #[command(flatten)]
    selection: Selection,

    #[command(flatten)]
    format: Format,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    let place = Workplace::here()?;
    let (remote, parcels) = (place.remote()?, place.parcels(&args.selection)?);
    publish((&place, args.format), &remote, &args.tag, &parcels, args.replace)
}

pub fn publish(
    (place, format): (&Workplace, Format),
    remote: &Remote,
    name: &TagName,
    parcels: &[(String, Parcel)],
    replace: bool,
) -> anyhow::Result<ExitCode> {
    let others = if replace { OtherPrograms::Drop } else { OtherPrograms::Keep };
    let progress = Progress::of(parcels.len());
    for (number, (label, parcel)) in parcels.iter().enumerate() {
        progress.show(number, "pushing", label);
        parcel
            .publish(remote, place.config.patience())
            .with_context(|| format!("cannot push {label}"))?;
    }
    drop(progress);
    let programs: Vec<_> = parcels.iter().map(|(_, parcel)| parcel.tagged.clone()).collect();
    let tag = remote.set_tag(name, &programs, others, place.config.patience());
    let tagged = tag.with_context(|| format!("cannot set {name}"))?.programs.len();

    let pushed =
        parcels.iter().map(|(_, p)| json!({ "entry": p.tagged.key.entry, "modules": p.modules() }));
    let outcome = json!({
        "tag": name,
        "pushed": Vec::from_iter(pushed),
        "tagged_programs": tagged,
        "pushed_bytes": remote.traffic().pushed_bytes,
    });
    format.print(&outcome, |_| {
        let lines =
            parcels.iter().map(|(label, p)| format!("{label}: {}", count(p.modules(), "module")));
        lines.chain([format!("{name} names {}", count(tagged, "program"))]).collect()
    })?;
    Ok(ExitCode::SUCCESS)
}
