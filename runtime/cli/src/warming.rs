//! What `warm` and `import` share: linking a tag's programs for the engines that run here.

use std::{ffi::OsString, process::ExitCode, sync::Arc};

use anyhow::{Context, bail, ensure};
use preheat_client::{
    Engine, StoredProgram,
    tags::{Installed, ProgramVersion, TagError},
};
use preheat_proto::{ProgramKey, ResolverId, TagName, TaggedProgram};
use serde::Serialize;

use crate::{
    embedded::Linking,
    output::{Format, Progress, complain, count, status_of_check},
    probe::Probe,
    workplace::{Workplace, ensure_writable},
};

#[derive(clap::Args)]
pub struct Warming {
    /// Exit with status 3 if less of any program is ready: a share such as 0.95 or 95%
    #[arg(long, value_name = "RATE", value_parser = rate)]
    require_hit_rate: Option<f64>,

    #[command(flatten, next_help_heading = "For the embedded runtime")]
    linking: Linking,

    /// The options that Node is given in production, beside those in NODE_OPTIONS
    #[arg(last = true, value_name = "NODE_OPTIONS", help_heading = "For Node")]
    node_options: Vec<OsString>,
}

fn rate(text: &str) -> Result<f64, &'static str> {
    let (number, whole) = text.strip_suffix('%').map_or((text, 1.0), |percent| (percent, 100.0));
    let rate = number.trim().parse::<f64>().ok().map(|number| number / whole);
    rate.filter(|rate| (0.0..=1.0).contains(rate)).ok_or("write it as 0.95 or as 95%")
}

#[derive(Serialize)]
struct WarmedTag<'a> {
    tag: &'a TagName,
    programs: Vec<Warmed>,
}

#[derive(Serialize)]
struct Warmed {
    entry: String,
    /// What it was linked for, or else why it was not.
    runtime: Option<String>,
    skipped: Option<&'static str>,
    modules: usize,
    hit_rate: f64,
    cold: Vec<String>,
}

impl Warming {
    /// `version` gives the program at a position of `programs`.
    pub fn run(
        &self,
        (place, format): (&Workplace, Format),
        tag: &TagName,
        programs: &[TaggedProgram],
        mut version: impl FnMut(usize) -> Result<ProgramVersion, TagError>,
    ) -> anyhow::Result<ExitCode> {
        ensure_writable(&place.config)?;
        let (engines, no_node) = self.engines(place, programs);
        let engine_for = |key: &ProgramKey| {
            let fits = |(engine, resolver): &&(Arc<dyn Engine>, _)| {
                (engine.id(), *resolver) == (key.engine, key.resolver)
            };
            engines.iter().find(fits).map(|(engine, _)| engine.clone())
        };
        if !programs.iter().any(|program| engine_for(&program.key).is_some()) {
            let here = Vec::from_iter(engines.iter().map(|(engine, _)| engine.setup().runtime));
            let here = here.join(" or ");
            let no_node = no_node.map(|why| format!(", and {why:#}")).unwrap_or_default();
            bail!("{tag} has no program for this build of {here} with these options{no_node}");
        }

        no_node
            .iter()
            .for_each(|why| complain(format_args!("nothing is warmed for Node: {why:#}")));

        // A program that is ready for one kind of engine says nothing of the other.
        let embedded = engines.last().expect("the embedded runtime always runs").0.id();
        let is_same = |one: &ProgramKey, other: &ProgramKey| {
            (&one.package, &one.entry, one.engine == embedded)
                == (&other.package, &other.entry, other.engine == embedded)
        };
        let (progress, mut warmed) = (Progress::of(programs.len()), Vec::<Warmed>::new());
        for (position, TaggedProgram { key, .. }) in programs.iter().enumerate() {
            let Some(engine) = engine_for(key) else {
                let mut namesakes = programs.iter().filter(|other| is_same(key, &other.key));
                let is_first = !programs[..position].iter().any(|other| is_same(key, &other.key));
                if is_first && namesakes.all(|other| engine_for(&other.key).is_none()) {
                    warmed.push(Warmed::skipped(key, "tagged for another engine or other options"));
                }
                continue;
            };
            progress.show(position, "linking", &key.entry);
            let runtime = engine.setup().runtime;
            let install =
                |version: ProgramVersion| version.install(&place.config, &*engine, &place.root);
            warmed.push(match version(position).and_then(install) {
                Err(TagError::NoEntry) => Warmed::skipped(key, "this project has no such entry"),
                installed => {
                    let installed =
                        installed.with_context(|| format!("cannot warm {}", key.entry))?;
                    Warmed::linked(place, runtime, installed)
                }
            });
        }
        drop(progress);
        check_kept(place, &warmed)?;

        let result = WarmedTag { tag, programs: warmed };
        format.print(&result, |result| result.programs.iter().map(Warmed::line).collect())?;
        let least = self.require_hit_rate.unwrap_or(0.0);
        let too_cold = result.programs.iter().find(|program| program.hit_rate < least);
        if let Some(Warmed { entry, hit_rate, .. }) = too_cold {
            complain(format_args!(
                "{entry} would start cold: its hit rate is {hit_rate:.3}, not {least}"
            ));
        }
        Ok(status_of_check(too_cold.is_none()))
    }

    /// The engines that run here, and why Node is not one. Node is started only if it may be needed.
    fn engines(
        &self,
        place: &Workplace,
        programs: &[TaggedProgram],
    ) -> (Engines, Option<anyhow::Error>) {
        let embedded = preheat_quickjs::linker(&self.linking.options(place.config.clone()));
        if programs.iter().all(|program| program.key.engine == embedded.0.id()) {
            return (vec![embedded], None);
        }
        let node = Probe::run(place, &self.node_options).and_then(|probe| {
            let (engine, resolver) = probe.ids()?;
            Ok((preheat_node::linker(engine, probe.setup), resolver))
        });
        match node {
            Ok(node) => (vec![node, embedded], None),
            Err(error) => (vec![embedded], Some(error)),
        }
    }
}

type Engines = Vec<(Arc<dyn Engine>, ResolverId)>;

/// Linking one program may have made the store trim itself of another, or of that very one.
fn check_kept(place: &Workplace, warmed: &[Warmed]) -> anyhow::Result<()> {
    let stored = place.catalog()?.programs();
    let mut linked =
        warmed.iter().filter_map(|one| Some((&one.entry, one.runtime.as_deref()?))).peekable();
    ensure!(linked.peek().is_some(), "the project in {} has none of the tag's entries", place.root);
    for (entry, runtime) in linked {
        let is_it =
            |p: &StoredProgram| place.short(p.entry().as_str()) == entry && p.runtime() == runtime;
        ensure!(
            stored.iter().any(is_it),
            "{entry} does not fit the store: raise PREHEAT_DIR_MAX_SIZE"
        );
    }
    Ok(())
}

impl Warmed {
    fn skipped(key: &ProgramKey, why: &'static str) -> Self {
        let (entry, cold) = (key.entry.clone(), Vec::new());
        Self { entry, runtime: None, skipped: Some(why), modules: 0, hit_rate: 0.0, cold }
    }

    fn linked(place: &Workplace, runtime: String, installed: Installed) -> Self {
        let Installed { entry, modules, cold, .. } = installed;
        let hit_rate = (modules - cold.len()) as f64 / modules.max(1) as f64;
        let entry = place.short(entry.as_str()).into();
        Self { entry, runtime: Some(runtime), skipped: None, modules, hit_rate, cold }
    }

    fn line(&self) -> String {
        let Self { entry, modules, cold, .. } = self;
        let Some(runtime) = &self.runtime else {
            return format!("{entry}: {}", self.skipped.unwrap_or_default());
        };
        let ready = format!(
            "{entry} on {runtime}: {} of {}",
            modules - cold.len(),
            count(*modules, "module")
        );
        match &cold[..] {
            [] => format!("{ready} ready"),
            [only] => format!("{ready} ready; not {only}"),
            [first, rest @ ..] => format!("{ready} ready; not {first} and {} more", rest.len()),
        }
    }
}
