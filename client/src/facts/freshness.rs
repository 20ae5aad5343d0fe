//! Checks an image's facts at the moment of their use.

use std::{
    io,
    os::fd::OwnedFd,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
};

use rustix::fs::{Mode, OFlags};

use super::{Stamp, Verdict};
use crate::{Edge, Image, ModuleId, project::Root, threads::spawn_beside};

/// With fewer facts than this, starting a thread costs more than it saves.
const FACTS_WORTH_A_THREAD: u32 = 96;
/// Lasts until program code first runs.
const FIRST_MOMENT: u64 = 1;
/// In place of a moment: the verdict counts for the rest of the run.
const FOR_GOOD: u64 = u64::MAX >> 1;

/// Knows which of an image's modules and edges still fit the checkout.
///
/// A verdict counts for one *moment*: a stretch in which no program code runs.
pub(crate) struct Freshness(Arc<Checks>);

struct Checks {
    image: Arc<Image>,
    root: OwnedFd,
    stamps: Vec<Option<Stamp>>,
    /// For each fact, the moment of its last check, shifted left, and whether it held.
    verdicts: Vec<AtomicU64>,
    moment: AtomicU64,
    has_new_stamps: AtomicBool,
}

impl Checks {
    fn holds(&self, fact: u32, moment: u64) -> bool {
        let remembered = &self.verdicts[fact as usize];
        let last = remembered.load(Relaxed);
        if [moment, FOR_GOOD].contains(&(last >> 1)) {
            return last & 1 == 1;
        }
        let (graph, known) = (self.image.graph(), self.stamps[fact as usize]);
        let verdict = graph.fact(fact).check(&self.root, graph.fact_path(fact), known);
        if matches!(verdict, Verdict::Holds(Some(stamp)) if Some(stamp) != known) {
            self.has_new_stamps.store(true, Relaxed);
        }
        let holds = verdict != Verdict::Fails;
        remembered.store(moment << 1 | u64::from(holds), Relaxed);
        holds
    }
}

impl Freshness {
    pub fn new(image: Arc<Image>, root: &Root, stamps: Vec<Option<Stamp>>) -> io::Result<Self> {
        let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::CLOEXEC;
        let root = rustix::fs::open(root.path().as_str(), flags, Mode::empty())?;
        let verdicts = stamps.iter().map(|_| AtomicU64::new(0)).collect();
        let (moment, has_new_stamps) = (FIRST_MOMENT.into(), false.into());
        Ok(Self(Arc::new(Checks { image, root, stamps, verdicts, moment, has_new_stamps })))
    }

    /// Checks the start-up facts on another thread, from the end that the loader reaches last.
    /// Its verdicts count for the first moment only.
    pub fn check_ahead(&self) {
        let count = self.0.image.graph().startup_fact_count();
        if count < FACTS_WORTH_A_THREAD {
            return;
        }
        let checks = self.0.clone();
        // If no thread can be had, the loader checks everything itself.
        let _ = spawn_beside("preheat-check", move || {
            for fact in (0..count).rev().take_while(|_| checks.moment.load(Relaxed) == FIRST_MOMENT)
            {
                checks.holds(fact, FIRST_MOMENT);
            }
        });
    }

    pub fn next_moment(&self) {
        self.0.moment.fetch_add(1, Relaxed);
    }

    pub fn image(&self) -> &Arc<Image> {
        &self.0.image
    }

    fn all_hold(&self, facts: &[u32]) -> bool {
        let moment = self.0.moment.load(Relaxed);
        facts.iter().all(|&fact| self.0.holds(fact, moment))
    }

    /// Whether the image has this module as the checkout has it.
    pub fn module_holds(&self, module: ModuleId) -> bool {
        let graph = self.0.image.graph();
        self.0.image.has(module)
            && self.all_hold(&[graph.source_fact(module)])
            && self.all_hold(graph.format_facts(module))
    }

    /// Where an edge leads, if resolving it afresh would lead there too.
    pub fn follow(&self, edge: &Edge) -> Option<ModuleId> {
        let graph = self.0.image.graph();
        edge.target().filter(|&target| {
            self.all_hold(graph.edge_facts(edge)) && self.all_hold(&[graph.source_fact(target)])
        })
    }

    /// Stops checking the `package.json` files and the folders among `facts`, which hold now. If
    /// such a folder goes, the facts about what is in it fail.
    pub fn remember_packages(&self, facts: &[u32], missing_too: bool) {
        let (graph, lasting) = (self.0.image.graph(), FOR_GOOD << 1 | 1);
        for &fact in facts {
            let verdict = &self.0.verdicts[fact as usize];
            if verdict.load(Relaxed) != lasting && graph.is_package_or_folder(fact, missing_too) {
                verdict.store(lasting, Relaxed);
            }
        }
    }

    /// Whether a file had to be hashed that a new stamp would spare next time.
    pub fn has_new_stamps(&self) -> bool {
        self.0.has_new_stamps.load(Relaxed)
    }
}
