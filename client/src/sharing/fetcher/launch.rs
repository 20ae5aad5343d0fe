//! Starts a fetcher.

use std::{
    ffi::OsStr,
    io,
    os::{
        fd::OwnedFd,
        unix::{
            fs::MetadataExt,
            net::{UnixListener, UnixStream},
        },
    },
    path::{Path, PathBuf},
    process,
};

use preheat_proto::Digest;
use serde::{Deserialize, Serialize};

use crate::{
    config::Config,
    os::{can_run_orphans, run_orphan},
    sharing::{detached::own_command, socket::Address},
    store::{self, create_private_folder, socket_folder},
};

/// The hidden subcommand of `preheat` that passes its one argument to [`run_fetcher`].
///
/// [`run_fetcher`]: crate::run_fetcher
pub const FETCH_COMMAND: &str = "internal-fetch";

/// What a fetcher is started for.
#[derive(Serialize, Deserialize)]
pub enum Purpose {
    /// The program at this path is about to start, on an engine of which only a hint is known.
    FirstStart(PathBuf, Digest),
    /// A command that may start any number of programs.
    Command,
    /// The same, below another such command, whose fetcher will do if it is still there.
    InnerCommand,
}

/// The fetcher's argument. Its standard input is the socket, which listens already.
#[derive(Serialize, Deserialize)]
pub(super) struct Orders {
    pub purpose: Purpose,
    /// The process with which it ends.
    pub owner: u32,
    /// The inode of the socket's file, which a later fetcher may replace.
    pub socket: u64,
}

/// Whether any program that starts now is sure to ask the server. That takes one system call at
/// most, unless the store has no image at all.
pub fn wants_head_start(config: &Config) -> bool {
    config.server.is_some() && !config.read_only && store::is_empty(config)
}

/// Has the `preheat` command at `preheat` be this process's fetcher, with no other variables than
/// these, which gave `config`. If it fails or does nothing, each start asks the server itself.
pub fn start_fetcher<'a>(
    preheat: &Path,
    purpose: Purpose,
    config: &Config,
    variables: impl Iterator<Item = (&'a str, &'a OsStr)>,
) -> io::Result<()> {
    if config.server.is_none() || config.read_only || !can_run_orphans() {
        return Ok(());
    }
    create_private_folder(&socket_folder(config)?)?;
    let address = Address::of(config)?;
    let listener = match UnixListener::bind(&address.path) {
        Err(error) if error.kind() == io::ErrorKind::AddrInUse => {
            // What one command has learned of the server must not outlast it.
            if !matches!(purpose, Purpose::Command) && UnixStream::connect(&address.path).is_ok() {
                return Ok(());
            }
            std::fs::remove_file(&address.path)?;
            UnixListener::bind(&address.path)?
        }
        listener => listener?,
    };
    let orders = Orders { purpose, owner: process::id(), socket: address.path.metadata()?.ino() };
    let mut command = own_command(preheat, variables);
    command.args([FETCH_COMMAND, &serde_json::to_string(&orders)?]);
    run_orphan(command.current_dir("/").stdin(OwnedFd::from(listener)))
}
