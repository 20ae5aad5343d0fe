//! What can be told of a start from its command line, before Node runs.

use std::{
    env,
    ffi::OsString,
    fs::File,
    os::unix::fs::FileExt,
    path::{self, PathBuf},
};

use preheat_proto::Digest;

use crate::flags::{Flags, without_preload};

/// Under these, the preload steps aside.
const OBSTACLES: [&str; 2] = ["NODE_V8_COVERAGE", "NODE_DISABLE_COMPILE_CACHE"];

/// The script that the `node` on PATH will run with these arguments, and a hint: a digest that is
/// most likely the same just where the engine id and the resolver id are. `None` if there is no
/// script, or Node will run it without the cache.
pub fn script_and_hint(arguments: &[OsString]) -> Option<(PathBuf, Digest)> {
    let options = env::var("NODE_OPTIONS").ok().and_then(|options| without_preload(&options));
    let mut script = None;
    // The options are read up to the script, which is thus the last word to be taken.
    let words = arguments.iter().inspect(|&word| script = Some(word));
    let words = words.map(|word| word.to_string_lossy().into_owned());
    let flags = Flags::of_command(options.as_deref().unwrap_or(""), words);
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    // An options file may hold other settings, or turn the cache off.
    let is_unsure = flags.has_options_file() || flags.runs_no_script();
    if is_unsure || flags.rules_out_caching().is_some() || OBSTACLES.into_iter().any(is_set) {
        return None;
    }
    let script = path::absolute(script?).ok().filter(|script| script.is_file())?;

    let folders = env::var_os("PATH")?;
    let node = env::split_paths(&folders).find_map(|it| File::open(it.join("node")).ok())?;
    // The first page holds the build id. The values of options are left out, as some are secrets.
    let mut page = [0; 4096];
    let length = node.read_at(&mut page, 0).ok()?;
    let (size, names) = (node.metadata().ok()?.len().to_le_bytes(), flags.names());
    let parts = [env!("CARGO_PKG_VERSION").as_bytes(), &page[..length], &size, names.as_bytes()];
    Some((script, Digest::of_parts("preheat node hint", &parts)))
}
