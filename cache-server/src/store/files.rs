//! A folder of files that are named by a digest, and appear whole or not at all.

use std::{io, path::PathBuf};

use preheat_proto::Digest;
use tempfile::NamedTempFile;

#[derive(Clone)]
pub(super) struct Files {
    folder: PathBuf,
    incoming: PathBuf,
}

impl Files {
    pub fn new(folder: PathBuf, incoming: PathBuf) -> Self {
        Self { folder, incoming }
    }

    pub fn path(&self, name: Digest) -> PathBuf {
        self.shard(name).join(name.to_string())
    }

    /// Starts a file, which is deleted unless it is committed.
    pub fn draft(&self) -> io::Result<NamedTempFile> {
        NamedTempFile::new_in(&self.incoming)
    }

    /// Moves a draft into place, over any file that has the name.
    pub fn commit(&self, draft: NamedTempFile, name: Digest) -> io::Result<()> {
        fs_err::create_dir_all(self.shard(name))?;
        draft.persist(self.path(name))?;
        Ok(())
    }

    fn shard(&self, name: Digest) -> PathBuf {
        self.folder.join(format!("{:02x}", name.0[0]))
    }
}
