//! `preheat why`: explains the misses of this project's recent starts.

use std::{num::NonZeroUsize, path::Path, process::ExitCode};

use preheat_client::{Exclusion, Miss, Reason, Start};
use preheat_node::Variables;
use serde::Serialize;

use crate::{
    output::{Format, count},
    workplace::{Workplace, how_to_allow},
};

/// Explain why recent starts in this project missed the cache
#[derive(clap::Args)]
#[command(after_help = "Example:\n  preheat why --last 5")]
pub struct Args {
    /// How many starts to look at
    #[arg(long, value_name = "COUNT", default_value = "20")]
    last: NonZeroUsize,

    #[command(flatten)]
    format: Format,
}

#[derive(Serialize)]
struct Explanation {
    starts: usize,
    missed: usize,
    /// The most recent first.
    causes: Vec<Cause>,
}

#[derive(Serialize)]
struct Cause {
    reason: Reason,
    title: &'static str,
    cases: Vec<Case>,
}

#[derive(Serialize)]
struct Case {
    entry: String,
    what: String,
    starts: usize,
}

pub fn run(Args { last, format }: Args) -> anyhow::Result<ExitCode> {
    let place = Workplace::here()?;
    let mut starts = place.catalog()?.starts();
    // A tool from elsewhere belongs here if it missed one of this project's files.
    let is_here = |path: &str| Path::new(path).starts_with(&place.root);
    starts.retain(|start| {
        let mut misses = start.misses.iter().filter(|miss| miss.reason == Reason::Excluded);
        is_here(&start.entry) || misses.any(|miss| is_here(&miss.detail))
    });

    let mut explanation = Explanation { starts: 0, missed: 0, causes: Vec::new() };
    let latest = starts.iter().enumerate().rev().filter(|(_, start)| !start.is_warming());
    for (position, start) in latest.take(last.get()) {
        explanation.starts += 1;
        explanation.missed += usize::from(!start.misses.is_empty());
        let earlier = starts[..position].iter().rfind(|earlier| earlier.entry == start.entry);
        for miss in &start.misses {
            let (title, what) = explain(&place, miss, start, earlier);
            let what = what.replace(&format!("{}/", place.root), "");
            explanation.add(miss.reason, title, place.short(&start.entry), what);
        }
    }
    format.print(&explanation, Explanation::lines)?;
    Ok(ExitCode::SUCCESS)
}

impl Explanation {
    fn add(&mut self, reason: Reason, title: &'static str, entry: &str, what: String) {
        let known = self.causes.iter().position(|cause| cause.title == title);
        let position = known.unwrap_or_else(|| {
            self.causes.push(Cause { reason, title, cases: Vec::new() });
            self.causes.len() - 1
        });
        let cases = &mut self.causes[position].cases;
        match cases.iter_mut().find(|case| case.entry == entry && case.what == what) {
            Some(case) => case.starts += 1,
            None => cases.push(Case { entry: entry.into(), what, starts: 1 }),
        }
    }

    fn lines(&self) -> Vec<String> {
        let starts = count(self.starts, "start");
        let mut lines = vec![match (self.starts, self.missed) {
            (0, _) => {
                "No start in this project has been recorded since the store was last cleared."
                    .into()
            }
            (_, 0) => format!("Nothing was missed in the last {starts}."),
            (_, missed) => format!("{missed} of the last {starts} missed the cache."),
        }];
        for Cause { title, cases, .. } in &self.causes {
            lines.extend([String::new(), (*title).into()]);
            lines.extend(cases.iter().map(|Case { entry, what, starts }| match starts {
                1 => format!("  {entry}: {what}"),
                _ => format!("  {entry}: {what} ({starts} starts)"),
            }));
        }
        lines
    }
}

/// A cause, and what it means for this start.
fn explain(
    place: &Workplace,
    miss: &Miss,
    start: &Start,
    earlier: Option<&Start>,
) -> (&'static str, String) {
    let title = match miss.reason {
        Reason::NoImage => return explain_no_image(start, earlier),
        Reason::NotOnServer if start.transforms_made > 0 => "The server does not have a transform",
        Reason::NotOnServer => {
            let Start { namespace, setup, .. } = start;
            let what = format!(
                "nobody has published it to {namespace} for this build of {}",
                setup.runtime
            );
            return ("The server does not have the program", what);
        }
        Reason::ServerNotAllowed => {
            return ("The project's server has not been allowed", how_to_allow(&miss.detail));
        }
        Reason::NoProject => {
            let what = "no package.json or lockfile makes it part of one".into();
            return ("A program that is in no project is not shared", what);
        }
        Reason::Excluded => return explain_exclusion(place, miss, start),
        Reason::Changed => "A file has changed",
        Reason::NotInImage => "A module was loaded for the first time",
        Reason::DamagedImage | Reason::DamagedPayload => "Something in the cache was damaged",
        Reason::ServerFailed if miss.detail.contains("refused permission") => {
            "The token was refused"
        }
        Reason::ServerFailed => "The server failed",
        Reason::ServerResting => "The server had just failed, so it was not asked",
        Reason::ServerSlow => "Compiling was quicker than waiting for the server",
        Reason::NotWorthAsking => "There was too little to compile to ask the server",
        Reason::Untrusted => "No trusted key has signed the server's code",
        Reason::NotSaved => "What was compiled could not be saved",
        Reason::SteppedAside => "Caching could have changed what the program does",
        Reason::SlowerPath => "This release of Node gets the slower path",
        Reason::ForeignHooks => "Another tool's hooks are in the way",
        Reason::CompileCacheTaken => "Node's own compile cache is in other hands",
        Reason::CompiledByProgram => "The program compiles files itself, through node:vm",
        Reason::Rejected => "The engine refused bytecode",
        Reason::WrongReplay => "A replay would have differed from Node's own answer",
        _ => "The cache could not be used",
    };
    (title, with_count(miss))
}

fn with_count(miss: &Miss) -> String {
    match miss.count {
        ..=1 => miss.detail.clone(),
        count => format!("{}, and {} more", miss.detail, count - 1),
    }
}

/// The report names only the file, so the cause is looked for again.
fn explain_exclusion(place: &Workplace, miss: &Miss, start: &Start) -> (&'static str, String) {
    // A tool from elsewhere does not have this project's settings.
    let is_own = Path::new(&start.entry).starts_with(&place.root);
    let config = if is_own { &place.config } else { &Variables::of_process().config().0 };
    match config.exclusion(miss.detail.as_ref()) {
        None | Some(Exclusion::Pattern(_)) => ("preheat.toml excludes a module", with_count(miss)),
        Some(cause) => (
            "A preheat.toml keeps a module out of the cache",
            format!("{}: {cause}", with_count(miss)),
        ),
    }
}

fn explain_no_image(now: &Start, earlier: Option<&Start>) -> (&'static str, String) {
    let Some(then) = earlier else {
        return (
            "The program had not run in this checkout",
            format!("its first start on {}", now.setup.runtime),
        );
    };
    let [old, new] = [then, now].map(|start| &start.setup);
    let only_in = |one: &[String], other: &[String], verb| {
        Vec::from_iter(one.iter().filter(|o| !other.contains(o)).map(|o| format!("{o} was {verb}")))
    };
    let changes = [
        only_in(&new.options, &old.options, "added"),
        only_in(&old.options, &new.options, "removed"),
    ];
    let has_other_ids = (&then.engine_id, &then.resolver_id) != (&now.engine_id, &now.resolver_id);
    if old.runtime != new.runtime {
        ("The engine has changed", format!("from {} to {}", old.runtime, new.runtime))
    } else if then.namespace != now.namespace {
        ("The namespace has changed", format!("from {} to {}", then.namespace, now.namespace))
    } else if then.partition != now.partition {
        let what = "each list of keys, and each project's server, has a cache of its own";
        ("The trusted keys or the project's server have changed", what.into())
    } else if changes.iter().any(|list| !list.is_empty()) {
        ("The options have changed", changes.concat().join(", "))
    } else if has_other_ids {
        ("The engine has changed", format!("to another build of {}, or of Preheat", new.runtime))
    } else {
        ("The image was gone", "it was trimmed from the store, or had not been saved".into())
    }
}
