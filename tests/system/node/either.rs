//! One program, written as ES modules, that also runs as CommonJS.

use std::ops::Deref;

use super::support::{ALL, FULL, Project, chosen};
use crate::support::Run;

/// A project whose file names, texts and lines are respelled if it is the CommonJS one.
pub struct Either {
    project: Project,
    pub is_commonjs: bool,
}

impl Deref for Either {
    type Target = Project;

    fn deref(&self) -> &Project {
        &self.project
    }
}

impl Either {
    /// CommonJS on every release, then ES modules on those that cache them.
    pub fn each(files: &[(&str, &str)]) -> impl Iterator<Item = Self> {
        let commonjs = chosen(ALL).iter().map(|&major| (major, true));
        let modules = chosen(FULL).iter().map(|&major| (major, false));
        commonjs.chain(modules).map(|(major, is_commonjs)| Self::new(major, is_commonjs, files))
    }

    pub fn new(major: u32, is_commonjs: bool, files: &[(&str, &str)]) -> Self {
        let either = Self { project: Project::new(major, &[]), is_commonjs };
        either.write_ballast(20);
        files.iter().for_each(|(name, text)| either.write(name, text));
        either
    }

    /// `ballast/index.mjs`, which imports `count` modules.
    pub fn write_ballast(&self, count: usize) {
        for n in 0..count {
            self.write(&format!("ballast/{n}.mjs"), &format!("export default () => {n};"));
        }
        let index: String = (0..count).map(|n| format!("import './{n}.mjs';\n")).collect();
        self.write("ballast/index.mjs", &index);
    }

    pub fn spell(&self, text: &str) -> String {
        if !self.is_commonjs {
            return text.to_owned();
        }
        let words = [
            (".mjs", ".cjs"),
            ("export default ", "module.exports = "),
            ("(await import(", "(require("),
            (")).default", "))"),
            ("import.meta.filename", "__filename"),
            ("import.meta.dirname", "__dirname"),
        ];
        let text = words.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
        text.split_inclusive(';').map(import_as_require).collect()
    }

    pub fn write(&self, name: &str, text: &str) {
        self.project.write(&self.spell(name), self.spell(text));
    }

    pub fn link(&self, name: &str, target: &str) {
        self.project.link(&self.spell(name), &self.spell(target));
    }

    pub fn remove(&self, name: &str) {
        self.project.remove(&self.spell(name));
    }

    pub fn another(&self) -> Self {
        Self { project: self.project.another(), ..*self }
    }

    pub fn with(self, variable: &'static str, value: impl Into<String>) -> Self {
        Self { project: self.project.with(variable, value), ..self }
    }

    pub fn plain(&self, line: &str) -> Run {
        self.project.plain(&self.spell(line))
    }

    pub fn cached(&self, line: &str) -> Run {
        self.project.cached(&self.spell(line))
    }

    #[track_caller]
    pub fn once(&self, line: &str) -> Run {
        self.project.once(&self.spell(line))
    }

    #[track_caller]
    pub fn twice(&self, line: &str) -> Run {
        self.project.twice(&self.spell(line))
    }

    #[track_caller]
    pub fn warm(&self, line: &str) -> Run {
        self.project.warm(&self.spell(line))
    }
}

fn import_as_require(statement: &str) -> String {
    let Some((before, import)) = statement.split_once("import ") else { return statement.into() };
    match import.trim_end_matches(';').split_once(" from ") {
        Some((names, specifier)) => format!("{before}const {names} = require({specifier});"),
        None => format!("{before}require({});", import.trim_end_matches(';')),
    }
}
