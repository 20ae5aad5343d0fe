//! The servers that the user has let projects use.
//!
//! Each allowance is a file that is named after the path of a `preheat.toml`, and holds the server's
//! URL and that path, a line each. They lie apart from the store, which may be deleted or shared.

use std::{
    fs::{DirBuilder, File},
    io::{self, Read, Write},
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::PathBuf,
};

use camino::Utf8Path;
use preheat_proto::Digest;
use tempfile::NamedTempFile;

use super::{Config, ProjectServer};

/// One user's allowances.
#[derive(Debug)]
pub struct Allowances(PathBuf);

impl Config {
    /// `None` for a user with no data folder.
    pub fn allowances(&self) -> Option<Allowances> {
        let data =
            self.data_home.clone().or_else(|| Some(self.home.as_ref()?.join(".local/share")));
        Some(Allowances(data?.join("preheat/allowed")))
    }
}

impl Allowances {
    fn path(&self, project_file: &Utf8Path) -> PathBuf {
        self.0.join(Digest::of(project_file.as_str().as_bytes()).to_string())
    }

    /// An allowance that another user could have written counts for nothing.
    pub(super) fn cover(&self, server: &ProjectServer) -> bool {
        let read = || {
            let mut file = File::open(self.path(&server.file))?;
            let (found, mut text) = (file.metadata()?, String::new());
            let is_own = [0, rustix::process::geteuid().as_raw()].contains(&found.uid());
            if is_own && found.mode() & 0o022 == 0 {
                file.read_to_string(&mut text)?;
            }
            io::Result::Ok(text)
        };
        read().is_ok_and(|text| text == wording(server))
    }

    /// Allows this server for its project, in place of any other.
    pub fn grant(&self, server: &ProjectServer) -> io::Result<()> {
        let write = || {
            DirBuilder::new().recursive(true).mode(0o700).create(&self.0)?;
            let mut file = NamedTempFile::new_in(&self.0)?;
            file.write_all(wording(server).as_bytes())?;
            io::Result::Ok(file.persist(self.path(&server.file))?)
        };
        write().map(drop).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write to {}: {error}", self.0.display()))
        })
    }

    /// Takes back what was allowed for the `preheat.toml` at this path, which need no longer exist.
    /// Says whether anything was.
    pub fn revoke(&self, project_file: &Utf8Path) -> io::Result<bool> {
        match fs_err::remove_file(self.path(project_file)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
            removed => removed.map(|()| true),
        }
    }
}

fn wording(ProjectServer { url, file, .. }: &ProjectServer) -> String {
    format!("{url}\n{file}\n")
}
