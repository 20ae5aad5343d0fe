//! `preheat tag`: lists, moves and deletes the server's tags.

use std::process::ExitCode;

use anyhow::ensure;
use preheat_client::remote::OtherPrograms;
use preheat_proto::{Tag, TagName};
use serde_json::{Value, json};

use crate::{
    output::{Format, count},
    workplace::Workplace,
};

/// List, move and delete the server's tags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat tag move production --to v1.4.0")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the namespace's tags
    List,
    /// Make a tag name what another names, whether or not it exists
    Move {
        /// The tag to change
        name: TagName,
        /// The tag whose programs it gets
        #[arg(long, value_name = "TAG")]
        to: TagName,
    },
    /// Delete a tag, after which its programs can be evicted
    Delete {
        /// The tag
        name: TagName,
    },
}

pub fn run(Args { action, format }: Args) -> anyhow::Result<ExitCode> {
    let place = Workplace::here()?;
    let (remote, deadline) = (place.remote()?, place.config.background_timeout());
    match action {
        Action::List => {
            let tags = remote.tags(deadline)?;
            let listed: Vec<_> = tags.iter().map(as_json).collect();
            format.print(&listed, |_| tags.iter().map(line).collect())?;
        }
        Action::Move { name, to } => {
            let programs = place.tag(&remote, &to)?.programs;
            let tag = remote.set_tag(&name, &programs, OtherPrograms::Drop, deadline)?;
            format.print(&as_json(&tag), |_| vec![line(&tag)])?;
        }
        Action::Delete { name } => {
            let namespace = &place.config.namespace;
            ensure!(
                remote.delete_tag(&name, deadline)?,
                "the namespace {namespace} has no tag {name}"
            );
            format.print(&json!({ "deleted": name }), |_| Vec::new())?;
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn line(Tag { name, programs, .. }: &Tag) -> String {
    let mut entries: Vec<_> = programs.iter().map(|program| &*program.key.entry).collect();
    entries.sort_unstable();
    entries.dedup();
    format!("{name}: {} of {}", count(programs.len(), "program"), entries.join(", "))
}

fn as_json(Tag { name, programs, updated_us }: &Tag) -> Value {
    let programs = programs.iter().map(|program| {
        json!({
            "package": program.key.package,
            "entry": program.key.entry,
            "engine_id": program.key.engine.0.to_string(),
            "resolver_id": program.key.resolver.0.to_string(),
            "manifest": program.manifest.to_string(),
        })
    });
    json!({ "name": name, "updated": updated_us / 1_000_000, "programs": Vec::from_iter(programs) })
}
