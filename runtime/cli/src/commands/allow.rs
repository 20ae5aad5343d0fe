//! `preheat allow`: lets a project use the server that its `preheat.toml` names.

use std::process::ExitCode;

use anyhow::Context;
use preheat_client::{Config, ProjectFile, project_root};

use crate::workplace::current_folder;

/// Let this project use the server that its preheat.toml names
///
/// The server is then sent the project's bytecode, and supplies bytecode that runs as you.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat allow")]
pub struct Args {
    /// Take that back
    #[arg(long)]
    revoke: bool,
}

pub fn run(Args { revoke }: Args) -> anyhow::Result<ExitCode> {
    // No variable has a say in this, not even one that turns the cache off.
    let (config, folder) = (Config::default(), current_folder()?);
    let allowances = config.allowances().context("there is no data folder: set HOME")?;
    let root = project_root(&folder);
    if revoke {
        let was =
            if allowances.revoke(&root.join(ProjectFile::NAME))? { "no longer" } else { "not" };
        println!("{root} is {was} allowed a server of its own");
        return Ok(ExitCode::SUCCESS);
    }

    let (config, problem) = config.in_project(&folder);
    problem.map_or(Ok(()), Err)?;
    let server = config.project.server.as_ref();
    let server = server.with_context(|| format!("no preheat.toml in {root} names a server"))?;
    allowances.grant(server)?;
    println!("{} may now send code to {}, and run code from there", server.file, server.url);
    Ok(ExitCode::SUCCESS)
}
