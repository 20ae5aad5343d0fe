//! Packs a program of the local store for a tag, which must hold all of it.

use std::{collections::BTreeSet, time::Duration};

use camino::Utf8PathBuf;
use preheat_proto::{ProgramKey, Tag};

use super::{FleetError, Parcel, Result, cache_is_off, unusable};
use crate::{
    Config, StoredProgram,
    facts::Verdict,
    program_cache::ProgramCache,
    remote::{Remote, SigningKey},
    sharing::{AnyEngine, Bundle},
    store::{Day, Linked},
};

/// A program of the local store, on its way into a tag.
pub struct Shipment {
    bundle: Bundle,
    changed: BTreeSet<Utf8PathBuf>,
    withheld: BTreeSet<Utf8PathBuf>,
    /// Modules whose payloads the store has lost. The server may still have them.
    evicted: BTreeSet<Utf8PathBuf>,
}

impl Shipment {
    /// Takes what still holds of a program. It will be signed if `config` has a key.
    pub fn of(config: &Config, program: &StoredProgram) -> Result<Self> {
        if !config.keys_allow_publishing() {
            return Err(unusable("PREHEAT_TRUSTED_KEYS and a signing key have to be set together"));
        }
        SigningKey::of(config)?.map(|key| key.check_is_trusted(config)).transpose()?;
        let (engine, resolver) = program.record.about.ids;
        let (engine, entry) = (AnyEngine::with(engine), program.entry().into());
        let cache = ProgramCache::open(config.clone(), engine, resolver, entry)?;
        let bundle = Bundle::of(cache.ok_or_else(cache_is_off)?, program.linked()?);
        let bundle = bundle.ok_or(FleetError::NoProject)?;

        let Linked { image, record } = &bundle.linked;
        let graph = image.graph();
        let holds = |&fact: &u32| {
            let path = record.root.absolute(graph.fact_path(fact));
            let stamp = record.stamps[fact as usize];
            graph.fact(fact).check(path.as_str(), stamp) != Verdict::Fails
        };
        let earlier =
            program.folder().evicted()?.into_iter().map(|(path, used)| (path, used, None));
        // A fetched graph also lists modules that never ran here, and that the image lacks.
        let present = graph.modules().filter(|&module| image.has(module)).map(|module| {
            let path = record.root.absolute(graph.path(module));
            (path, record.last_used[module.index()], Some(module))
        });

        let mut withheld = BTreeSet::from_iter(bundle.with_source_maps());
        let (mut changed, mut evicted) = (BTreeSet::new(), BTreeSet::new());
        for (path, used, module) in earlier.chain(present) {
            // Temporary files, and modules long unused, are no longer part of the program.
            if bundle.has(&path) || used.is_forgotten(Day::today()) || !path.exists() {
                continue;
            }
            let is_unchanged = |module| {
                holds(&graph.source_fact(module)) && graph.format_facts(module).iter().all(holds)
            };
            if !bundle.scope.allows(&path) {
                withheld.insert(path);
            } else if module.is_none_or(is_unchanged) {
                evicted.insert(path);
            } else {
                changed.insert(path);
            }
        }
        Ok(Self { bundle, changed, withheld, evicted })
    }

    /// What the server knows the program by.
    pub fn key(&self) -> &ProgramKey {
        &self.bundle.key
    }

    /// The modules that are left out because their files, or the `package.json` that gives their
    /// format, have changed since it ran.
    pub fn changed(&self) -> &BTreeSet<Utf8PathBuf> {
        &self.changed
    }

    /// The modules of its image that may not leave the machine.
    pub fn withheld(&self) -> &BTreeSet<Utf8PathBuf> {
        &self.withheld
    }

    /// Adds another image of the same program, such as one with direct links.
    pub fn absorb(&mut self, other: Self) {
        self.bundle.absorb(other.bundle);
        self.changed.extend(other.changed);
        self.withheld.extend(other.withheld);
        self.evicted.extend(other.evicted);
    }

    /// Fails if the store has evicted any of its payloads.
    pub fn parcel(&self) -> Result<Parcel> {
        self.check_is_whole()?;
        Ok(self.bundle.parcel()?)
    }

    /// Publishes it, with all that fits this checkout of the server's version, and of the one that
    /// `tag` has for the same entry and lockfile. Fails if nobody has one of its payloads.
    pub fn publish(
        &mut self,
        remote: &Remote,
        tag: Option<&Tag>,
        deadline: Duration,
    ) -> Result<Parcel> {
        let bundle = &mut self.bundle;
        let mut programs = tag.iter().flat_map(|tag| &tag.programs);
        let base = match programs.find(|tagged| **tagged == bundle.version(tagged.manifest)) {
            Some(tagged) => bundle.take_in_version(remote, tagged.manifest, deadline)?,
            None => None,
        };
        let parcel = bundle.publish(remote, base, deadline)?;
        self.check_is_whole().map(|()| parcel)
    }

    fn check_is_whole(&self) -> Result<()> {
        let lacking = Vec::from_iter(self.evicted.iter().filter(|path| !self.bundle.has(path)));
        let Some(first) = lacking.first() else { return Ok(()) };
        let first = self.bundle.linked.record.root.relative(first).into();
        Err(FleetError::Evicted { modules: lacking.len(), first })
    }
}
