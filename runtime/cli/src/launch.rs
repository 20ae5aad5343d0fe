//! Starts commands with the loader in every Node process below them.

use std::{
    env, io,
    os::unix::process::CommandExt,
    path,
    process::{self, Command},
};

use preheat_node::{Config, Package, Reason, flags::with_preload, report_uncached};

use crate::output::complain;

pub const PACKAGE: Package = {
    let (addon, hash) = preheat_node_embed::addon!();
    Package { addon, hash }
};

/// The path of the preload. `None` if there can be none, which is then in the report.
pub fn preload(config: &Config) -> Option<String> {
    if config.store.is_none() {
        Config::from_env().1.into_iter().for_each(complain);
        report_uncached(config, Reason::Disabled, "");
        return None;
    }
    let preload = preload_in_store(config);
    preload.map_err(|error| report_uncached(config, Reason::StoreUnusable, error)).ok()
}

pub fn preload_in_store(config: &Config) -> io::Result<String> {
    let store = config.store.as_ref().ok_or(io::Error::other("the cache is off"))?;
    let path = match config.read_only {
        true => PACKAGE.find_in_store(store)?,
        false => PACKAGE.install_in_store(store)?,
    };
    path.into_os_string().into_string().map_err(|_| io::Error::other("its path is not UTF-8"))
}

/// Makes the settings' paths mean the same to processes that start in other folders.
pub fn fix_paths(command: &mut Command, config: &Config) {
    command.envs(config.credential_files());
    for (variable, path) in [("PREHEAT_DIR", &config.store), ("PREHEAT_REPORT", &config.report)] {
        if let Some(Ok(absolute)) =
            path.as_ref().filter(|path| path.is_relative()).map(path::absolute)
        {
            command.env(variable, absolute);
        }
    }
}

/// Through `NODE_OPTIONS`, the preload reaches workers and children, however they are started.
pub fn inject(command: &mut Command, preload: &str) {
    if let Ok(options) = env::var_os("NODE_OPTIONS").unwrap_or_default().into_string() {
        command.env("NODE_OPTIONS", with_preload(&options, preload));
    }
}

/// Becomes `command`, so that the pid, the signals, the terminal and the status are its own.
pub fn replace_with(command: &mut Command) -> ! {
    crate::signals::keep_ignored(command, &[]);
    let error = command.exec();
    process::exit(cannot_run(command, &error).into())
}

/// Gives the status that a shell would.
pub fn cannot_run(command: &Command, error: &io::Error) -> u8 {
    complain(format_args!("cannot run {}: {error}", command.get_program().display()));
    if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 }
}
