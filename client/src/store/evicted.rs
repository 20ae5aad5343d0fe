//! The modules that a relink had to leave out, because their payloads were gone.
//!
//! A start that needs one compiles it again. Until then, only this list shows that the image is
//! not the whole program.

use std::{collections::BTreeMap, io};

use camino::Utf8PathBuf;

use super::{
    Day, Lock, ProgramFolder,
    files::{Use, read_value, write_value},
};

/// Real paths, each with the day of its last use.
pub(crate) type Evicted = BTreeMap<Utf8PathBuf, Day>;

impl ProgramFolder {
    pub fn evicted(&self) -> io::Result<Evicted> {
        Ok(read_value(&self.path().join("evicted"), Use::Looking)?.unwrap_or_default())
    }

    pub fn put_evicted(&self, _: &Lock, evicted: &Evicted) -> io::Result<()> {
        write_value(&self.path().join("evicted"), evicted)
    }
}
