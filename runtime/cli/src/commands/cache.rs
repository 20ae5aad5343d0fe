//! `preheat cache`: upkeep of the local store.

use std::{path, process::ExitCode};

use anyhow::Context;
use bytesize::ByteSize;
use preheat_client::Catalog;
use serde_json::json;

use crate::{
    output::{Format, status_of_check},
    workplace::{Workplace, ensure_writable},
};

/// Find, check and tidy the local store; running programs are not disturbed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat cache prune --max-size 500MB")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    #[command(flatten)]
    format: Format,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Print the store's folder
    Dir,
    /// Hash everything, and remove what is damaged; exit with 3 if anything was
    Verify,
    /// Remove programs whose entry is gone, and then what has gone unused for longest
    Prune {
        /// The size to get down to [default: PREHEAT_DIR_MAX_SIZE]
        #[arg(long, value_name = "SIZE")]
        max_size: Option<ByteSize>,
    },
    /// Remove everything but the loaders, which running programs still use
    Clear,
}

pub fn run(Args { action, format }: Args) -> anyhow::Result<ExitCode> {
    let place = Workplace::here()?;
    if !matches!(action, Action::Dir) {
        ensure_writable(&place.config)?;
    }
    let shrink = |work: &dyn Fn(&Catalog) -> std::io::Result<()>| {
        let catalog = place.catalog()?;
        let before = catalog.totals().bytes;
        work(&catalog)?;
        let left = catalog.totals().bytes;
        let freed = before.saturating_sub(left);
        let line = format!("{} freed, {} left", ByteSize(freed), ByteSize(left));
        anyhow::Ok(format.print(&json!({ "freed_bytes": freed, "bytes": left }), |_| vec![line])?)
    };
    match action {
        Action::Dir => {
            let folder = path::absolute(place.config.store.as_ref().context("the cache is off")?)?;
            let folder = folder.display().to_string();
            format.print(&json!({ "dir": folder }), |_| vec![folder.clone()])?;
        }
        Action::Verify => {
            let damaged =
                Vec::from_iter(place.catalog()?.verify().iter().map(|p| p.display().to_string()));
            format.print(&json!({ "damaged": damaged }), |_| match damaged.is_empty() {
                true => vec!["nothing is damaged".into()],
                false => damaged.iter().map(|path| format!("removed {path}")).collect(),
            })?;
            return Ok(status_of_check(damaged.is_empty()));
        }
        Action::Prune { max_size } => {
            let bytes = max_size.map_or(place.config.max_store_size, |size| size.as_u64());
            shrink(&|catalog| catalog.prune(bytes))?;
        }
        Action::Clear => shrink(&Catalog::clear)?,
    }
    Ok(ExitCode::SUCCESS)
}
