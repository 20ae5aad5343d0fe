//! Starts commands with the loader in every Node process below them.

use std::{
    env, io,
    os::unix::process::CommandExt,
    path,
    process::{Command, ExitCode},
};

use preheat_node::{Config, Package, Reason, flags::with_preload, report_uncached};

use crate::program::complain;

pub const PACKAGE: Package = {
    let (addon, hash) = preheat_node_embed::addon!();
    Package { addon, hash }
};

/// The path of the preload. `None` if there can be none, which is then in the report.
pub fn preload(config: &Config) -> Option<String> {
    let Some(store) = &config.store else {
        Config::from_env().1.into_iter().for_each(complain);
        report_uncached(config, Reason::Disabled, "");
        return None;
    };
    let preload = PACKAGE.install_in_store(store).and_then(|path| {
        path.into_os_string().into_string().map_err(|_| io::Error::other("its path is not UTF-8"))
    });
    preload.map_err(|error| report_uncached(config, Reason::StoreUnusable, error)).ok()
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
pub fn replace_with(command: &mut Command) -> ExitCode {
    let error = command.exec();
    cannot_run(command, &error)
}

/// Gives the status that a shell would.
pub fn cannot_run(command: &Command, error: &io::Error) -> ExitCode {
    complain(format_args!("cannot run {}: {error}", command.get_program().display()));
    ExitCode::from(if error.kind() == io::ErrorKind::NotFound { 127 } else { 126 })
}
