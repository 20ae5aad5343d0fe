//! Other ways to make a Node program start sooner. Not every program works under each.

use std::{path::PathBuf, process::Command};

use anyhow::{Result, ensure};
use preheat_tests::{checkout, node_folder};

use crate::program::{Program, output_of};

#[derive(Clone, Copy)]
pub enum Peer {
    Bun,
    EsbuildBundle,
    BunExecutable,
}

/// What an ES module bundle needs for the CommonJS in it.
const COMMONJS_GLOBALS: &str = "--banner:js=const require = process.getBuiltinModule('module')\
    .createRequire(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;";

/// Packages that the workloads may ask for, and that are not installed.
const OPTIONAL: [&str; 11] = [
    "@babel/preset-typescript",
    "@nestjs/microservices",
    "@nestjs/websockets",
    "@swc/*",
    "class-transformer",
    "class-validator",
    "esbuild",
    "jiti",
    "pnpapi",
    "uglify-js",
    "webpack-cli",
];

fn program_of(package: &str, name: &str) -> PathBuf {
    checkout().join("tests/peers/node_modules").join(package).join("bin").join(name)
}

fn bun() -> PathBuf {
    let processor = if cfg!(target_arch = "aarch64") { "aarch64" } else { "x64" };
    program_of(&format!("@oven/bun-linux-{processor}"), "bun")
}

fn esbuild() -> PathBuf {
    let processor = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };
    program_of(&format!("@esbuild/linux-{processor}"), "esbuild")
}

impl Peer {
    pub fn command(self, program: &Program) -> Command {
        let (executable, argument) = match self {
            Self::Bun => (bun(), Some(program.arguments[0].clone())),
            Self::EsbuildBundle => (node_folder(24).join("node"), Some(bundle_of(program))),
            Self::BunExecutable => (program.path("executable"), None),
        };
        let mut command = program.command(executable);
        command.args(argument).env("DO_NOT_TRACK", "1").env("BUN_OPTIONS", "--no-install");
        command
    }

    /// Builds what it needs, and gives what the program prints, if that is what Node prints but
    /// for quotes and layout.
    pub fn prepare(self, program: &Program) -> Result<Vec<u8>> {
        let entry = &program.arguments[0];
        assert!(bun().exists() && esbuild().exists(), "run tests/bench, which installs the peers");
        match self {
            Self::Bun => {}
            Self::EsbuildBundle => {
                let mut build = program.command(esbuild());
                build.arg(entry).args(["--bundle", "--platform=node"]);
                build.args(OPTIONAL.map(|name| format!("--external:{name}")));
                build.arg(format!("--outfile={}", bundle_of(program).display()));
                if entry.extension().is_some_and(|extension| extension == "mjs") {
                    build.args(["--format=esm", COMMONJS_GLOBALS]);
                }
                output_of(&mut build)?;
            }
            Self::BunExecutable => {
                let mut build = program.command(bun());
                build.args([
                    "build",
                    "--compile",
                    "--bytecode",
                    "--format=esm",
                    "--outfile=executable",
                ]);
                build.args(OPTIONAL.map(|name| format!("--external={name}")));
                output_of(build.arg(entry).current_dir(&program.scratch))?;
            }
        }
        let output = output_of(&mut self.command(program))?;
        let words =
            |text: &[u8]| Vec::from_iter(text.iter().copied().filter(u8::is_ascii_alphanumeric));
        ensure!(
            words(&output) == words(&program.output),
            "it printed {}",
            String::from_utf8_lossy(&output)
        );
        Ok(output)
    }
}

fn bundle_of(program: &Program) -> PathBuf {
    program.path("bundle").with_extension(program.arguments[0].extension().unwrap_or_default())
}
