//! Starts commands with the loader in every Node process below them.

use std::{
    env,
    ffi::OsStr,
    io,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{self, Command},
};

use preheat_node::{
    Config, PRELOAD, Package, Preload, Reason, Variables,
    flags::{with_preload, without_preload},
    report_uncached,
};

use crate::output::complain;

pub const PACKAGE: Package = {
    let (addon, hash) = preheat_node_embed::addon!();
    Package { addon, hash }
};

/// The folder of the addon and the preload in the store.
pub fn loader(config: &Config) -> io::Result<PathBuf> {
    let store = config.store.as_ref().ok_or(io::Error::other("the cache is off"))?;
    if config.read_only { PACKAGE.find_in_store(store) } else { PACKAGE.install_in_store(store) }
}

/// The option that names the preload in the store, which carries no settings.
pub fn option_for(loader: &Path) -> String {
    let path = loader.join(PRELOAD).display().to_string();
    match path.contains([' ', '"']) {
        true => format!("--require \"{}\"", path.replace('\\', "\\\\").replace('"', "\\\"")),
        false => format!("--require={path}"),
    }
}

/// Readies `command`, whose variables are otherwise set, for the cache. Gives the option that names
/// its preload, unless there can be none, which is then in the report.
///
/// `is_node` says that it will pass the preload on by itself.
pub fn prepare(command: &mut Command, variables: &Variables, is_node: bool) -> Option<String> {
    drop_preload(command);
    let changed = command.get_envs().map(|(name, value)| (name, value.unwrap_or(OsStr::new(""))));
    let variables = variables.clone().with(changed);
    let (config, problems) = variables.config();
    if config.store.is_none() {
        problems.into_iter().for_each(complain);
        report_uncached(&config, Reason::Disabled, "");
        return None;
    }
    command.envs(variables.relative_paths());
    let option = loader(&config).and_then(|loader| match Preload::install(&loader, &variables) {
        Ok(preload) => Ok(if is_node { preload } else { preload.with_token() }.option()),
        // Such a container may have no folder that can be written, and its store stays as it is.
        Err(_) if config.read_only => Ok(option_for(&loader)),
        Err(error) => Err(error),
    });
    option.map_err(|error| report_uncached(&config, Reason::StoreUnusable, error)).ok()
}

/// Keeps a preload that this process has inherited from `command`.
pub fn drop_preload(command: &mut Command) {
    match env::var("NODE_OPTIONS").map(|options| without_preload(&options)) {
        Ok(Some(own)) => command.env("NODE_OPTIONS", own),
        Ok(None) => command.env_remove("NODE_OPTIONS"),
        Err(_) => command,
    };
}

/// Through `NODE_OPTIONS`, the preload reaches a Node that any other program starts.
pub fn inject(command: &mut Command, option: &str) {
    if let Ok(options) = env::var_os("NODE_OPTIONS").map(|text| text.into_string()).transpose() {
        command.env("NODE_OPTIONS", with_preload(options.as_deref(), option));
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
