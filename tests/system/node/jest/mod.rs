//! `preheat/jest`, with the real jest, babel-jest and ts-jest.

mod output;
mod sharing;
mod staleness;

use std::{
    ops::Deref,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use preheat_tests::isolated;
use serde_json::{Value, json};

use super::support::Project;
use crate::support::{PREHEAT, Run};

const FILES: &[(&str, &str)] = &[
    ("package-lock.json", "{}"),
    ("babel.config.js", "module.exports = require('./babel.shared.js');"),
    (
        "babel.shared.js",
        "exports.presets = ['@babel/preset-typescript'];
         exports.plugins = ['@babel/plugin-transform-modules-commonjs'];",
    ),
    ("tsconfig.json", r#"{ "extends": "./tsconfig.base.json", "include": ["src"] }"#),
    ("tsconfig.base.json", TSCONFIG),
    ("src/types.ts", "export interface Item { price: number }"),
    ("src/globals.d.ts", "type Money = number;"),
    (
        "src/total.ts",
        "import type { Item } from './types';
         export function total(items: Item[], unused?: string): Money {
           if (items.length > 9) throw new Error('too many');
           return items.reduce((sum, item) => sum + item.price, 0);
         }",
    ),
    ("src/word.ts", "export const word: string = 'genuine';"),
    (
        "test/total.test.ts",
        "import { total } from '../src/total';
         test('adds', () => expect(total([{ price: 2 }, { price: 3 }])).toBe(5));",
    ),
    (
        "test/word.test.ts",
        "import { word } from '../src/word';
         test('speaks', () => void process.stdout.write(`${word}\\n`));",
    ),
];
const TSCONFIG: &str = r#"{ "compilerOptions": {
    "strict": true, "esModuleInterop": true, "skipLibCheck": true, "lib": ["es2020"], "types": ["jest", "node"]
} }"#;
/// Both tests, and the two modules that they load.
const TRANSFORMS: u64 = 4;
const TRANSFORMERS: [&str; 2] = ["babel-jest", "ts-jest"];

/// A Babel plugin that puts the value of `expression` in the place of 'genuine'.
fn plugin(expression: &str) -> String {
    format!(
        "module.exports = () => ({{ visitor: {{ StringLiteral({{ node }}) {{
           if (node.value === 'genuine') node.value = {expression};
         }} }} }});"
    )
}

/// A project with jest and Preheat installed. `jest.json` has the wrapper, and `plain.json` has not.
struct Checkout(Project);

impl Deref for Checkout {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.0
    }
}

/// With hard links, where both are on one file system.
fn copy(from: &Path, to: &Path) {
    let copies = |how| Command::new("cp").args([how, "-T"]).args([from, to]).output().unwrap();
    assert!(copies("-al").status.success() || copies("-a").status.success());
}

fn npm_package() -> &'static Path {
    static FOLDER: OnceLock<PathBuf> = OnceLock::new();
    FOLDER.get_or_init(|| {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("npm-package");
        let _ = fs_err::remove_dir_all(&folder);
        assert!(isolated(PREHEAT).arg("package").arg(&folder).output().unwrap().status.success());
        folder
    })
}

impl Checkout {
    fn new(transformer: &str, server: &str) -> Self {
        Self::on(24, transformer, server)
    }

    fn on(major: u32, transformer: &str, server: &str) -> Self {
        let checkout = Self::installed(Project::new(major, FILES).with("PREHEAT_SERVER", server));
        checkout.configure(transformer, json!({}), json!({}));
        checkout
    }

    fn installed(project: Project) -> Self {
        let packages = preheat_tests::checkout().join("tests/jest/node_modules");
        assert!(packages.is_dir(), "run tests/install");
        copy(&packages, &project.root.join("node_modules"));
        copy(npm_package(), &project.root.join("node_modules/preheat"));
        // jest keeps its own cache there.
        let scratch = project.root.parent().unwrap().to_str().unwrap().to_owned();
        Self(project.with("TMPDIR", scratch).with("NO_COLOR", "1"))
    }

    fn configure(&self, transformer: &str, options: Value, mut config: Value) {
        config["watchman"] = false.into();
        config["transform"] = json!({ "\\.ts$": [transformer, options] });
        self.write("plain.json", config.to_string());
        let wrapped = json!({ "transformer": transformer, "options": options });
        config["transform"] = json!({ "\\.ts$": ["preheat/jest", wrapped] });
        self.write("jest.json", config.to_string());
    }

    fn with(self, variable: &'static str, value: impl Into<String>) -> Self {
        Self(self.0.with(variable, value))
    }

    /// The same files and settings, at a path of another depth and with empty caches.
    fn another(&self) -> Self {
        let mut other = Project::new(24, &[]);
        other.remove("package.json");
        other.root.push("deeper");
        other.env.clone_from(&self.env);
        for entry in fs_err::read_dir(&self.root).unwrap().map(Result::unwrap) {
            match entry.file_name().to_str().unwrap() {
                "node_modules" | "coverage" => {}
                name => {
                    fs_err::create_dir_all(&other.root).unwrap();
                    let mut copy = Command::new("cp");
                    copy.arg("-R").args([entry.path(), other.root.join(name)]);
                    assert!(copy.status().unwrap().success());
                }
            }
        }
        Self::installed(other)
    }

    #[track_caller]
    fn edit(&self, name: &str, from: &str, to: &str) {
        let text = fs_err::read_to_string(self.root.join(name)).unwrap();
        assert!(text.contains(from), "{from:?} is not in {name}");
        self.write(name, text.replace(from, to));
    }

    /// As `npx jest` runs it. `line` may begin with variables and options for Node, up to `JEST`.
    fn jest(&self, line: &str) -> Run {
        self.plain(&jest_line("jest.json", line))
    }

    fn under_exec(&self, line: &str) -> Run {
        let mut command = self.command(&["exec", "--", "node"]);
        self.finish(command.args(jest_line("jest.json", line).split_whitespace()))
    }

    /// Without the wrapper, and without jest's own cache.
    fn unwrapped(&self, line: &str) -> Run {
        self.plain(&(jest_line("plain.json", line) + " --no-cache"))
    }
}

fn jest_line(config: &str, line: &str) -> String {
    let (before, after) = line.split_once("JEST").unwrap_or(("", line));
    let workers = if after.contains("--maxWorkers") { "" } else { "--runInBand" };
    format!("{before} node_modules/jest/bin/jest.js --config {config} {workers} {after}")
}

impl Run {
    fn total(&self, name: &str) -> u64 {
        self.report[name].as_u64().unwrap_or(0)
    }

    #[track_caller]
    fn transforms(&self, served: u64, made: u64) -> &Self {
        let counts = (self.total("transforms_served"), self.total("transforms_made"));
        assert_eq!(counts, (served, made), "{}\n{}", self.report["misses"], self.stderr);
        self
    }

    /// All tests have passed, and the one that prints has printed this.
    #[track_caller]
    fn says(&self, word: &str) -> &Self {
        assert_eq!((self.status, self.stdout.trim_end()), (Some(0), word), "{}", self.stderr);
        self
    }
}
