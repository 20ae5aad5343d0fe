//! What a container does to the files that a build has left.

use std::{
    os::unix::{fs::PermissionsExt, process::CommandExt},
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Result, ensure};
use tempfile::TempDir;

use crate::isolated;

const NOBODY: u32 = 65534;

/// Copies at other paths, with new inodes and zeroed times, that anyone can read and nobody write.
pub struct Container(TempDir);

fn run(script: &str, paths: [&Path; 2]) -> Result<()> {
    let status = Command::new("sh").args(["-ec", script, "sh"]).args(paths).status()?;
    ensure!(status.success(), "{script} failed for {paths:?}");
    Ok(())
}

/// A folder in which a container's user can leave a report.
pub fn folder_for_anyone() -> Result<TempDir> {
    let folder = tempfile::tempdir()?;
    fs_err::set_permissions(folder.path(), PermissionsExt::from_mode(0o777))?;
    Ok(folder)
}

impl Container {
    /// It holds a copy of each file or folder, under the name that is given with it.
    pub fn of(contents: &[(&str, &Path)]) -> Result<Self> {
        let container = Self(tempfile::tempdir()?);
        for (name, original) in contents {
            let copy = r#"mkdir -p "$(dirname "$2")"; cp -RP "$1" "$2""#;
            run(copy, [original, &container.path(name)])?;
        }
        let seal = r#"find "$1" -exec touch -h -d @0 {} +; chmod -R a+rX,a-w "$2""#;
        run(seal, [container.0.path(); 2])?;
        Ok(container)
    }

    /// Where a copy is.
    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A program in its `bin`. If this process is root, which could write anyway, another user runs it.
    pub fn command(&self, name: &str) -> Command {
        let mut command = isolated(self.path("bin").join(name));
        command.env("PATH", self.path("bin")).env("HOME", "/absent").current_dir(self.0.path());
        if rustix::process::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }

    /// Makes `command` start as slowly as a container's does: setting a user takes a whole `fork`.
    pub fn spawned_alike(mut command: Command) -> Command {
        if rustix::process::geteuid().is_root() {
            command.uid(0);
        }
        command
    }
}

impl Drop for Container {
    fn drop(&mut self) {
        let _ = Command::new("chmod").args(["-R", "u+w"]).arg(self.0.path()).status();
    }
}
