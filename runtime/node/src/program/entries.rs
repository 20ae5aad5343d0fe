//! Modules that Node compiles itself, with bytecode from its compile-cache folder: ES modules,
//! TypeScript, and CommonJS whose source map Node has to register.

use std::{
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use camino::Utf8Path;
use preheat_client::{Image, ModuleId, Place, Reason, Syntax, resolve::Format, spawn_beside};
use rustc_hash::FxHashMap;
use zerocopy::IntoBytes;

use super::{Program, Ticket};
use crate::{
    Text,
    compile_cache::{Folder, Header, Name, TextSum},
    sections::Placed,
};

/// With fewer ES modules than this, starting a thread costs more than it saves.
const WORTH_A_THREAD: usize = 24;

#[derive(Default)]
pub(super) struct Entries {
    /// `None` until Node uses the folder, and if it uses someone else's.
    folder: Option<Folder>,
    /// For each of the image's modules, whether its entry is in the folder, once that is decided.
    offered: Arc<[OnceLock<bool>]>,
    /// The URLs that have had each name. Node compiles a URL once, however often it is required.
    seen: FxHashMap<Name, Vec<Box<str>>>,
    /// Entries that Node has yet to write.
    awaited: Vec<(Ticket, Name, TextSum)>,
    /// Entries that Node may write again, with the functions that have run since.
    richer: Vec<(Ticket, Name, TextSum)>,
    /// The compilation of each URL whose text arrived.
    arrived: FxHashMap<Box<str>, Ticket>,
    /// Entries to remove if their file goes. Without a path, they are of no use to another run.
    fleeting: Vec<(Name, Option<PathBuf>)>,
}

impl Entries {
    fn is_first_sight(&mut self, name: Name, url: &str) -> bool {
        let urls = self.seen.entry(name).or_default();
        let is_new = !urls.iter().any(|seen| **seen == *url);
        urls.extend(is_new.then(|| url.into()));
        is_new
    }

    fn namesakes(&self, name: Name, url: &str) -> usize {
        self.seen
            .get(&name)
            .map_or(0, |urls| urls.iter().take_while(|seen| ***seen != *url).count())
    }
}

/// A path's URL, unless it has characters that releases of Node encode differently.
fn plain_url(path: &Utf8Path) -> Option<String> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/._-@+ ".contains(&byte);
    path.as_str()
        .bytes()
        .all(is_plain)
        .then(|| format!("file://{}", path.as_str().replace(' ', "%20")))
}

impl Program {
    /// The folder that Node should be told to use.
    pub fn compile_cache_parent(&self) -> PathBuf {
        self.engine_folder.join("compile-cache")
    }

    /// Says which folder Node made there.
    pub fn use_compile_cache(&mut self, folder: PathBuf) {
        let count = self.image.as_ref().map_or(0, |image| image.graph().modules().len());
        self.entries.offered = (0..count).map(|_| OnceLock::new()).collect();
        self.entries.folder = Some(Folder(folder));
    }

    /// Puts the entries of the image's ES modules in place on another thread, ahead of their use.
    pub fn offer_ahead(&self) {
        let (Some(image), Some(folder)) = (self.image.clone(), self.entries.folder.clone()) else {
            return;
        };
        let graph = image.graph();
        let modules = graph.modules().filter(|&module| graph.syntax(module) == Syntax::Module);
        let paths: Vec<_> = modules.map(|m| (m, self.session.path(&Place::Listed(m)))).collect();
        if paths.len() < WORTH_A_THREAD {
            return;
        }
        let offered = self.entries.offered.clone();
        // If no thread can be had, each is offered at its use.
        let _ = spawn_beside("preheat-offer", move || {
            for (module, path) in paths {
                if let Some(url) = plain_url(&path) {
                    let name = Name::of(Syntax::Module, &url);
                    offered[module.index()]
                        .get_or_init(|| offer_placed(&folder, name, &image, module));
                }
            }
        });
    }

    /// The text of the ES module at `path`, if the image has it. Its bytecode is then in the folder.
    pub fn serve_module(&mut self, path: &Utf8Path, url: &str) -> Option<Text<'_>> {
        self.yield_unless_linking();
        let module = self.servable(path, Syntax::Module)?;
        let image = self.image.as_ref()?;
        // Outside packages, Node warns of an ES module that nothing declares to be one.
        if image.graph().format(module) != Format::Module && !url.contains("/node_modules/") {
            return None;
        }
        let name = Name::of(Syntax::Module, url);
        if self.entries.namesakes(name, url) > 0 {
            return None;
        }
        let is_cached = self.entries.folder.as_ref().is_some_and(|folder| {
            let offer = || offer_placed(folder, name, image, module);
            if url.contains(['?', '#']) {
                self.entries.fleeting.push((name, None));
                offer()
            } else {
                *self.entries.offered[module.index()].get_or_init(offer)
            }
        });
        if self.entries.is_first_sight(name, url) {
            let report = self.session.report();
            report.cached += u64::from(is_cached);
            report.in_place += u64::from(is_cached);
            report.compiled += u64::from(!is_cached);
        }
        Some(Placed::new(image, module).text())
    }

    /// How many ES modules came before this one under the same name in the folder.
    pub fn namesakes(&self, url: &str) -> usize {
        self.entries.namesakes(Name::of(Syntax::Module, url), url)
    }

    /// Whether the image knows the file at `path` to be CommonJS, which spares Node a parse.
    pub fn is_commonjs(&mut self, path: &Utf8Path) -> bool {
        self.yield_unless_linking();
        self.servable(path, Syntax::CommonJs).is_some()
    }

    /// Makes the folder's entry right for a text that Node is about to compile under `name`.
    /// Without `may_be_cached`, that means having none. Says whether there is nothing to learn.
    pub fn offer(
        &mut self,
        path: &Utf8Path,
        name: &str,
        text: &str,
        syntax: Syntax,
        may_be_cached: bool,
    ) -> bool {
        self.yield_unless_linking();
        let has_suffix = syntax == Syntax::Module && name.contains(['?', '#']);
        let (url, name) = (name, Name::of(syntax, name));
        if syntax == Syntax::Module && !self.entries.is_first_sight(name, url) {
            return true;
        }
        let Some(folder) = self.entries.folder.clone() else {
            self.count_uncached();
            return self.leave_to_node(path);
        };
        if let (Place::Listed(module), false) = (self.session.place(path), has_suffix) {
            // Keeps the other thread from offering the image's entry after this.
            self.entries.offered[module.index()].get_or_init(|| false);
        }
        if !may_be_cached {
            self.bypass(url, syntax);
            self.count_uncached();
            return true;
        }

        let (arrived, sum) = (self.match_text(path, text, syntax), TextSum::of(text));
        let is_cached = !arrived.bytecode.is_empty()
            && folder.offer(
                name,
                &[Header::new(sum, &arrived.bytecode).as_bytes(), &arrived.bytecode].concat(),
            );
        if arrived.bytecode.is_empty() {
            folder.withdraw(name);
            self.entries.awaited.push((arrived.ticket, name, sum));
        }
        if syntax == Syntax::Module {
            self.entries.arrived.insert(url.into(), arrived.ticket);
        }
        self.entries.fleeting.push((name, (!has_suffix).then(|| path.into())));
        self.count(arrived.ticket, is_cached);
        is_cached && arrived.is_trained && !has_suffix
    }

    /// Sees to it that Node finds no entry under `name`, and leaves none behind.
    pub fn bypass(&mut self, name: &str, syntax: Syntax) {
        let name = Name::of(syntax, name);
        self.entries.folder.iter().for_each(|folder| folder.withdraw(name));
        self.entries.fleeting.push((name, None));
    }

    /// For a file whose final text is out of sight: Node strips its types, or a hook that was there
    /// before the loader changes it. Node keeps the entries, and they go when the file changes.
    /// Says whether there is nothing to learn.
    pub fn entrust(&mut self, path: &Utf8Path, url: &str) -> bool {
        self.yield_unless_linking();
        let compiled = [Name::of(Syntax::CommonJs, path.as_str()), Name::of(Syntax::Module, url)];
        // An import of CommonJS comes by twice.
        if !self.entries.is_first_sight(Name::of_stripped(url)[0], url) {
            return true;
        }
        let is_unchanged = self.leave_to_node(path);
        let mut is_cached = false;
        if let Some(folder) = &self.entries.folder {
            is_cached = is_unchanged && compiled.iter().any(|&name| folder.has(name));
            let stripped = [path.as_str(), url].into_iter().flat_map(Name::of_stripped);
            for name in stripped.chain(compiled).filter(|_| !is_unchanged) {
                folder.withdraw(name);
                self.entries.fleeting.push((name, Some(path.into())));
            }
        }
        if is_unchanged && !is_cached {
            self.miss(
                Reason::NotInImage,
                &format!("Node has yet to compile {path} in this checkout"),
            );
        }
        self.session.report().cached += u64::from(is_cached);
        self.session.report().compiled += u64::from(!is_cached);
        is_cached
    }

    /// Clears the way for Node to write the entry of an ES module again. `text` is the first that
    /// `url` had, and Node has flushed its cache. `None` if the result could not be kept.
    pub fn await_richer(&mut self, path: &Utf8Path, url: &str, text: &str) -> Option<()> {
        let (folder, name) = (self.entries.folder.clone()?, Name::of(Syntax::Module, url));
        self.collect_awaited(&folder);
        let has_own_entry = self.entries.seen.get(&name)?.len() == 1 && !url.contains(['?', '#']);
        if !has_own_entry || self.thread.traces_required_modules {
            return None;
        }
        let ticket = self.entries.arrived.get(url).copied().or_else(|| {
            let place = self.session.place(path);
            let (unit, _) = self.match_image(&place, path, text, Syntax::Module)?;
            Some(self.add(unit))
        })?;
        folder.withdraw(name);
        self.entries.richer.push((ticket, name, TextSum::of(text)));
        Some(())
    }

    pub(super) fn collect_entries(&mut self) {
        let Some(folder) = self.entries.folder.clone() else { return };
        self.collect_awaited(&folder);
        for (ticket, name, sum) in std::mem::take(&mut self.entries.richer) {
            if let Some(bytecode) = folder.collect(name, sum) {
                self.keep(ticket, &bytecode, false);
            }
        }
        for (name, path) in self.entries.fleeting.drain(..) {
            if !path.is_some_and(|path| path.exists()) {
                folder.withdraw(name);
            }
        }
    }

    fn collect_awaited(&mut self, folder: &Folder) {
        for (ticket, name, sum) in std::mem::take(&mut self.entries.awaited) {
            match folder.collect(name, sum) {
                Some(bytecode) => self.keep(ticket, &bytecode, false),
                None => {
                    // A process beside this one may have withdrawn it, to make and save its own.
                    let place = &self.units[ticket.0 as usize].place;
                    self.unlearned.remove(place);
                    let path = self.session.path(place);
                    self.miss(
                        Reason::Rejected,
                        &format!("Node wrote no usable bytecode for {path}"),
                    );
                }
            }
        }
    }
}

fn offer_placed(folder: &Folder, name: Name, image: &Image, module: ModuleId) -> bool {
    let entry = Placed::new(image, module).entry();
    !entry.is_empty() && folder.offer(name, entry)
}
