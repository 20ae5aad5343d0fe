//! Starts commands with the loader in every Node process below them.

use std::{
    env,
    ffi::{OsStr, OsString},
    io,
    os::unix::process::CommandExt,
    path::{Path, PathBuf},
    process::{self, Command},
};

use preheat_client::Purpose;
use preheat_node::{
    Config, PRELOAD, Package, Preload, Reason, Route, Variables,
    flags::{split, with_preload, without_preload},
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

/// Gives the preload to `command`, whose variables are set, and then its `arguments`. Says whether
/// there is one. If not, the report says why.
pub fn add_preload(command: &mut Command, variables: &Variables, arguments: &[OsString]) -> bool {
    drop_preload(command);
    let is_added = route_preload(command, &variables_of(command, variables), arguments).is_some();
    command.args(arguments);
    is_added
}

/// `None` if `command` has to run without it.
fn route_preload(
    command: &mut Command,
    variables: &Variables,
    arguments: &[OsString],
) -> Option<()> {
    let words = Vec::from_iter(arguments.iter().map(|word| word.to_string_lossy().into_owned()));
    let (config, problems) = variables.config();
    let Ok(own) = env::var_os("NODE_OPTIONS").map(OsString::into_string).transpose() else {
        report_uncached(&config, Reason::SteppedAside, "NODE_OPTIONS is not UTF-8");
        return None;
    };
    let own = own.as_deref().and_then(without_preload);
    let route = Route::of(command.get_program().as_ref(), own.as_deref(), &words, &config)?;
    if config.store.is_none() {
        problems.into_iter().for_each(complain);
        report_uncached(&config, Reason::Disabled, "");
        return None;
    }
    let option = preload(command, variables, &config)?;
    match route {
        Route::Argument => command.args(split(&option)),
        Route::Options => command.env("NODE_OPTIONS", with_preload(own.as_deref(), &option)),
    };
    Some(())
}

/// Starts a fetcher for `command`, whose variables are set. It gets those, and so no other secrets.
pub fn start_fetcher(command: &Command, variables: &Variables, purpose: Purpose) {
    let variables = variables_of(command, variables);
    // Without one, each process asks the server itself.
    let _ = env::current_exe().and_then(|preheat| {
        preheat_client::start_fetcher(&preheat, purpose, &variables.config().0, variables.iter())
    });
}

/// `own`, with those that are set for `command` in their place.
pub fn variables_of(command: &Command, own: &Variables) -> Variables {
    let changed = command.get_envs().map(|(name, value)| (name, value.unwrap_or(OsStr::new(""))));
    own.clone().with(changed)
}

/// The option that names it.
fn preload(command: &mut Command, variables: &Variables, config: &Config) -> Option<String> {
    // Node passes the token on by itself, if it ever starts a child.
    let is_node = command.get_program() == "node";
    command.envs(variables.relative_paths());
    let option = loader(config).and_then(|loader| match Preload::install(&loader, variables) {
        Ok(preload) => Ok(if is_node { preload } else { preload.with_token(variables) }.option()),
        // Such a container may have no folder that can be written, and its store stays as it is.
        Err(_) if config.read_only => Ok(option_for(&loader)),
        Err(error) => Err(error),
    });
    option.map_err(|error| report_uncached(config, Reason::StoreUnusable, error)).ok()
}

/// Keeps a preload that this process has inherited from `command`.
pub fn drop_preload(command: &mut Command) {
    match env::var("NODE_OPTIONS").map(|options| without_preload(&options)) {
        Ok(Some(own)) => command.env("NODE_OPTIONS", own),
        Ok(None) => command.env_remove("NODE_OPTIONS"),
        Err(_) => command,
    };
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
