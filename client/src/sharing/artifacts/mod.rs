//! Other tools' results, shared as payloads are.
//!
//! An artifact is a payload whose engine id stands for its kind, and whose source is the tool's key.
//! So it has the namespaces, signatures, quotas and eviction that payloads have. A tool learns its
//! keys one by one, so a run fetches ahead what a list names. What it makes goes into the
//! store and a journal, from which any process can publish it later.

mod fetch;
mod journal;
mod list;
mod publish;

use std::{io, sync::Arc, time::Instant};

use camino::Utf8Path;
use preheat_proto::{Digest, EngineId, ResolverId, Verified};
use rustc_hash::FxHashMap;

pub use self::list::Listing;
pub(super) use self::publish::publish_journal;
use self::{
    journal::Pending,
    list::{Entry, root_of, source_key},
};
use super::{
    outbox,
    scope::Scope,
    server::{Publisher, Server},
};
use crate::{
    config::Config,
    link::Day,
    program::{ProgramCache, ProgramId},
    project::{Root, project_folder},
    report::{Reason, Report, log},
};

/// Marks a [`ProgramId`] as that of a project's artifacts.
const VARIANT: &str = "artifacts";

pub(super) fn names_artifacts(id: &ProgramId) -> bool {
    id.variant == VARIANT
}

/// One project's artifacts of one kind, as one process uses them.
pub struct Artifacts {
    cache: Arc<ProgramCache>,
    server: Server,
    scope: Scope,
    /// What the server's lists name, each with the day from which it needs no renewing.
    listed: FxHashMap<Digest, Day>,
    renewals: Vec<Pending>,
    /// What this process has done with them.
    pub report: Report,
}

impl Artifacts {
    /// Opens those of the project that the real path `folder` lies in. `version` has to change with
    /// the meaning of keys or contents. If nothing can be shared, the report says why.
    pub fn open(
        config: &Config,
        (kind, version): (&str, Digest),
        folder: &Utf8Path,
    ) -> Result<Self, Box<Report>> {
        let root = project_folder(folder, config.home.as_deref());
        let entry = root.as_deref().unwrap_or(folder).join(kind);
        let mut report = Box::new(Report { entry: entry.to_string(), ..Report::default() });
        let (config, _) = config.for_entry(&entry);
        let obstacle = match config.project.server_to_allow() {
            _ if config.store.is_none() => Some((Reason::Disabled, "")),
            Some(server) => Some((Reason::ServerNotAllowed, &*server.url)),
            _ if config.server.is_none() => Some((Reason::SteppedAside, "no server is set")),
            _ if config.read_only => Some((Reason::SteppedAside, "the store is only read")),
            _ => root.is_none().then_some((Reason::NoProject, folder.as_str())),
        };
        if let Some((reason, detail)) = obstacle {
            report.miss(reason, detail);
            return Err(report);
        }

        let engine = Digest::of_parts("preheat artifacts v1", &[kind.as_bytes(), &version.0]);
        let (engine, resolver) = (EngineId(engine), ResolverId(Digest::default()));
        let id = ProgramId { engine, resolver, variant: VARIANT.into(), entry };
        let cache = ProgramCache::open_or_miss(config, id, &mut report);
        let Some((server, cache)) = cache.and_then(|it| Some((Server::of(&it)?, it))) else {
            return Err(report);
        };
        let (scope, listed) = (Scope::of(&cache), FxHashMap::default());
        Ok(Self { cache, server, scope, listed, renewals: Vec::new(), report: *report })
    }

    /// The project's root.
    pub fn root(&self) -> &Utf8Path {
        root_of(&self.cache)
    }

    /// The hash of the project's lockfile.
    pub fn lockfile(&self) -> Option<Digest> {
        Root::of_folder(self.root()).affinity(None).lockfile
    }

    /// Why nothing that is made from the file at this real path may leave the machine, if so.
    pub fn obstacle(&self, path: &Utf8Path) -> Option<String> {
        (!self.scope.allows(path)).then(|| match self.cache.config.exclusion(path) {
            Some(exclusion) => format!("{path}: {exclusion}"),
            None => format!("{path} is in no project and no installed package"),
        })
    }

    /// Brings into the store what `list` names for this checkout, in at most three exchanges. Of the
    /// processes that give the same `run`, one does it. False if the server cannot be used.
    pub fn fetch(&mut self, list: Digest, run: &str) -> bool {
        let began = Instant::now();
        let listed = fetch::once(&mut self.server, &self.scope, (list, run), &mut self.report);
        self.report.saved.spent += began.elapsed();
        listed.map(|listed| self.listed.extend(listed)).is_some()
    }

    /// An artifact from the local store. This never asks the server.
    pub fn get(&mut self, key: Digest) -> Option<Verified> {
        let found = self.cache.store.payload(source_key(key));
        found.map_err(|error| self.report.miss(Reason::DamagedPayload, error)).ok()?
    }

    /// Stores an artifact over any earlier one. It is published only with one that needs it.
    pub fn keep(&mut self, key: Digest, content: Vec<u8>) -> bool {
        let stored = self.cache.store.put_payload(source_key(key), &Verified::made_here(content));
        stored.map_err(|error| self.report.miss(Reason::NotSaved, error)).is_ok()
    }

    /// Stores an artifact, to be published and listed.
    pub fn share(&mut self, listing: &Listing, content: Vec<u8>) {
        if self.keep(listing.key, content)
            && let Some(entry) = Entry::new(listing, self.root())
        {
            self.add_to_journal(&[Pending { list: listing.list, entry, is_new: true }]);
        }
    }

    /// Notes that a shared artifact has served, so that the server keeps it on its list.
    pub fn note_use(&mut self, listing: &Listing) {
        let (today, list) = (Day::today(), listing.list);
        if self.listed.get(&listing.key).is_none_or(|day| day.0 < today.0) {
            self.listed.insert(listing.key, today);
            let entry = Entry::new(listing, self.root());
            self.renewals.extend(entry.map(|entry| Pending { list, entry, is_new: false }));
        }
    }

    fn add_to_journal(&mut self, pending: &[Pending]) {
        if !pending.is_empty() && !matches!(self.server.publisher(), Publisher::Nobody) {
            let added = journal::add(&self.cache, pending);
            added.unwrap_or_else(|error| self.report.miss(Reason::NotSaved, error));
        }
    }

    /// Writes down what only this process knows, and keeps the store under its cap.
    pub fn flush(&mut self) {
        let renewals = std::mem::take(&mut self.renewals);
        self.add_to_journal(&renewals);
        if self.cache.store.has_outgrown(self.cache.config.max_store_size) {
            self.cache.trim_store(&mut self.report);
        }
    }

    /// Sees to it that what any process has shared in this project gets published: by `preheat exec`
    /// if that holds the secrets, at once under [`Config::sync`], and otherwise by `detach`.
    pub fn publish(&mut self, detach: impl FnOnce(ProgramId) -> io::Result<()>) {
        if journal::is_empty(&self.cache) {
            return;
        }
        let id = &self.cache.id;
        let begun = match self.server.publisher() {
            Publisher::Nobody => Ok(()),
            Publisher::Outbox(folder) => {
                log(format_args!("naming {} in the outbox of `preheat exec`", id.entry));
                outbox::add(folder, id)
            }
            Publisher::ThisProcess if !self.cache.config.sync => detach(id.clone()),
            Publisher::ThisProcess => {
                let began = Instant::now();
                publish_journal(self.server.clone(), &mut self.report);
                self.report.saved.spent += began.elapsed();
                Ok(())
            }
        };
        begun.unwrap_or_else(|error| self.report.miss(Reason::NotSaved, error));
    }

    /// Adds a line to `PREHEAT_LOG`.
    pub fn log(decision: &str) {
        log(format_args!("{decision}"));
    }
}
