//! The code from outside the image that a program's loaders share.

use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use preheat_client::{Interface, Place, Source, Variable, resolve::Format};
use rustc_hash::FxHashMap;

use super::records::{RecordId, Records};
use crate::direct::Route;
use crate::engine::{CodeId, Executable};

/// The latest version of a file that the image does not have.
pub(super) struct LoadedFile {
    format: Format,
    text: Arc<str>,
    /// It has no direct links, so it assumes nothing about its imports. `None` for JSON.
    pub executable: Option<Executable>,
    pub interface: Rc<Interface>,
}

/// Where a direct link leads, in terms that mean the same in every loader.
pub(super) type Destination = (Place, Option<Variable>);

/// Code that was given direct links for one record. Another record may share it, if its routes lead
/// to the same targets.
pub(super) struct LinkedCode {
    pub executable: Executable,
    pub routes: Vec<Route<String>>,
    pub hidden: Vec<Variable>,
    /// The record that it was linked for, and that record's loader.
    pub first: (Weak<RefCell<Records>>, RecordId),
    /// That record's targets. They are worked out only when a second record needs them.
    pub targets: OnceCell<Vec<Destination>>,
}

#[derive(Default)]
pub(super) struct Executables {
    by_path: FxHashMap<Box<str>, LoadedFile>,
    /// What direct linking has made of each executable. `None` if it found nothing to link.
    pub linked: RefCell<FxHashMap<CodeId, Option<Rc<LinkedCode>>>>,
}

impl Executables {
    /// What was loaded earlier from the same path and text.
    pub fn get(&self, source: &Source) -> Option<&LoadedFile> {
        let file = self.by_path.get(source.path().as_str());
        file.filter(|file| file.format == source.format && file.text == source.text)
    }

    pub fn insert(&mut self, source: &Source, code: Option<Executable>, interface: &Rc<Interface>) {
        let (format, text, interface) = (source.format, source.text.clone(), interface.clone());
        let file = LoadedFile { format, text, executable: code, interface };
        self.by_path.insert(source.path().as_str().into(), file);
    }
}
