//! The preload that children inherit, and the settings that travel with it.
//!
//! Node does not start if `--require` names a file that it cannot read. So the preload lies outside
//! the store, where any user can read it, and is never removed:
//!
//! ```text
//! /var/tmp/preheat-<uid>/node_modules/<hash of the scripts>/
//!   preheat.cjs, and the other scripts
//!   <id>/variables    the settings, without any secret
//!   <id>/loader       a link to the addon's folder
//! /dev/shm/preheat-<uid>/<id>    the token's read-only form, for this user alone
//! ```
//!
//! Its path is given as `<id>/../preheat.cjs`. That names the settings too, for tools that pass on
//! `NODE_OPTIONS` and drop other variables. Node works out `..` without looking, so when `<id>` is
//! gone, the preload still loads, and steps aside.

use std::{
    ffi::{OsStr, OsString},
    fs::{self, DirBuilder, File},
    io::{self, Read},
    os::unix::{
        ffi::OsStrExt,
        fs::{DirBuilderExt, MetadataExt, PermissionsExt, symlink},
    },
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use preheat_proto::{Digest, Token};
use rustix::process::geteuid;

use crate::{
    Variables,
    files::{install, replace},
    package::{INNER_FOLDER, PRELOAD, SCRIPTS, scripts_id},
    variables::{SERVER, TOKEN, TOKEN_FILE},
};

/// The most lasting first.
const PUBLIC_FOLDERS: [&str; 3] = ["/var/tmp", "/tmp", MEMORY];
/// What is here reaches no disk, and no layer of a container's image.
const MEMORY: &str = "/dev/shm";
const VARIABLES: &str = "variables";
const LOADER: &str = "loader";
/// Secrets and their files, and what differs for each job.
const LEFT_BEHIND: [&str; 6] = [
    TOKEN,
    TOKEN_FILE,
    "PREHEAT_SIGNING_KEY",
    "PREHEAT_SIGNING_KEY_FILE",
    "TRACEPARENT",
    "TRACESTATE",
];
const DAY: Duration = Duration::from_secs(86_400);
/// Settings that no process has used for this long are removed.
const EXPIRY: Duration = Duration::from_secs(3 * 86_400);

/// A preload, with the settings for the processes that it reaches.
pub struct Preload {
    settings: PathBuf,
}

impl Preload {
    /// Makes sure that there is one for these variables, and for the addon in the folder `loader`.
    pub fn install(loader: &Path, variables: &Variables) -> io::Result<Self> {
        let has_password = |name, value: &OsStr| name == SERVER && value.as_bytes().contains(&b'@');
        let public = (variables.iter())
            .filter(|&(name, value)| !LEFT_BEHIND.contains(&name) && !has_password(name, value));
        let text: Vec<u8> = public
            .flat_map(|(name, value)| [name.as_bytes(), b"=", value.as_bytes(), b"\0"].concat())
            .collect();
        let token = variables.get(TOKEN).or(variables.get(TOKEN_FILE));
        let secret = token.unwrap_or_default().as_bytes();
        let id =
            Digest::of_parts("preheat settings", &[loader.as_os_str().as_bytes(), &text, secret]);

        let install_in = |parent: &str| {
            let scripts = own_folder(parent)?.join(INNER_FOLDER).join(scripts_id());
            let settings = scripts.join(&id.to_string()[..16]);
            if read(&settings.join(VARIABLES)).ok().as_ref() != Some(&text)
                || !settings.join(LOADER).is_symlink()
            {
                // Removing takes a look at each, so few starts do it.
                if id.0[0] < 4 {
                    remove_expired(&scripts);
                }
                write_settings(&settings, loader, &text)?;
            }
            SCRIPTS.iter().try_for_each(|(name, bytes)| install(&scripts.join(name), bytes))?;
            io::Result::Ok(settings)
        };
        let [first, rest @ ..] = PUBLIC_FOLDERS;
        let settings = install_in(first)
            .or_else(|error| rest.iter().find_map(|parent| install_in(parent).ok()).ok_or(error))?;
        Ok(Self { settings })
    }

    /// Lets the token reach processes whose environment has lost it.
    pub fn with_token(self, variables: &Variables) -> Self {
        let in_file = || fs::read_to_string(variables.get(TOKEN_FILE)?).ok();
        let token =
            variables.get(TOKEN).map(|token| token.to_string_lossy().into()).or_else(in_file);
        if let Some(text) = token
            && let token = Token(text.trim_start_matches('\u{feff}').trim().into()).read_only()
            && let Ok(file) = token_file(&self.settings)
            && !read(&file).is_ok_and(|known| known == token.0.as_bytes())
        {
            // Those processes are then refused by the server, and report that.
            let _ = replace(&file, token.0.as_bytes(), 0o600);
        }
        self
    }

    /// One word, which needs no quotes.
    pub fn option(&self) -> String {
        format!("--require={}/../{PRELOAD}", self.settings.display())
    }
}

/// The folder of the addon that these settings are for.
pub(crate) fn loader_of(settings: &Path) -> io::Result<PathBuf> {
    fs::read_link(settings.join(LOADER))
}

/// Nothing, if they have expired.
pub(crate) fn read_settings(settings: &Path) -> Vec<(OsString, OsString)> {
    let text = read(&settings.join(VARIABLES)).unwrap_or_default();
    let pairs = text.split(|&byte| byte == 0).filter_map(|pair| {
        let (name, value) = pair.split_at(pair.iter().position(|&byte| byte == b'=')?);
        Some((OsStr::from_bytes(name).into(), OsStr::from_bytes(&value[1..]).into()))
    });
    let mut pairs: Vec<(OsString, OsString)> = pairs.collect();
    if pairs.iter().any(|(name, _)| name == SERVER)
        && let Ok(token) = token_file(settings).and_then(|file| read(&file))
    {
        pairs.push((TOKEN.into(), OsStr::from_bytes(&token).into()));
    }
    pairs
}

fn token_file(settings: &Path) -> io::Result<PathBuf> {
    Ok(own_folder(MEMORY)?.join(settings.file_name().unwrap_or_default()))
}

/// This user's folder in one that all share. Another user may have taken its name.
fn own_folder(parent: &str) -> io::Result<PathBuf> {
    let user = geteuid().as_raw();
    let folder = Path::new(parent).join(format!("preheat-{user}"));
    let found = folder.symlink_metadata().or_else(|_| {
        create_public_folder(&folder)?;
        folder.symlink_metadata()
    })?;
    if !found.is_dir() || found.uid() != user || found.mode() & 0o022 != 0 {
        return Err(io::Error::other(format!("other users can write to {}", folder.display())));
    }
    Ok(folder)
}

fn create_public_folder(folder: &Path) -> io::Result<()> {
    match DirBuilder::new().mode(0o755).create(folder) {
        // The umask may have closed it.
        Ok(()) => fs_err::set_permissions(folder, PermissionsExt::from_mode(0o755)),
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        Err(error) => Err(io::Error::other(format!("cannot create {}: {error}", folder.display()))),
    }
}

fn write_settings(settings: &Path, loader: &Path, text: &[u8]) -> io::Result<()> {
    let folders = Vec::from_iter(settings.ancestors().take(3));
    folders.into_iter().rev().try_for_each(create_public_folder)?;
    match symlink(loader, settings.join(LOADER)) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => replace(&settings.join(VARIABLES), text, 0o644),
    }
}

fn age(found: &fs::Metadata) -> Duration {
    found.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// A file's time says on which day it was last read.
fn read(path: &Path) -> io::Result<Vec<u8>> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    if age(&file.metadata()?) > DAY {
        // Only its owner can.
        let _ = file.set_modified(SystemTime::now());
    }
    file.read_to_end(&mut bytes).map(|_| bytes)
}

fn remove_expired(scripts: &Path) {
    let has_expired = |path: &Path| path.metadata().is_ok_and(|found| age(&found) > EXPIRY);
    let all = scripts.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    for settings in all.filter(|settings| has_expired(&settings.join(VARIABLES))) {
        // What stays is tried again later.
        let _ = token_file(&settings).and_then(fs::remove_file);
        let _ = fs::remove_dir_all(settings);
    }
}
