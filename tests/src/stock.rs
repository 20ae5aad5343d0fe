//! ES modules on the engine's own loader, linker and bytecode format: the reference for prelinked
//! slots, and the baseline for speed.

#![allow(unsafe_code, reason = "`JS_ReadObject` trusts its input")]

use std::{cell::RefCell, collections::HashMap, io, rc::Rc, sync::Arc};

use camino::Utf8Path;
use preheat_client::resolve::{self, Entry, FileContent, FileView, Mode};
use preheat_proto::Digest;
use rquickjs::{
    Context, Ctx, Error, Module, Result,
    loader::{ImportAttributes, Loader, Resolver},
};
use serde::{Deserialize, Serialize};

/// A program's resolutions and its modules as `JS_WriteObject` wrote them.
#[derive(Default, Serialize, Deserialize)]
pub struct Bundle<Text: std::hash::Hash + Eq, Bytes> {
    resolutions: HashMap<(Text, Text), Text>,
    bytecode: HashMap<Text, Bytes>,
}

/// A bundle that is being recorded.
pub type Recording = Rc<RefCell<Bundle<String, serde_bytes::ByteBuf>>>;
/// A bundle that is read in place.
pub type Recorded = Bundle<&'static str, &'static [u8]>;

/// Makes `context` compile its modules from their files, and records them.
pub fn load_from_source(context: &Context) -> Recording {
    let recording = Recording::default();
    let resolver = FromSource(recording.clone(), resolve::Resolver::new(Vec::new()));
    context.runtime().set_loader(resolver, Compiler(recording.clone()));
    recording
}

/// Makes `context` read its modules from a bundle that this build recorded.
pub fn load_from_bundle(context: &Context, bundle: Recorded) {
    context.runtime().set_loader(Replay(bundle.resolutions), Reader(bundle.bytecode));
}

struct Disk;

impl FileView for Disk {
    fn entry(&mut self, path: &Utf8Path) -> Entry {
        match (path.read_link_utf8(), path.metadata()) {
            (Ok(target), _) => Entry::Link(target.into_string()),
            (_, Ok(found)) if found.is_dir() => Entry::Directory,
            (_, Ok(_)) => Entry::File,
            (_, Err(_)) => Entry::Absent,
        }
    }

    fn read(&mut self, path: &Utf8Path) -> io::Result<Arc<FileContent>> {
        let bytes = fs_err::read(path)?;
        Ok(Arc::new(FileContent { digest: Digest::of(&bytes), bytes }))
    }
}

struct FromSource(Recording, resolve::Resolver);
struct Compiler(Recording);
struct Replay(HashMap<(&'static str, &'static str), &'static str>);
struct Reader(HashMap<&'static str, &'static [u8]>);

impl Resolver for FromSource {
    fn resolve(
        &mut self,
        _: &Ctx,
        base: &str,
        name: &str,
        _: Option<ImportAttributes>,
    ) -> Result<String> {
        let resolved = self.1.resolve(&mut Disk, base.into(), name, Mode::Import);
        let path = resolved.map_err(|_| Error::new_resolving(base, name))?.path.into_string();
        self.0.borrow_mut().resolutions.insert((base.into(), name.into()), path.clone());
        Ok(path)
    }
}

impl Loader for Compiler {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes>,
    ) -> Result<Module<'js>> {
        let module = Module::declare(ctx.clone(), name, fs_err::read(name)?)?;
        self.0.borrow_mut().bytecode.insert(name.into(), module.write(Default::default())?.into());
        Ok(module)
    }
}

impl Resolver for Replay {
    fn resolve(
        &mut self,
        _: &Ctx,
        base: &str,
        name: &str,
        _: Option<ImportAttributes>,
    ) -> Result<String> {
        let resolutions: &HashMap<(&str, &str), &str> = &self.0;
        let path = resolutions.get(&(base, name));
        path.map(|&path| path.to_owned()).ok_or_else(|| Error::new_resolving(base, name))
    }
}

impl Loader for Reader {
    fn load<'js>(
        &mut self,
        ctx: &Ctx<'js>,
        name: &str,
        _: Option<ImportAttributes>,
    ) -> Result<Module<'js>> {
        let bytecode = self.0.get(name).ok_or_else(|| Error::new_loading(name))?;
        // SAFETY: this build of the engine wrote these bytes, and they are never freed.
        unsafe { Module::load(ctx.clone(), bytecode) }
    }
}
