//! What `push` and `export --local` share: taking this project's programs from the local store.

use std::collections::BTreeSet;

use anyhow::{Context, bail, ensure};
use camino::Utf8PathBuf;
use preheat_client::tags::{ProgramVersion, TagCandidate, TagError};

use crate::{
    output::{Progress, complain, count},
    workplace::Workplace,
};

/// Which of the store's programs leave the machine.
#[derive(clap::Args)]
pub struct Selection {
    /// Only the programs that start at these files [default: all that have run in this project]
    #[arg(value_name = "ENTRY")]
    pub entries: Vec<Utf8PathBuf>,

    /// Leave out modules that have changed since the program ran, and do not fail
    #[arg(long)]
    allow_changed: bool,
}

/// The selected programs, each with the words for it.
pub struct Packed {
    candidates: Vec<(String, TagCandidate)>,
    /// Whether the user has named each of them.
    are_named: bool,
}

impl Selection {
    pub fn of(entries: Vec<Utf8PathBuf>) -> Self {
        Self { entries, allow_changed: false }
    }

    pub fn pack(&self, place: &Workplace) -> anyhow::Result<Packed> {
        let programs = place.programs(&self.entries)?;
        // What an earlier run has left under this namespace may not be what is meant.
        let starts = place.catalog()?.starts();
        let entries = BTreeSet::from_iter(programs.iter().map(|program| program.entry()));
        entries.iter().filter_map(|entry| place.other_namespace(&starts, entry)).for_each(complain);
        let (progress, mut candidates) =
            (Progress::of(programs.len()), Vec::<(String, TagCandidate)>::new());
        for (number, program) in programs.iter().enumerate() {
            let label =
                format!("{} on {}", place.short(program.entry().as_str()), program.runtime());
            progress.show(number, "packing", &label);
            let candidate = TagCandidate::of(&place.config, program);
            let candidate = candidate.with_context(|| format!("cannot pack {label}"))?;
            if let Some(first) = candidate.changed().first().filter(|_| !self.allow_changed) {
                bail!(
                    "{label} has changed since it ran, in {}, such as {}. Run it again, name \
                     other entries, or leave those modules out with --allow-changed",
                    count(candidate.changed().len(), "module"),
                    place.short(first.as_str())
                );
            }
            // Images with direct links and without are made from the same version.
            match candidates.iter_mut().find(|(_, known)| known.key() == candidate.key()) {
                Some((_, known)) => known.merge(candidate),
                None => candidates.push((label, candidate)),
            }
        }
        drop(progress);
        for (label, candidate) in &candidates {
            if let Some(first) = candidate.withheld().first() {
                complain(format_args!(
                    "{label} goes without {}, such as {}: a file stays on this machine if it is \
                     excluded, lies outside the project or has an inline source map",
                    count(candidate.withheld().len(), "module"),
                    place.short(first.as_str())
                ));
            }
        }
        Ok(Packed { candidates, are_named: !self.entries.is_empty() })
    }
}

impl Packed {
    /// What `make` gives for each program that has any bytecode to share. `verb` says what that does.
    pub fn versions(
        &mut self,
        verb: &str,
        mut make: impl FnMut(&mut TagCandidate) -> Result<ProgramVersion, TagError>,
    ) -> anyhow::Result<Vec<(String, ProgramVersion)>> {
        const EMPTY: &str =
            "no module is both as it was when it last ran, and one that may be shared";
        let (progress, mut versions) = (Progress::of(self.candidates.len()), Vec::new());
        for (number, (label, candidate)) in self.candidates.iter_mut().enumerate() {
            progress.show(number, &format!("{verb}ing"), label);
            let version = make(candidate).with_context(|| format!("cannot {verb} {label}"))?;
            if version.modules() > 0 {
                versions.push((label.clone(), version));
            } else if self.are_named {
                bail!("cannot {verb} {label}: {EMPTY}");
            }
        }
        ensure!(!versions.is_empty(), "there is nothing to {verb}: {EMPTY}");
        Ok(versions)
    }
}
