//! `preheat env`: prints the variables that turn the cache on without the `preheat` command.

use std::{collections::BTreeMap, env, path, process::ExitCode};

use anyhow::{Context, ensure};
use preheat_node::{Preload, Variables, flags::with_preload};

use crate::{launch, output::Format, workplace::Workplace};

/// Neither secrets nor files' paths, which are dealt with apart.
const PASSED_ON: [&str; 7] = [
    "PREHEAT_DIR_MAX_SIZE",
    "PREHEAT_FROZEN",
    "PREHEAT_NAMESPACE",
    "PREHEAT_READ_ONLY",
    "PREHEAT_SERVER",
    "PREHEAT_TIMEOUT_MS",
    "PREHEAT_TRUSTED_KEYS",
];

/// Print the variables under which a plain `node` uses the cache; never a token or a secret key
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  eval \"$(preheat env)\"\n  preheat env --for systemd > /etc/systemd/system/app.service.d/preheat.conf"
)]
pub struct Args {
    /// Where they are to go
    #[arg(long = "for", value_name = "PLACE", default_value = "shell")]
    syntax: Syntax,

    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Syntax {
    Shell,
    Dockerfile,
    Systemd,
}

pub fn run(Args { syntax, format }: Args) -> anyhow::Result<ExitCode> {
    let config = Workplace::here()?.config;
    let store = path::absolute(config.store.as_ref().context("the cache is off")?)?;
    let loader = launch::loader(&config).context("cannot use the local store")?;
    let option = match syntax {
        Syntax::Shell => Preload::install(&loader, &Variables::of_process())?.option(),
        // A service or an image may have temporary folders of its own.
        Syntax::Dockerfile | Syntax::Systemd => launch::option_for(&loader),
    };
    let text = |path: &path::Path| path.to_str().map(String::from).context("a path is not UTF-8");

    let options = with_preload(env::var("NODE_OPTIONS").ok().as_deref(), &option);
    let mut variables = BTreeMap::from([("NODE_OPTIONS", options), ("PREHEAT_DIR", text(&store)?)]);
    for (name, file) in config.credential_files() {
        variables.insert(name, text(file)?);
    }
    for (name, value) in PASSED_ON.iter().filter_map(|&name| Some((name, env::var(name).ok()?))) {
        let words = Vec::from_iter(value.split_whitespace());
        variables.extend((!words.is_empty()).then(|| (name, words.join(" "))));
    }
    for (name, value) in &variables {
        ensure!(format.json || !value.contains(char::is_control), "{name} has a control character");
    }
    let heading = matches!(syntax, Syntax::Systemd).then(|| "[Service]".to_owned());
    let lines = variables.iter().map(|(name, value)| syntax.line(name, value));
    format.print(&variables, |_| heading.into_iter().chain(lines).collect())?;
    Ok(ExitCode::SUCCESS)
}

impl Syntax {
    fn line(self, name: &str, value: &str) -> String {
        let escaped = value.replace('\\', "\\\\").replace('"', "\\\"");
        match self {
            Self::Shell => format!("export {name}='{}'", value.replace('\'', "'\\''")),
            Self::Dockerfile => format!("ENV {name}=\"{}\"", escaped.replace('$', "\\$")),
            Self::Systemd => format!("Environment=\"{name}={}\"", escaped.replace('%', "%%")),
        }
    }
}
