//! A small monorepo that the real Turborepo and Nx can both build.

use std::{
    fs::Permissions,
    os::unix::fs::{PermissionsExt, symlink},
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::json;
use tempfile::TempDir;

use crate::node_folder;

/// Copies a package's source to its output, and adds the name of the checkout. That name is no
/// input of the task, so an output shows where it was built.
const BUILD: &str = r#"
const fs = require("node:fs");
fs.mkdirSync("dist", { recursive: true });
fs.copyFileSync("source.txt", "dist/output.txt");
fs.copyFileSync("../../../name", "dist/built-in");
"#;

/// A task runner that `tests/install tasks` provides.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TaskRunner {
    /// Turborepo.
    Turbo,
    /// Nx.
    Nx,
}

/// One checkout, at a path and with a home folder of its own. Its task is called `build`.
pub struct Monorepo {
    /// The checkout.
    pub root: PathBuf,
    folder: TempDir,
}

impl Monorepo {
    /// The folders in `packages/`.
    pub const PACKAGES: [&str; 2] = ["one", "two"];

    /// [`Self::built_in`] gives `name` for what is built here. Panics if the tools are missing.
    pub fn new(name: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let repo = Self { root: folder.path().join(name), folder };
        repo.write("../name", name);
        repo.write(".gitignore", "node_modules\ndist\n.turbo\n.nx\n");
        let mut locked = json!({ "": { "name": "shop", "workspaces": ["packages/*"] } });
        for package in Self::PACKAGES {
            let folder = format!("packages/{package}");
            let scripts = json!({ "build": "node build.cjs" });
            let manifest = json!({ "name": package, "version": "1.0.0", "scripts": scripts });
            repo.write(&format!("{folder}/package.json"), manifest.to_string());
            repo.write(&format!("{folder}/build.cjs"), BUILD);
            repo.write(&format!("{folder}/source.txt"), package);
            locked[format!("node_modules/{package}")] = json!({ "resolved": folder, "link": true });
            locked[folder] = json!({ "version": "1.0.0" });
        }
        let manifest =
            json!({ "name": "shop", "packageManager": "npm@11.0.0", "workspaces": ["packages/*"] });
        let nx_task = json!({ "cache": true, "outputs": ["{projectRoot}/dist"] });
        for (file, content) in [
            ("package.json", manifest),
            (
                "package-lock.json",
                json!({ "name": "shop", "lockfileVersion": 3, "packages": locked }),
            ),
            ("turbo.json", json!({ "tasks": { "build": { "outputs": ["dist/**"] } } })),
            ("nx.json", json!({ "analytics": false, "targetDefaults": { "build": nx_task } })),
        ] {
            repo.write(file, content.to_string());
        }
        repo.link_tool("turbo", "bin/turbo");
        repo.link_tool("nx", "dist/bin/nx.js");
        repo
    }

    fn link_tool(&self, name: &str, script: &str) {
        let installed = Path::new(env!("CARGO_MANIFEST_DIR")).join("tasks/node_modules").join(name);
        assert!(installed.is_dir(), "run `tests/install tasks` for {name}");
        let command = format!("node_modules/.bin/{name}");
        let script = format!("\"$(dirname \"$0\")/../{name}/{script}\"");
        self.write(&command, format!("#!/bin/sh\nexec node {script} \"$@\"\n"));
        fs_err::set_permissions(self.root.join(command), Permissions::from_mode(0o755)).unwrap();
        symlink(installed, self.root.join("node_modules").join(name)).unwrap();
    }

    /// Writes a file, and the folders above it.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        fs_err::create_dir_all(&self.root).unwrap();
        let path = self.root.join(path);
        fs_err::create_dir_all(path.parent().unwrap()).unwrap();
        fs_err::write(path, content).unwrap();
    }

    /// A shell in the checkout, with `turbo`, `nx` and Node 24 on its `PATH`, and none of the
    /// caller's other variables. The tools start no daemon, and call no server of their makers.
    pub fn shell(&self, line: &str) -> Command {
        let first = [self.root.join("node_modules/.bin"), node_folder(24)];
        let usual = std::env::var_os("PATH").unwrap_or_default();
        let path = std::env::join_paths(first.into_iter().chain(std::env::split_paths(&usual)));
        let mut command = Command::new("sh");
        command.args(["-ec", line]).current_dir(&self.root).env_clear();
        command.env("PATH", path.unwrap()).env("HOME", self.folder.path()).envs([
            ("CI", "1"),
            ("NO_COLOR", "1"),
            ("DO_NOT_TRACK", "1"),
            ("npm_config_update_notifier", "false"),
            ("TURBO_TELEMETRY_DISABLED", "1"),
            ("TURBO_NO_UPDATE_NOTIFIER", "1"),
            ("NX_DAEMON", "false"),
            ("NX_ISOLATE_PLUGINS", "false"),
            ("NX_NO_CLOUD", "true"),
        ]);
        command
    }

    /// Builds all packages with a server's cache.
    pub fn build(&self, runner: TaskRunner, server: &str, namespace: &str, token: &str) -> Command {
        let mut command;
        match runner {
            TaskRunner::Turbo => {
                command = self.shell("turbo run build");
                command.envs([
                    ("TURBO_API", server),
                    ("TURBO_TEAM", namespace),
                    ("TURBO_TOKEN", token),
                ]);
            }
            TaskRunner::Nx => {
                command = self.shell("nx run-many --target build");
                command
                    .env("NX_SELF_HOSTED_REMOTE_CACHE_SERVER", format!("{server}/nx/{namespace}"));
                command.env("NX_SELF_HOSTED_REMOTE_CACHE_ACCESS_TOKEN", token);
            }
        }
        command
    }

    /// For each package, the checkout whose build made its output. Panics if an output is wrong.
    pub fn built_in(&self) -> [String; 2] {
        Self::PACKAGES.map(|package| {
            let read =
                |file| fs_err::read(self.root.join("packages").join(package).join(file)).unwrap();
            assert!(read("dist/output.txt") == read("source.txt"), "{package} has a wrong output");
            String::from_utf8(read("dist/built-in")).unwrap()
        })
    }
}
