//! The files that Node loads, and where they are put.
//!
//! ```text
//! register.cjs    the preload
//! restart.cjs     what it runs if Node has options in a file
//! report.cjs      what it runs if it steps aside
//! preheat.node    the addon, which holds the rest of the loader
//! command         where the `preheat` command is, for publishing after a program has ended
//! ```

use std::{
    env,
    fs::File,
    io::{self, Write},
    os::unix::{ffi::OsStrExt, fs::PermissionsExt},
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use preheat_client::{LASTING_LOADER_FILE, baked_loaders, loader_folder};
use preheat_proto::Digest;
use tempfile::NamedTempFile;

const PRELOAD: &str = "register.cjs";
/// The preload comes last, so that Node never finds it without the others.
const SCRIPTS: [(&str, &[u8]); 3] = [
    ("report.cjs", include_bytes!("../loader/report.cjs")),
    ("restart.cjs", include_bytes!("../loader/restart.cjs")),
    (PRELOAD, include_bytes!("../loader/register.cjs")),
];
const _: () = {
    let [(_, report), (_, restart), (_, preload)] = SCRIPTS;
    let length = report.len() + restart.len() + preload.len();
    assert!(length <= LASTING_LOADER_FILE, "a trim must spare the scripts");
};
/// Coverage tools leave out what is in a folder of this name.
const INNER_FOLDER: &str = "node_modules";
pub(crate) const COMMAND_FILE: &str = "command";
/// A file is given this time once it is known to be on the disk. Any later write replaces the time,
/// so it vouches for the content.
const INSTALLED: Duration = Duration::from_secs(1_000_000_000);

/// The loader, as the `preheat` command carries it.
pub struct Package {
    /// The addon's shared library.
    pub addon: &'static [u8],
    /// Its hash.
    pub hash: &'static str,
}

impl Package {
    /// Makes sure that the store at `store` has this loader, whole. Gives the preload's path.
    pub fn install_in_store(&self, store: &Path) -> io::Result<PathBuf> {
        let command = env::current_exe()?;
        let command = command.as_os_str().as_bytes();
        // Short, because Node walks the preload's path three times, a character at a time.
        let id = format!("{}{}", self.id(), &Digest::of(command).to_string()[..6]);
        let folder = loader_folder(store, &id, self.addon.len())?.join(INNER_FOLDER);
        self.write_loader(&folder, command)?;
        Ok(folder.join(PRELOAD))
    }

    /// The preload of this loader in a store that is only read, wherever the command was then.
    pub fn find_in_store(&self, store: &Path) -> io::Result<PathBuf> {
        let is_whole = |folder: &PathBuf| {
            let mut files = self.files(b"").filter(|&(name, _)| name != COMMAND_FILE);
            files.all(|(name, bytes)| {
                let found = File::open(folder.join(name)).and_then(|file| file.metadata());
                found.is_ok_and(|found| found.len() == bytes.len() as u64)
            })
        };
        let folders = baked_loaders(store, &self.id())?.into_iter();
        let folder = folders.map(|folder| folder.join(INNER_FOLDER)).find(is_whole);
        let missing = || format!("{} has no loader of this build of Preheat", store.display());
        Ok(folder.ok_or_else(|| io::Error::other(missing()))?.join(PRELOAD))
    }

    fn id(&self) -> String {
        let parts =
            Vec::from_iter(SCRIPTS.iter().map(|script| script.1).chain([self.hash.as_bytes()]));
        Digest::of_parts("preheat node loader", &parts).to_string()[..8].to_owned()
    }

    /// Writes the npm package `preheat` into `folder`, with a copy of this command.
    pub fn write_npm_package(&self, folder: &Path) -> io::Result<()> {
        let manifest = serde_json::json!({
            "name": "preheat",
            "version": env!("CARGO_PKG_VERSION"),
            "description": "A shared compile cache that makes JavaScript programs start fast",
            "license": env!("CARGO_PKG_LICENSE"),
            "os": [if cfg!(target_os = "macos") { "darwin" } else { env::consts::OS }],
            "cpu": [if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" }],
            "bin": { "preheat": "bin/preheat" },
            "exports": { "./register": format!("./{PRELOAD}"), "./package.json": "./package.json" },
        });
        replace(&folder.join("package.json"), format!("{manifest:#}\n").as_bytes(), 0o644)?;
        replace(&folder.join("bin/preheat"), &fs_err::read(env::current_exe()?)?, 0o755)?;
        self.files(b"bin/preheat")
            .try_for_each(|(name, bytes)| replace(&folder.join(name), bytes, 0o644))
    }

    fn files<'a>(&self, command: &'a [u8]) -> impl Iterator<Item = (&'static str, &'a [u8])> {
        [("preheat.node", self.addon), (COMMAND_FILE, command)].into_iter().chain(SCRIPTS)
    }

    fn write_loader(&self, folder: &Path, command: &[u8]) -> io::Result<()> {
        for (name, bytes) in self.files(command) {
            let path = folder.join(name);
            if !holds(&path, bytes) {
                replace(&path, bytes, 0o644)?;
            }
        }
        Ok(())
    }
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    let Some(found) = path.metadata().ok().filter(|found| found.len() == bytes.len() as u64) else {
        return false;
    };
    let vouching = SystemTime::UNIX_EPOCH + INSTALLED;
    if found.modified().is_ok_and(|time| time == vouching) {
        return true;
    }
    let is_same = fs_err::read(path).is_ok_and(|content| content == bytes);
    if is_same && let Ok(file) = File::open(path) {
        // Only now, since many stores are used once. If this fails, the next start compares again.
        let _ = file.sync_data().and_then(|()| file.set_modified(vouching));
    }
    is_same
}

fn replace(path: &Path, bytes: &[u8], mode: u32) -> io::Result<()> {
    let folder = path.parent().expect("a file's path has a folder");
    fs_err::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.as_file().set_permissions(PermissionsExt::from_mode(mode))?;
    file.persist(path)?;
    Ok(())
}
