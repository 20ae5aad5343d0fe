//! Step two of a start: fetch a program, and link it against this checkout's files.

use std::{
    sync::{Arc, Mutex},
    time::Instant,
};

use preheat_proto::{Digest, PayloadRef, SourceKey, Verified};
use rustc_hash::FxHashMap;

use super::{Scope, Server, Shared, access};
use crate::{
    Graph, Malformed, Reason, Report,
    config::Exclusions,
    facts::{Fact, Verdict, read_at},
    program::{Part, link},
    program_cache::{Fault, ProgramCache},
    project::Root,
    remote::{FetchedProgram, ProgramBlobs},
    source::text_of,
    store::{Day, Linked, Lock, Record, Store},
    strings::DecodedStrings,
};

pub(crate) type Payloads = FxHashMap<SourceKey, Arc<Verified>>;

/// Tells a fetch which payloads the store has, and keeps them so that each is read once.
pub(crate) struct Stored<'a>(Option<&'a Store>, Mutex<Payloads>);

impl<'a> Stored<'a> {
    pub fn new(store: Option<&'a Store>) -> Self {
        Self(store, Mutex::default())
    }

    pub fn has(&self, wanted: &PayloadRef) -> bool {
        let found = self.0.and_then(|store| store.payload(wanted.source).unwrap_or_default());
        let found = found.filter(|payload| payload.digest() == wanted.payload);
        let mut kept = self.1.lock().expect("nothing panics under this lock");
        found.map(|payload| kept.insert(wanted.source, Arc::new(payload))).is_some()
    }

    pub fn into_payloads(self) -> Payloads {
        self.1.into_inner().expect("nothing panics under this lock")
    }
}

pub(crate) enum Outcome {
    Nothing,
    /// Another process fetched or compiled the program while this one waited.
    LinkedByAnother(Box<Linked>),
    Fetched(Box<Fetched>),
}

/// An image that can run, with the storing that is left for the background.
pub(crate) struct Fetched {
    lock: Lock,
    linked: Linked,
    new_payloads: Vec<(SourceKey, Arc<Verified>)>,
    shared: Shared,
}

impl Fetched {
    pub fn linked(&self) -> Linked {
        self.linked.clone()
    }

    pub fn keep(self, cache: &ProgramCache) -> Result<(), Fault> {
        // Processes that wait for the image can go on as soon as it is committed.
        cache.folder.commit(&self.lock, &self.linked)?;
        for (key, payload) in &self.new_payloads {
            cache.store.put_payload(*key, payload)?;
        }
        Ok(cache.folder.put_shared(&self.lock, &self.shared)?)
    }
}

impl Server {
    /// Tries to better the `local` image. Whatever else happens, `payloads` gets what arrived.
    pub fn fetch(
        &mut self,
        local: Option<Digest>,
        payloads: &mut Payloads,
        report: &mut Report,
    ) -> Outcome {
        let cache = self.cache.clone();
        let root = Root::of(&cache.entry);
        let Some((key, affinity)) = cache.identity(&root, &Scope::of(&cache)) else {
            report.miss(Reason::NoProject, &cache.entry);
            return Outcome::Nothing;
        };
        if !self.may_be_asked(report) {
            return Outcome::Nothing;
        }
        let newer = || cache.folder.open().ok()?.filter(|now| Some(now.record.image) != local);
        let began = Instant::now();
        let lock =
            cache.folder.lock(|| newer().is_none() && began.elapsed() < cache.config.timeout);
        self.waited += began.elapsed();
        if let Some(linked) = newer() {
            return Outcome::LinkedByAnother(Box::new(linked));
        }
        if !self.may_be_asked(report) {
            return Outcome::Nothing;
        }

        let shared = local.and(cache.folder.shared()).filter(|shared| shared.server == self.id);
        let known = shared.map(|shared| Digest::of(&shared.manifest));
        let stored = Stored::new(Some(&cache.store));
        report.exchanges += 1;
        let timeout = cache.config.timeout;
        let answer = self.call(report, access::Verdict::Refused, |r| {
            r.fetch_program(&key, &affinity, known, &|wanted| stored.has(wanted), timeout)
        });
        let FetchedProgram { manifest, graph, strings, payloads: arrived } = match answer {
            Some(Some(program)) => program,
            Some(None) => {
                report.miss(Reason::NotOnServer, format_args!("{} {}", key.package, key.entry));
                return Outcome::Nothing;
            }
            None => return Outcome::Nothing,
        };

        let new_payloads: Vec<_> = arrived.into_iter().map(|(k, p)| (k, Arc::new(p))).collect();
        payloads.extend(stored.into_payloads());
        payloads.extend(new_payloads.iter().cloned());
        let blobs = ProgramBlobs { manifest, graph, strings };
        let fetched = lock.map_err(Fault::from).and_then(|lock| {
            let lock = lock.ok_or(Fault::Busy)?;
            let mut linked = cache.link_fetched(&lock, &blobs, payloads, root)?;
            linked.record.shared_with = Some(self.has_it_today());
            Ok(Fetched { lock, linked, new_payloads, shared: Shared::new(self.id, blobs) })
        });
        match fetched {
            Ok(fetched) => {
                report.linked += 1;
                return Outcome::Fetched(Box::new(fetched));
            }
            Err(Fault::Malformed(malformed)) => report.miss(Reason::ServerFailed, malformed),
            Err(fault) => report.miss(Reason::NotSaved, fault),
        }
        Outcome::Nothing
    }
}

impl ProgramCache {
    /// Links the modules whose files here have the hashes that the graph gives, and are not
    /// excluded. The facts of edges are checked at their use, as in any image.
    pub fn link_fetched(
        &self,
        lock: &Lock,
        blobs: &ProgramBlobs,
        payloads: &Payloads,
        root: Root,
    ) -> Result<Linked, Fault> {
        let strings = DecodedStrings::new(&blobs.strings)?;
        let graph = Graph::read(&blobs.graph, strings.table())?;
        if !graph.stays_within_root() {
            return Err(Malformed { what: "graph", problem: "a path leaves the project" }.into());
        }

        let path = |fact| root.absolute(graph.fact_path(fact));
        let exclusions = Exclusions::new(&self.config);
        let mut stamps = vec![None; graph.fact_count() as usize];
        let texts: Vec<Option<Arc<str>>> = (graph.modules())
            .map(|module| {
                let fact = graph.source_fact(module);
                let file = Some(path(fact)).filter(|file| !exclusions.cover(file))?;
                let (bytes, stamp) = read_at(file.as_str()).ok()?;
                (Digest::of(&bytes) == graph.source_hash(module)).then(|| {
                    stamps[fact as usize] = stamp;
                    text_of(&bytes)
                })
            })
            .collect();
        for (number, stamp) in (0..).zip(&mut stamps).filter(|(_, stamp)| stamp.is_none()) {
            if let fact @ Fact::Content(_) = graph.fact(number)
                && let Verdict::Holds(current) = fact.check(path(number).as_str(), None)
            {
                *stamp = current;
            }
        }

        let parts: Vec<Option<Part>> = (graph.modules().zip(&texts))
            .map(|(module, text)| {
                let payload = match graph.source_key(module) {
                    Some(key) => Some(&**payloads.get(&key)?),
                    None => None,
                };
                Some(Part { text: text.as_deref()?, payload })
            })
            .collect();
        let bytes = link(&*self.engine, self.resolver, (&graph, &blobs.graph), &parts)?;
        let image = self.folder.add_image(lock, &bytes)?;
        let record = Record {
            about: self.about(),
            image: bytes.digest(),
            seal: image.seal(),
            stamps,
            last_used: vec![Day::today(); parts.len()],
            shared_with: None,
            root,
        };
        Ok(Linked { image: Arc::new(image), record })
    }
}
